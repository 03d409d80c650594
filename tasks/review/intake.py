"""This module imports verdicts from files: all that they hold, or none if any has a fault."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hopweave.errors import HopweaveError, SettingsError
from hopweave.services.dataset import Dataset
from hopweave.services.verdicts import add_verdicts, fingerprint, scan_verdicts
from hopweave.sources.verdicts.entries import verdict_of
from hopweave.sources.verdicts.reader import read_entries
from hopweave.tasks.review.lookup import subjects_in
from hopweave.verdicts import Verdict, VerdictSubject

_FAULTS_SHOWN = 20


class ImportSummary(Struct):
    """The counts of an import. `lapsed` are those of the `added` whose content the latest version lacks."""

    added: int = 0
    known: int = 0
    blank: int = 0
    lapsed: int = 0


def import_verdicts(
    dataset: Dataset, files: Sequence[Path], reviewer: str = "", keep_unknown: bool = False
) -> ImportSummary:
    """Stores the files' verdicts. `reviewer` fills in a missing name; `keep_unknown` allows ids of no version."""
    store, summary = dataset.store, ImportSummary()
    faults: list[str] = []
    read = [placed for file in files for placed in _read(file, reviewer, summary, faults)]
    # A damaged file must not stop an import, since that is how its verdicts come back.
    held = scan_verdicts(store)
    stored, lost = held.verdicts, held.lost()
    ids = {verdict.question_id for _, verdict in read}
    current = list(subjects_in(store, [dataset.manifest], ids))
    alive = {subject.content for subject in current}
    is_old = any(verdict.content not in alive for _, verdict in read)
    contents: defaultdict[str, list[str]] = defaultdict(list)
    older = subjects_in(store, reversed(dataset.history()) if is_old else (), ids, skip_damaged=True)
    named: list[VerdictSubject | Verdict] = [*current, *older, *stored]
    for one in named:
        contents[one.question_id].append(one.content)

    # A sheet tells no time, so a row that was ever imported is known: an old sheet must not undo a newer one.
    known = {*stored, *(replace(verdict, created="") for verdict in stored)}
    added = []
    for place, verdict in read:
        if fault := _fault(verdict, contents[verdict.question_id], keep_unknown):
            faults.append(f"{place}: {fault}")
            continue
        # A row with only an id is about the latest content, unless it was imported when that was another.
        meant = [verdict] if verdict.content else [replace(verdict, content=c) for c in contents[verdict.question_id]]
        if regained := [one for one in meant if fingerprint(one) in lost]:
            # It gets its first time back, so that it supersedes no later verdict.
            meant = [replace(one, created=one.created or lost[fingerprint(one)]) for one in regained]
        if known.isdisjoint(meant):
            known.add(meant[0])
            added.append(meant[0])
    if faults:
        more = [f"and {len(faults) - _FAULTS_SHOWN:,} more"] if len(faults) > _FAULTS_SHOWN else []
        raise HopweaveError("\n  ".join(["nothing was imported:", *faults[:_FAULTS_SHOWN], *more]))
    add_verdicts(store, added)
    lapsed = sum(verdict.content not in alive for verdict in added)
    return replace(summary, added=len(added), known=len(read) - len(added), lapsed=lapsed)


def _read(file: Path, reviewer: str, summary: ImportSummary, faults: list[str]) -> Iterator[tuple[str, Verdict]]:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise SettingsError(f"{file} cannot be read: {error.strerror}") from None
    try:
        for entry in read_entries(content):
            try:
                if verdict := verdict_of(entry, reviewer):
                    yield f"{file}, {entry.place}", verdict
                else:
                    summary.blank += 1
            except ValueError as error:
                faults.append(f"{file}, {entry.place}: {error}")
    except ValueError as error:
        faults.append(f"{file}: {error}")


def _fault(verdict: Verdict, contents: Sequence[str], keep_unknown: bool) -> str | None:
    if verdict.content in contents or (keep_unknown if verdict.content else contents):
        return None
    unknown = f"content {verdict.content!r} for question_id" if contents else "question_id"
    return (
        f"no version has the {unknown} {verdict.question_id!r}; "
        "restore the cell, or pass --keep-unknown if its version was cleaned up or is damaged"
    )
