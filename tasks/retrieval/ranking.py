"""Rankings from one index, from several together, and from searching again with what was found."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import NDArray

from hopweave.records import Document, Image
from hopweave.services.corpus import Corpus, words_of
from hopweave.tasks.retrieval.searchers import Index, Query
from hopweave.tasks.retrieval.vectors import Vectors

Ranking = dict[str, float]
"""Scores by id, the best first."""
_Sides = tuple[list[str], list[str]]
"""Passages and images, each the best first."""

_DAMPING = 60
"""The constant of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)."""
_FUSED = 100
"""How deep each ranking is read for fusion, unless more is asked for."""


def single(index: Index, questions: Sequence[str], depth: int) -> list[Ranking]:
    if not index.ids:
        return [{} for _ in questions]
    rows = index.score([Query(question) for question in questions])
    return [{index.ids[at]: float(row[at]) for at in _best(row, np.arange(len(row)), depth)} for row in rows]


def iterative(
    corpus: Corpus, indexes: Sequence[Index], questions: Sequence[str], depth: int, rounds: int
) -> list[Ranking]:
    """Each round follows the best passage and image that no round has followed yet. One round is plain fusion.

    Scores of passages and of images cannot be compared, so the two take turns in the result, as the rounds do.
    """
    queries = [Query(question) for question in questions]
    searches: list[list[_Sides]] = [[] for _ in questions]
    for _ in range(rounds):
        for number, sides in enumerate(_fused(corpus, indexes, queries, max(depth, _FUSED))):
            followed = {id for earlier in searches[number] for side in earlier for id in side[:1]}
            texts, images = ([id for id in side if id not in followed] for side in sides)
            searches[number].append((texts, images))
            found = "\n".join(words_of(corpus[id]) for id in [*texts[:1], *images[:1]]).strip()
            queries[number] = Query(questions[number], found)
    merged = (_in_turn(_in_turn(side) for side in zip(*search, strict=True))[:depth] for search in searches)
    return [{id: 1 / rank for rank, id in enumerate(ids, 1)} for ids in merged]


def _fused(corpus: Corpus, indexes: Sequence[Index], queries: Sequence[Query], depth: int) -> list[_Sides]:
    """Each modality is fused apart, or the one that more indexes hold would crowd out the other."""
    votes = [{kind: Counter[str]() for kind in (Document, Image)} for _ in queries]
    for index in (index for index in indexes if index.ids):
        rows = index.score(queries)
        for kind in Document, Image:
            columns = np.flatnonzero([isinstance(corpus[id], kind) for id in index.ids])
            for tally, row in zip(votes, rows, strict=True):
                ranked = enumerate(_best(row, columns, depth), 1)
                tally[kind].update({index.ids[at]: 1 / (_DAMPING + rank) for rank, at in ranked})
    return [(_by_votes(tally[Document]), _by_votes(tally[Image])) for tally in votes]


def _by_votes(votes: Counter[str]) -> list[str]:
    return [id for id, _ in votes.most_common()]


def _best(scores: Vectors, columns: NDArray[np.intp], depth: int) -> list[int]:
    columns = columns[np.isfinite(scores[columns])]
    if len(columns) > depth:
        columns = columns[scores[columns] >= np.partition(scores[columns], -depth)[-depth]]
    best: list[int] = columns[np.argsort(-scores[columns], kind="stable")[:depth]].tolist()
    return best


def _in_turn(rankings: Iterable[Sequence[str]]) -> list[str]:
    """The first of each, then the second of each, and so on, without repeats."""
    return [id for id in dict.fromkeys(chain.from_iterable(zip_longest(*rankings))) if id is not None]
