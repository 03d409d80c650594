"""This module computes `hopweave review status` from every stored verdict, applied by a build or not."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from msgspec import Struct

from hopweave.services.dataset import Dataset
from hopweave.services.verdicts import read_verdicts
from hopweave.tasks.review.decisions import is_same_answer, panels_of, person, rule, vote
from hopweave.tasks.review.lookup import subjects_in
from hopweave.tasks.review.plan import read_plan
from hopweave.tasks.review.statistics import krippendorff_alpha, wilson
from hopweave.verdicts import CRITERIA, Verdict, VerdictSubject

_Judged = tuple[VerdictSubject, list[Verdict]]


class DecisionCounts(Struct):
    """The number of each decision. The pass rate leaves out the `waiting`, and counts the corrected as failed."""

    passed: int
    corrected: int
    rejected: int
    waiting: int
    pass_rate: float | None
    interval: tuple[float, float] | None


class Agreement(Struct):
    """Over the questions with two or more reviewers: the share on which all agree, and Krippendorff's alpha."""

    questions: int
    unanimous: float
    alpha: float | None


class Reviewer(Struct):
    """One reviewer's counts. Of the questions `answered` before seeing the evidence, `right` were as expected."""

    verdicts: int = 0
    passed: int = 0
    answered: int = 0
    right: int = 0


class ReviewStatus(Struct):
    """The state of a review. `superseded` verdicts were revised, and `lapsed` ones are about content now gone."""

    version: int
    verdicts: int
    superseded: int
    lapsed: int
    total: DecisionCounts
    domains: dict[str, DecisionCounts]
    agreement: dict[str, Agreement]
    reviewers: dict[str, Reviewer]


def review_status(dataset: Dataset) -> ReviewStatus:
    verdicts, needed = read_verdicts(dataset.store), read_plan(dataset.store).reviewers
    panels = panels_of(verdicts)
    found = subjects_in(dataset.store, [dataset.manifest], {verdict.question_id for verdict in verdicts})
    subjects = {subject.content: subject for subject in found if subject.content in panels}
    judged = [(subject, panels[content]) for content, subject in subjects.items()]
    domains = sorted({subject.domain for subject in subjects.values()})
    standing = sum(map(len, panels.values()))
    return ReviewStatus(
        version=dataset.manifest.number,
        verdicts=len(verdicts),
        superseded=len(verdicts) - standing,
        lapsed=standing - sum(len(panel) for _, panel in judged),
        total=_count_decisions(judged, needed),
        domains={name: _count_decisions([one for one in judged if one[0].domain == name], needed) for name in domains},
        agreement=_agreements([one for one in judged if len(one[1]) > 1]),
        reviewers=_reviewers(judged),
    )


def _count_decisions(judged: Iterable[_Judged], needed: int) -> DecisionCounts:
    counts = Counter(rule(subject, panel, needed).outcome for subject, panel in judged)
    passed, ruled = counts["passed"], counts.total() - counts["waiting"]
    rate, interval = (passed / ruled, wilson(passed, ruled)) if ruled else (None, None)
    return DecisionCounts(passed, counts["corrected"], counts["rejected"], counts["waiting"], rate, interval)


def _agreements(shared: Sequence[_Judged]) -> dict[str, Agreement]:
    units: dict[str, list[list[Hashable]]] = {
        "pass": [[vote(subject, verdict).outcome == "passed" for verdict in panel] for subject, panel in shared],
        **{name: [[getattr(verdict, name) for verdict in panel] for _, panel in shared] for name in CRITERIA},
    }
    return {
        name: Agreement(len(rows), sum(len(set(row)) == 1 for row in rows) / len(rows), krippendorff_alpha(rows))
        for name, rows in units.items()
        if rows
    }


def _reviewers(judged: Iterable[_Judged]) -> dict[str, Reviewer]:
    names: dict[str, str] = {}
    reviewers: defaultdict[str, Reviewer] = defaultdict(Reviewer)
    for subject, panel in judged:
        for verdict in panel:
            record = reviewers[names.setdefault(person(verdict.reviewer), verdict.reviewer)]
            record.verdicts += 1
            record.passed += vote(subject, verdict).outcome == "passed"
            record.answered += bool(verdict.answer)
            record.right += bool(verdict.answer) and is_same_answer(verdict.answer, subject.accepted)
    return dict(sorted(reviewers.items()))
