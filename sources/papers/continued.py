"""This module puts together a table that is given in parts, one for each page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from hopweave.errors import ItemError
from hopweave.sources.papers.base import ExhibitDraft, TableLayout
from hopweave.sources.papers.grid import width_of
from hopweave.sources.papers.labels import LABEL, key_of
from hopweave.sources.papers.text import name
from hopweave.sources.papers.wording import is_number, says_continued


def join_continued(drafts: Sequence[ExhibitDraft]) -> Iterator[tuple[ExhibitDraft, list[str]]]:
    """Yields each exhibit with the ids of its later parts. A part with other headings is a table of its own."""
    runs: list[list[ExhibitDraft]] = []
    last: list[ExhibitDraft] = []
    for draft in drafts:
        if last and draft.is_table and _continues(last[0], draft):
            last.append(draft)
        else:
            runs.append([draft])
            last = runs[-1] if draft.is_table else last
    for first, *rest in runs:
        if not rest or not all(part.layout for part in (first, *rest)) or _have_own_headings(first, rest):
            yield from ((part, []) for part in (first, *rest))
            continue
        notes = list(dict.fromkeys(note for part in (first, *rest) for note in part.notes))
        # The picture of one part is no picture of the whole.
        yield replace(first, notes=notes, layout=partial(_stack, first, rest), panels=None), [part.id for part in rest]


def _continues(first: ExhibitDraft, part: ExhibitDraft) -> bool:
    title = name(f"{part.label or ''} {part.caption}")[:2000]
    label, own = LABEL.match(title), LABEL.match(name(f"{first.label or ''} {first.caption}"))
    if label and own and key_of(label[0]) != key_of(own[0]):
        return False
    texts = (name(part.label or ""), name(part.caption)[-80:], title[label.end() if label else 0 :][:80])
    return part.continues or any(map(says_continued, texts))


def _have_own_headings(first: ExhibitDraft, rest: Sequence[ExhibitDraft]) -> bool:
    try:
        head, *parts = (part.layout() for part in (first, *rest) if part.layout)
    except ItemError:
        return False
    return any(_has_other_headings(head, part) for part in parts)


def _has_other_headings(head: TableLayout, part: TableLayout) -> bool:
    own = [text for row in _texts(part)[: part.header_rows or 0] for text in row]
    return bool(own) and not any(map(is_number, own)) and not _repeated_rows(head, part)


def _stack(first: ExhibitDraft, rest: Sequence[ExhibitDraft]) -> TableLayout:
    head, *parts = (part.layout() for part in (first, *rest) if part.layout)
    rows, rules = list(head.rows), set(head.rules or ())
    for part in parts:
        start = _repeated_rows(head, part)
        if width_of(part.rows) != width_of(head.rows) or (part.header_rows and not start):
            raise ItemError("uncertain table", "it goes on in a part that has other columns")
        while rows and not any(name(entry.text) for entry in rows[-1]) and len(rows[-1]) == 1:
            rows.pop()
        # The end of a page is not the end of a group.
        rules = {(row, column) for row, column in rules if row < len(rows)}
        rules |= {(row - start + len(rows), column) for row, column in part.rules or () if row > start}
        rows += part.rows[start:]
    return replace(head, rows=rows, rules=None if head.rules is None else rules)


def _repeated_rows(head: TableLayout, part: TableLayout) -> int:
    """Counts the rows at the top of a part that repeat the header. It is 0 if only some of its header does."""
    header, count = iter(filter(any, _texts(head))), 0
    for index, row in enumerate(_texts(part)):
        if any(row) and row != next(header, None):
            break
        count = index + 1 if any(row) else count
    return count if not any(map(any, _texts(part)[count : part.header_rows or 0])) else 0


def _texts(layout: TableLayout) -> list[list[str]]:
    return [[name(entry.text) for entry in row] for row in layout.rows[:8]]
