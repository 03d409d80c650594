"""This module lays out a question's hops and decoys in columns, and says where in the sample each is found."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from hopweave.exports.viewer.hops import End, FollowedFact, Hop, hops_of, key_of
from hopweave.records import Box, Node, Question, World

_DECOYS_PER_COLUMN = 3


class DiagramBox(Struct, kw_only=True):
    """A box of the diagram. `after` holds the indexes of the boxes that lead to it. A start has no `step`."""

    label: str
    caption: str
    kind: Literal["text", "image", "conclusion"]
    column: int
    after: list[int]
    step: int | None
    decoy: bool


class Highlight(Struct, kw_only=True):
    """A span of a passage, or a box in an image. A thing with no box marks its whole image."""

    step: int
    decoy: bool
    passage: int | None = None
    span: tuple[int, int] | None = None
    image: int | None = None
    box: Box | None = None
    label: str = ""


class DiagramStep(Struct, kw_only=True):
    """The relation that a step follows, and the number of its decoys, drawn or not. A conclusion has neither."""

    predicate: str = ""
    inverse: bool = False
    seen_in: Literal["text", "image"] | None = None
    decoys: int = 0


class Diagram(Struct, kw_only=True):
    """The diagram of one question. `moves[i]` belongs to the question's `steps[i]`."""

    stops: list[DiagramBox]
    marks: list[Highlight]
    moves: list[DiagramStep]


def diagram_of(world: World, question: Question) -> Diagram:
    hops = hops_of(world, question)
    layout = _Layout()
    for step, (hop, column) in enumerate(zip(hops, _columns(hops), strict=True)):
        is_last = step == len(hops) - 1
        layout.add_step(step, hop, column, question.answer if is_last else question.steps[step].text)
    for step, hop in enumerate(hops):
        layout.add_decoys(step, hop)
    return Diagram(stops=layout.stops, marks=layout.marks, moves=[_move(hop) for hop in hops])


def _move(hop: Hop) -> DiagramStep:
    if hop.link is None:
        return DiagramStep()
    fact, decoys = (
        hop.link.fact,
        {decoy.target if isinstance(decoy.target, str) else decoy.target.id for decoy in hop.decoys},
    )
    return DiagramStep(predicate=fact.predicate, inverse=hop.link.inverse, seen_in=fact.seen_in, decoys=len(decoys))


def _columns(hops: list[Hop]) -> list[int]:
    """Puts each step as far right as it can go, so that the like steps of two branches share a column."""
    columns: list[int] = []
    for hop in hops:
        columns.append(max((columns[earlier] + 1 for earlier in hop.after), default=1 if hop.link else 0))
    for step in reversed(range(len(hops))):
        takers = (column for hop, column in zip(hops, columns, strict=True) if step in hop.after)
        columns[step] = min(takers, default=columns[step] + 1) - 1
    return columns


class _Layout:
    def __init__(self) -> None:
        self.stops: list[DiagramBox] = []
        self.marks: list[Highlight] = []
        self._of_step: list[int] = []
        self._places: dict[tuple[int, str], int] = {}
        self._decoys: Counter[int] = Counter()

    def add_step(self, step: int, hop: Hop, column: int, conclusion: str) -> None:
        after = [self._of_step[earlier] for earlier in hop.after]
        if hop.link is None:
            stop = DiagramBox(
                label=conclusion, caption="", kind="conclusion", column=column, after=after, step=step, decoy=False
            )
            self.stops.append(stop)
        else:
            if not after:
                start = self._places.get((column - 1, key_of(hop.link.source)))
                after = [self._add(hop.link, hop.link.source, column - 1, [], None, False) if start is None else start]
            self._add(hop.link, hop.link.target, column, after, step, False)
            self.marks += _marks(hop.link, step, False)
        self._of_step.append(len(self.stops) - 1)

    def add_decoys(self, step: int, hop: Hop) -> None:
        """Draws a step's decoys. Those that go on from a drawn box come first, so that parallel chains show."""
        column = self.stops[self._of_step[step]].column
        for decoy in sorted(hop.decoys, key=lambda one: (column - 1, key_of(one.source)) not in self._places):
            source = self._places.get((column - 1, key_of(decoy.source)))
            # That two chains end on one value is worth seeing.
            is_followed = any(stop.decoy and stop.after == [source] for stop in self.stops)
            may_repeat = isinstance(decoy.target, str) and source is not None and not is_followed
            is_drawn = (column, key_of(decoy.target)) in self._places
            if (is_drawn and not may_repeat) or self._decoys[column] >= _DECOYS_PER_COLUMN:
                continue
            if source is None and not hop.after and self._decoys[column - 1] < _DECOYS_PER_COLUMN:
                source = self._add(decoy, decoy.source, column - 1, [], None, True)
            self._add(decoy, decoy.target, column, [] if source is None else [source], step, True)
            self.marks += _marks(decoy, step, True)

    def _add(self, link: FollowedFact, end: End, column: int, after: list[int], step: int | None, decoy: bool) -> int:
        if isinstance(end, str):
            label, caption, kind = end, link.fact.predicate, link.fact.seen_in
        elif end.image is None:
            label, caption, kind = end.name, end.type, "text"
        else:
            label, caption, kind = end.name, f"image {end.image}", "image"
        stop = DiagramBox(label=label, caption=caption, kind=kind, column=column, after=after, step=step, decoy=decoy)
        self._places.setdefault((column, key_of(end)), len(self.stops))
        self._decoys[column] += decoy
        self.stops.append(stop)
        return len(self.stops) - 1


def _marks(link: FollowedFact, step: int, decoy: bool) -> Iterator[Highlight]:
    fact = link.fact
    if fact.passage is not None and fact.span is not None:
        yield Highlight(step=step, decoy=decoy, passage=fact.passage, span=fact.span)
    ends = (link.target, link.source) if fact.seen_in == "image" else (link.target,)
    for end in link.shown or ends:
        if isinstance(end, Node) and end.image is not None:
            label = "" if fact.box else end.name
            yield Highlight(step=step, decoy=decoy, image=end.image, box=fact.box or end.box, label=label)
