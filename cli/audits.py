"""This module prints the result of an audit."""

from collections.abc import Iterator, Mapping, Sequence

from hopweave.cli.terminal import complain, say, show_table
from hopweave.services.tables import REBUILD
from hopweave.tasks.upkeep.audit import Audit
from hopweave.tasks.upkeep.audit_cheats import Cheat
from hopweave.tasks.upkeep.audit_report import AuditReport

_FAULTS_SHOWN = 10


def show_audit(report: AuditReport) -> None:
    for name, audit in report.domains.items():
        show_table(name, ["figure", "value"], _figures(audit))
        _show_cheats(audit.cheats)
        _show_faults([f"{f.question_id} fails the proof: {f.reason} ({f.detail})" for f in audit.failures])
    _show_faults([f"{path} is missing; {REBUILD}" for path in report.missing_images])
    _show_faults([f"{path} is damaged; delete it and {REBUILD}" for path in report.damaged_images])
    if report.passed and (unproven := sum(audit.unproven for audit in report.domains.values())):
        say(f"Version {report.version} has every image, but {unproven:,} questions have no graph, and are not proven.")
    elif report.passed:
        corrected = sum(audit.corrected for audit in report.domains.values())
        proven = f"proven but for the {corrected:,} that reviewers corrected" if corrected else "proven"
        say(f"Version {report.version} passes: every question is {proven}, and every image is there.", "bold green")


def _figures(audit: Audit) -> Iterator[tuple[str, str | int]]:
    looks = audit.looks
    if audit.proven:
        yield "distinct visual facts", looks.visual_facts
    yield "questions", audit.questions
    yield "failed proofs", len(audit.failures)
    if audit.corrected:
        yield "answered by a reviewer, not proven", audit.corrected
    if audit.unanswerable:
        yield "unanswerable on purpose, and in no figure below", audit.unanswerable
    if audit.unproven:
        yield "from a benchmark, not proven", audit.unproven
    yield "worlds", audit.worlds
    yield "images", audit.images
    yield "questions per image", f"{audit.questions_per_image:.2f}"
    if not audit.proven:
        return
    yield "images that a question looks at", looks.images_looked_at
    yield "visual facts on a question's path, mean", f"{looks.facts_per_question:.2f}"
    yield "need two or more images", f"{audit.several_images:.1%}"
    yield "return to the text after a look", f"{looks.returns_to_text:.1%}"
    yield "answers that are a place", f"{looks.place_answers:.1%}"
    yield f"the commonest answer ({looks.commonest_answer})", f"{looks.commonest_answer_share:.1%}"
    yield "mean guess rate", f"{audit.mean_guess_rate:.1%}"
    yield "yes-or-no and either-or questions", f"{looks.either_or:.1%}"
    yield "use a relation seen in an image", f"{audit.visual_relation:.1%}"
    for mode, count in audit.modes.items() if len(audit.modes) > 1 else ():
        yield f"mode: {mode}", count
    if audit.by_labels:
        yield "unique by labels alone", audit.by_labels
    for hops, share in audit.hops.items():
        yield f"{hops}-hop questions", f"{share:.1%}"
    for kind, share in audit.answer_kinds.items():
        yield f"answer: {kind}", f"{share:.1%}"


def _show_cheats(cheats: Mapping[str, Cheat]) -> None:
    if overall := [(name, f"{one.score:.1%}", one.questions) for name, one in cheats.items() if one.questions]:
        show_table("Cheats (lower is better)", ["cheat", "score", "questions"], overall)
    if len(kinds := sorted({kind for one in cheats.values() for kind in one.kinds})) > 1:
        rows = [
            (name, *(f"{one.kinds[kind].score:.0%}" if kind in one.kinds else "" for kind in kinds))
            for name, one in cheats.items()
        ]
        show_table("Cheats by kind of question", ["cheat", *kinds], rows)
    either_or = ((name, one.either_or) for name, one in cheats.items() if one.either_or)
    if apart := [(name, f"{one.score:.1%}", f"{one.chance:.1%}", one.questions) for name, one in either_or]:
        show_table("Cheats on yes-or-no and either-or questions", ["cheat", "score", "chance", "questions"], apart)


def _show_faults(faults: Sequence[str]) -> None:
    for fault in faults[:_FAULTS_SHOWN]:
        complain(fault)
    if len(faults) > _FAULTS_SHOWN:
        complain(f"and {len(faults) - _FAULTS_SHOWN:,} more; --json lists them all")
