"""This module has the parts from which the kinds of question about tables draft their programs."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.grid import JOINT
from hopweave.graphs.papers.labels import unit_of
from hopweave.graphs.papers.lines import ROW
from hopweave.graphs.papers.numbers import quantity
from hopweave.graphs.papers.tables import TableIndex
from hopweave.graphs.programs.trace import NAME, Program
from hopweave.graphs.sampling.leads import Lead
from hopweave.records import Node, Operation

MAX_CANDIDATES = 6
"""The most rows that a question asks a reader to rank."""
MAX_QUOTED = 240
"""The most characters that the starts of two branches may bring into one question."""
_IDENTIFIER = re.compile(r"\bid\b|\bno\.(?! ?(?:of\b|\())", re.IGNORECASE)
"""Columns of numbers that no one would rank."""


class LeadPool(NamedTuple):
    """Leads to draw from, with their cumulative weights, by which each length gets its share of the mix."""

    leads: list[Lead]
    weights: list[float]


class Drafter:
    """Draws parts of programs at random. A draft may well fail to run, or fail the proof."""

    def __init__(self, graph: Graph, leads: Sequence[Lead], hop_mix: Mapping[int, float], rng: Random) -> None:
        self.graph, self.tables, self.rng = graph, graph.index(TableIndex), rng
        lengths = Counter(lead.hops for lead in leads)
        self._weights = {hops: hop_mix[hops] / count for hops, count in lengths.items()}
        self.single = self._pool(lead for lead in leads if len(lead.lines) == 1)
        self.rows = self._pool(lead for lead in self.single.leads if lead.lines[0].type == ROW)
        self._sets = self._pool(
            one for one in leads if 1 < len(one.lines) <= MAX_CANDIDATES and one.lines[0].type == ROW
        )
        self._partners: dict[tuple[Operation, ...], LeadPool] = {}

    def ranked(self) -> tuple[Program, Node] | None:
        """A program that ends on an `argmax`, and one of its rows."""
        lead = self.draw(self._sets)
        if lead is None or (column := self._measure(lead.lines)) is None:
            return None
        argmax = Operation(op="argmax", attribute=column, lowest=self.rng.random() < 0.5)
        return [*lead.program, argmax], lead.lines[0]

    def compared(self) -> tuple[Program, Node] | None:
        """A program that ends on a `compare`, and one of its rows."""
        if not (pair := self.pair()):
            return None
        one, other, column = pair
        inputs = len(one.program) - 1, len(one.program) + len(other.program) - 1
        compare = Operation(op="compare", attribute=column, lowest=self.rng.random() < 0.5, inputs=inputs)
        return [*one.program, *other.program, compare], one.lines[0]

    def pair(self) -> tuple[Lead, Lead, str] | None:
        """Leads to two rows of one table, and a column in which they can be compared."""
        if not (one := self.draw(self.rows)):
            return None
        if one.program not in self._partners:
            self._partners[one.program] = self._pool(
                lead
                for lead in self.rows.leads
                if lead.program[-1].image == one.program[-1].image
                and lead.lines[0] is not one.lines[0]
                and lead.program[0] != one.program[0]
                and lead.hops == 1
                and self._quoted(lead) + self._quoted(one) <= MAX_QUOTED
            )
        other = self.draw(self._partners[one.program])
        column = other and self._measure(one.lines + other.lines)
        return (one, other, column) if other and column else None

    def _quoted(self, lead: Lead) -> int:
        return len(self.graph.nodes[str(lead.program[0].node)].name)

    def _measure(self, rows: Sequence[Node]) -> str | None:
        """A column in which the rows have like quantities. A weight and a height can be ranked, but to no purpose."""
        units = {unit_of(row.name) for row in self.tables.rivals(rows[0])}
        if len(units - {""}) > 1 or len({unit_of(row.name) for row in rows}) > 1:
            return None
        columns = []
        for column in self.tables.cells[rows[0].id]:
            cells = [self.tables.cells[row.id].get(column) for row in rows]
            found = [number for cell in cells if cell and (number := quantity(str(cell.value)))]
            if len(found) == len(rows) and len({(number.unit, number.decimals) for number in found}) == 1:
                columns.append(column)
        columns = [column for column in columns if not _IDENTIFIER.search(column)]
        return self.rng.choice(columns) if columns else None

    def then_ask(self, program: Program, row: Node) -> Program | None:
        """For the winner of a ranking: another of its cells, or its name where a reader needn't piece that together."""
        if self.rng.random() < 0.5 and not any(JOINT in rival.name for rival in self.tables.rivals(row)):
            return [*program, NAME]
        return self.then_read(program, row, avoid=program[-1].attribute)

    def then_read(self, program: Program, line: Node, avoid: str | None = None) -> Program | None:
        crossing = [name for name in self.tables.cells[line.id] if name not in (NAME.attribute, avoid)]
        return [*program, Operation(op="read", attribute=self.rng.choice(crossing))] if crossing else None

    def draw(self, pool: LeadPool) -> Lead | None:
        return self.rng.choices(pool.leads, cum_weights=pool.weights)[0] if pool.leads else None

    def _pool(self, leads: Iterable[Lead]) -> LeadPool:
        listed = list(leads)
        return LeadPool(listed, list(accumulate(self._weights[lead.hops] for lead in listed)))
