"""This module invents bridges to a world's rows, in a passage of their own that says it is not the authors'.

Each of a few people has a lane. Every relation deals its targets out over the lanes anew, so the chains are parallel
and crossed: each is the others' decoy, and following an edge without reading it fails.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.lines import LABELLED, ROW
from hopweave.graphs.papers.statements import Entity, Statement, with_statements
from hopweave.graphs.papers.tables import LABEL, TableIndex
from hopweave.graphs.weaving.gaps import choose_gaps
from hopweave.prompts.grammar.names import Namer, capitalised, mention
from hopweave.prompts.grammar.vocabulary import RELEASED
from hopweave.prompts.papers.phrases import BRIDGES, DEEDS, DEEDS_TO_SEVERAL, DISCLAIMER
from hopweave.records import Node, Passage, World

LANES = 4
CROSSINGS = 2
"""How many relations join one level of the lanes to the next."""
_LEVELS = ("person", "organisation", "place")
_MAX_NAME = 70
_MAX_LISTED = 3


class _Sentence(NamedTuple):
    text: str
    subject: Entity
    predicate: str
    objects: Sequence[Entity]


def invent_bridges(world: World, max_hops: int, rng: Random, *, gaps: bool = False) -> World:
    """With `gaps`, a few of the facts are left out, so that some chains lead nowhere."""
    tables, namer = TableIndex(Graph(world)), Namer(world.split, rng)
    levels = [[Entity(kind, namer.name(kind)) for _ in range(LANES)] for kind in _LEVELS[:max_hops]]
    told = list(_about_rows(tables, levels[0], rng))
    if not told:
        return world
    for lower, upper in pairwise(levels):
        told += _between(lower, upper, rng)
    if gaps:
        rows = {one.objects[0] for one in told if one.objects[0].type == LABEL}
        left_out = choose_gaps([(one.subject, one.predicate, one.objects[0]) for one in told], rows, rng)
        told = [sentence for place, sentence in enumerate(told) if place not in left_out]
    rng.shuffle(told)

    text, statements, index = DISCLAIMER, [], len(world.passages)
    for sentence in told:
        span = len(text) + 1, len(text) + 1 + len(sentence.text)
        text += f" {sentence.text}"
        statements += [Statement(sentence.subject, sentence.predicate, one, index, span) for one in sentence.objects]
    passage = Passage(id=f"{world.id}-{index}", text=text, after_image=len(world.images), origin="invented")
    return with_statements(replace(world, passages=[*world.passages, passage]), statements, "invented")


def _about_rows(tables: TableIndex, people: Sequence[Entity], rng: Random) -> Iterator[_Sentence]:
    """Each table has deeds of its own, so that a person and a deed settle one label."""
    deeds, deeds_to_several = rng.sample(DEEDS, len(DEEDS)), rng.sample(DEEDS_TO_SEVERAL, len(DEEDS_TO_SEVERAL))
    for (image, kind), lines in tables.lines.items():
        labels = [Entity(LABEL, line.name) for line in lines if kind == ROW and _can_point_at(tables, line)]
        if len(labels) < 2:
            continue
        # People beyond the rows would repeat a row, which makes it the best guess.
        lanes = rng.sample(people, min(LANES, len(labels)))
        for deed, dealt in zip(deeds[-CROSSINGS:], _crossed(labels, len(lanes), rng), strict=True):
            yield from (_deed(person, deed, [label]) for person, label in zip(lanes, dealt, strict=True))
        del deeds[-CROSSINGS:]
        # Rows that another table also has let a question step across to it.
        elsewhere = {label for shown, way, _, label in tables.bearers if way == ROW and shown != image}
        shared = [label for label in labels if label.name in elsewhere]
        if len(listed := shared if len(shared) >= LANES else labels) >= LANES:
            deed, size = deeds_to_several.pop(), min(_MAX_LISTED, len(listed) // 2)
            yield from (_deed(person, deed, rng.sample(listed, rng.randint(2, size))) for person in people)


def _can_point_at(tables: TableIndex, row: Node) -> bool:
    """A name needs a letter, since the row “5” could be the fifth."""
    bearers = tables.bearers.get((row.image, ROW, LABELLED, row.name), ())
    legible = len(row.name) <= _MAX_NAME and any(map(str.isalpha, row.name))
    return legible and len(bearers) == 1 and bool(tables.cells[row.id])


def _deed(person: Entity, deed: str, labels: Sequence[Entity]) -> _Sentence:
    *first, last = (f"“{label.name}”" for label in labels)
    rows = f"rows {', '.join(first)} and {last}" if first else f"row {last}"
    return _Sentence(f"{person.name} {deed} the {rows}.", person, deed, labels)


def _between(lower: Sequence[Entity], upper: Sequence[Entity], rng: Random) -> Iterator[_Sentence]:
    fitting = [RELEASED[predicate] for predicate in BRIDGES[lower[0].type]]
    for relation, dealt in zip(rng.sample(fitting, len(fitting)), _crossed(upper, LANES, rng), strict=False):
        for subject, object in zip(lower, dealt, strict=True):
            said = rng.choice(relation.of_subject).format(_mention(object))
            yield _Sentence(capitalised(f"{_mention(subject)} {said}."), subject, relation.predicate, [object])


def _crossed(targets: Sequence[Entity], lanes: int, rng: Random) -> Iterator[list[Entity]]:
    """For each relation, a target for each lane. No lane gets one target twice."""
    order = rng.sample(targets, len(targets))
    for shift in rng.sample(range(len(order)), CROSSINGS):
        yield (order[shift:] + order[:shift])[:lanes]


def _mention(entity: Entity) -> str:
    return mention(Node(id="", name=entity.name, type=entity.type))
