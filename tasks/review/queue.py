"""This module lists the questions that await review, in the order in which to take them."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from hopweave.hashing import digest
from hopweave.manifest import ShardFiles
from hopweave.records import Question, World
from hopweave.services.dataset import Dataset
from hopweave.services.tables import read_verified, to_frame
from hopweave.services.verdicts import read_verdicts
from hopweave.tasks.review.decisions import panels_of, person
from hopweave.tasks.review.lookup import samples_in, shards_of, subject_of
from hopweave.tasks.review.plan import read_plan

_STRATUM = ["domain", "split", "mode", "hops"]
_Member = tuple[str, ShardFiles]
"""A question's id, and where it is."""


def review_queue(dataset: Dataset, reviewer: str, size: int | None = None) -> list[tuple[World, Question]]:
    """The next samples that still need a verdict, without those that `reviewer` has judged. "" is anybody."""
    plan = read_plan(dataset.store)
    size = plan.size if size is None else size
    done = {
        content: panel[0].question_id
        for content, panel in panels_of(read_verdicts(dataset.store)).items()
        if len(panel) >= plan.reviewers or person(reviewer) in {person(verdict.reviewer) for verdict in panel}
    }
    # Only its world shows whether a question still has the content that was judged, so these are read as extras.
    doubtful = set(done.values())
    wanted: dict[str, ShardFiles] = {}
    missing = size
    for id, shard in _in_order(_strata(dataset, plan.splits)) if size else ():
        wanted[id] = shard
        if not (missing := missing - (id not in doubtful)):
            break
    found = {
        question.id: (world, question)
        for shard in set(wanted.values())
        for world, question in samples_in(dataset.store, shard, wanted)
    }
    samples = (found[id] for id in wanted)
    return [sample for sample in samples if not sample[1].verified and subject_of(*sample).content not in done][:size]


def _strata(dataset: Dataset, splits: Collection[str]) -> list[list[_Member]]:
    """Groups the questions by domain, split, mode and hops. The default split is test, or the nearest with any."""
    for chosen in [splits] if splits else (["test"], ["validation"], ["train"]):
        strata: defaultdict[tuple[object, ...], list[_Member]] = defaultdict(list)
        for shard in shards_of(dataset.manifest):
            rows = to_frame(read_verified(dataset.store, shard[1]), ["id", *_STRATUM])
            for id, *stratum in rows.filter(rows["split"].is_in(list(chosen))).iter_rows():
                strata[tuple(stratum)].append((id, shard))
        if strata:
            break
    return list(strata.values())


def _in_order(strata: Iterable[list[_Member]]) -> list[_Member]:
    """Puts one question of each stratum first, and then interleaves the strata in proportion to their sizes."""
    places: dict[tuple[float, str], _Member] = {}
    for members in strata:
        lots = {digest("review", member[0]): member for member in members}
        places |= {(rank / len(lots), lot): lots[lot] for rank, lot in enumerate(sorted(lots))}
    return [places[place] for place in sorted(places)]
