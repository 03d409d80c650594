"""This module merges several writers' chains of steps into one."""

from collections.abc import Sequence
from itertools import combinations, product
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

Similarity = NDArray[np.floating]
"""The cosine of every two steps. Each writer's steps are together and in order."""


def merge_chains(similarity: Similarity, writers: Sequence[int], threshold: float, support: int) -> list[int]:
    """The medoid of each cluster that has `support` writers or more, in the order that the writers give them."""
    agreed = [members for members in cluster(similarity, writers, threshold) if len(members) >= support]
    return [_medoid(similarity, members) for members in _in_order(agreed, writers)]


def cluster(similarity: Similarity, writers: Sequence[int], threshold: float) -> list[list[int]]:
    """Groups of steps in which every two reach the threshold, and no two are by one writer. The closest merge first.

    Each step of a chain shares words with the next, so any rule that lets likeness pass from one step to another makes
    one cluster of the whole chain. Two steps by one writer are different steps, however alike they read.
    """
    clusters = {step: [step] for step in range(len(writers))}
    # What may not merge is infinitely far apart, and stays so in the mean of any cluster that it joins.
    linkage = np.where((similarity >= threshold) & np.not_equal.outer(writers, writers), similarity, -np.inf)
    while linkage.size and linkage.max() > -np.inf:
        kept, joining = divmod(int(linkage.argmax()), len(writers))
        sizes = len(clusters[kept]), len(clusters[joining])
        linkage[kept] = linkage[:, kept] = np.average(linkage[[kept, joining]], axis=0, weights=sizes)
        linkage[joining] = linkage[:, joining] = -np.inf
        clusters[kept] += clusters.pop(joining)
    return sorted(map(sorted, clusters.values()))


def _medoid(similarity: Similarity, members: list[int]) -> int:
    # Rounded, so that a tie goes to the first writer on every machine.
    return members[int(similarity[np.ix_(members, members)].sum(axis=1).round(4).argmax())]


def _in_order(clusters: list[list[int]], writers: Sequence[int]) -> list[list[int]]:
    """Orders the clusters as most writers of each pair do, and otherwise by their mean place in the chains.

    The mean place alone would not do: a writer who adds or skips steps shifts it.
    """
    lead = np.zeros((len(clusters), len(clusters)), int)
    for (one, ours), (other, theirs) in combinations(enumerate(clusters), 2):
        lead[one, other] = sum(1 if a < b else -1 for a, b in product(ours, theirs) if writers[a] == writers[b])
        lead[other, one] = -lead[one, other]
    places = [(step - writers.index(writer) + 0.5) / writers.count(writer) for step, writer in enumerate(writers)]
    waiting = sorted(range(len(clusters)), key=lambda index: fmean(places[step] for step in clusters[index]))
    ordered = []
    while waiting:
        preceded = (lead[np.ix_(waiting, waiting)] > 0).sum(axis=0)
        ordered.append(clusters[waiting.pop(int(preceded.argmin()))])
    return ordered
