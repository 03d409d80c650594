"""This module finds where a table's header ends, which headings are wrapped, and which span several columns."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from hopweave.sources.papers.pdf.columns import place
from hopweave.sources.papers.pdf.geometry import Box, TextRun, around, join
from hopweave.sources.papers.pdf.ruling import MAX_WRAP_LEADING, Line, RuledText, is_value, uncertain
from hopweave.sources.papers.pdf.slots import PlacedText

_MAX_LINES = 7
_ALIGNED = 1.0


def header_length(ruling: RuledText) -> int:
    """Counts the lines above the first full rule, or above a later one if finer headings stand between them."""
    lines = ruling.lines
    full = [rule for rule in ruling.rules if ruling.is_full(rule)]
    cuts = sorted({sum(line[0].middle < rule.middle for line in lines) for rule in full} - {0, len(lines)})
    if not cuts or cuts[0] > _MAX_LINES:
        return 1 + len(list(takewhile(_goes_on, lines[1:_MAX_LINES])))
    length = cuts[0]
    for cut in cuts[1:]:
        band = lines[length:cut]
        is_finer = max(map(len, band)) > max(map(len, lines[:length])) and len(band[0]) > 1
        if cut > _MAX_LINES or not is_finer or any(is_value(piece) for line in band for piece in line):
            break
        length = cut
    return length


def _goes_on(line: Line) -> bool:
    return all(piece.text[0].islower() or (piece.text[0] == "(" and not is_value(piece)) for piece in line)


def read_header(lines: Sequence[Line], columns: Sequence[Box], ruling: RuledText) -> list[PlacedText]:
    stacks = _stack([[part for piece in line for part in _unfuse(piece, columns)] for line in lines], ruling)
    boxes = [around(stack) for stack in stacks]
    spans = [_span(box, boxes, columns, ruling, stack[0].size) for box, stack in zip(boxes, stacks, strict=True)]
    levels: list[int] = []
    for index, span in enumerate(spans):
        levels.append(max((levels[above] + 1 for above in range(index) if set(spans[above]) & set(span)), default=0))
    height = max(levels) + 1
    slots = []
    for index, (stack, span, level) in enumerate(zip(stacks, spans, levels, strict=True)):
        under = [other for other in range(index + 1, len(spans)) if set(spans[other]) & set(span)]
        if any(boxes[other].middle - boxes[index].middle < stack[0].size / 2 for other in under):
            raise uncertain("two headings stand over one column")
        slots.append(PlacedText(range(level, min((levels[other] for other in under), default=height)), span, stack))
    if not set(range(1, len(columns))) <= {column for span in spans for column in span}:
        raise uncertain("a column has no heading")
    return slots


def _unfuse(piece: TextRun, columns: Sequence[Box]) -> Iterator[TextRun]:
    """Two headings may all but touch. Each then starts exactly where its column does."""
    starts = [index for index, word in enumerate(piece.words) if any(_starts(word, column) for column in columns)]
    cuts = starts if starts[:1] == [0] else [0]
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        yield join(piece.words[start:end])


def _starts(box: Box, column: Box) -> bool:
    return abs(box.left - column.left) < _ALIGNED


def _stack(lines: Sequence[Line], ruling: RuledText) -> list[list[TextRun]]:
    """The lines of a wrapped heading are close, aligned, and alone above one another."""
    stacks: list[list[TextRun]] = []
    for line in lines:
        for piece in line:
            above = [
                s
                for s in stacks
                if s[-1].shares_x(piece) and piece.middle - s[-1].middle < MAX_WRAP_LEADING * piece.size
            ]
            last = above[0][-1] if len(above) == 1 else None
            if (
                last
                and sum(other.shares_x(last) for other in line) == 1
                and min(abs(last.left - piece.left), abs(last.centre - piece.centre), abs(last.right - piece.right)) < 3
                and not ruling.rule_between(last, piece)
            ):
                above[0].append(piece)
            else:
                stacks.append([piece])
    return stacks


def _span(box: Box, boxes: Sequence[Box], columns: Sequence[Box], ruling: RuledText, em: float) -> range:
    core = place(box, columns)
    lower = [other for other in boxes if other.top > box.bottom - em / 2]
    beside = [other for other in boxes if other is not box and other.shares_y(box.grown(-em / 4))]
    free = {column for other in lower for column in place(other, columns)} - {0}
    if not free & set(core):
        return core
    free -= {column for other in beside for column in place(other, columns)}
    first, last = core[0], core[-1]
    while first - 1 in free:
        first -= 1
    while last + 1 in free:
        last += 1

    if not beside and abs(box.centre - ruling.box.centre) < em:
        return range(first, last + 1)
    rule = ruling.rule_between(box, min(lower, key=lambda other: other.top))
    if rule and not ruling.is_full(rule):
        ruled = [index for index in range(first, last + 1) if rule.left < columns[index].centre < rule.right]
        first, last = min([*ruled, core[0]]), max([*ruled, core[-1]])
        if not any(rule.left < other.centre < rule.right for other in beside):
            return range(first, last + 1)
    if _starts(box, columns[core[0]]) and all(_starts(other, columns[place(other, columns)[0]]) for other in lower):
        return range(core[0], last + 1)

    # Its text is centred over its columns, none of which is much nearer to a neighbouring group's heading.
    rivals = [other for other in beside if any(other.grown(em).shares_x(below) for below in lower)]
    while first < core[0] and any(_is_nearer(rival, box, columns[first]) for rival in rivals):
        first += 1
    while last > core[-1] and any(_is_nearer(rival, box, columns[last]) for rival in rivals):
        last -= 1
    spans = [range(start, end + 1) for start in range(first, core[0] + 1) for end in range(core[-1], last + 1)]
    offset = {span: abs(around(columns[span.start : span.stop]).centre - box.centre) for span in spans}
    centred = [span for span in spans if offset[span] < min(offset.values()) + em]
    return max(centred, key=len)


def _is_nearer(rival: Box, box: Box, column: Box) -> bool:
    return abs(rival.centre - column.centre) < abs(box.centre - column.centre)
