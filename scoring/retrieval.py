"""This module computes retrieval metrics as trec_eval defines them, and whole-chain recall."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import log2
from statistics import fmean

METRICS = {"recall": "Recall", "precision": "Precision", "hit": "Hit", "ndcg": "nDCG", "chain": "Whole chain"}


def ranked(scores: Mapping[str, float]) -> list[str]:
    """Sorts ids as trec_eval does: by score in single precision, and then by id, both from the highest."""
    return [id for _, id in sorted(zip(array("f", scores.values()), scores, strict=True), reverse=True)]


def has_ties(scores: Mapping[str, float]) -> bool:
    return len(set(array("f", scores.values()))) < len(scores)


def score_ranking(ranking: Sequence[str], gold: Collection[str], cutoffs: Iterable[int]) -> dict[str, float]:
    """Each metric at each cutoff, as "recall@5". `chain` is 1 if all the gold is found. There must be some gold."""
    ranks = [rank for rank, id in enumerate(ranking, 1) if id in gold]
    scores: dict[str, float] = {}
    for k in cutoffs:
        found = [rank for rank in ranks if rank <= k]
        scores |= {
            f"recall@{k}": len(found) / len(gold),
            f"precision@{k}": len(found) / k,
            f"hit@{k}": float(bool(found)),
            f"ndcg@{k}": _gain(found) / _gain(range(1, min(k, len(gold)) + 1)),
            f"chain@{k}": float(len(found) == len(gold)),
        }
    return scores


def means(scores: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The mean of each score, and the number of `questions` that it is over."""
    return {"questions": len(scores)} | {name: fmean(one[name] for one in scores) for name in scores[0]}


def _gain(ranks: Iterable[int]) -> float:
    return sum(1 / log2(rank + 1) for rank in ranks)
