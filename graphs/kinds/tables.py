"""These kinds ask for a table's cell, its best row, the better of two, a difference, or a step to another table."""

import re

from hopweave.errors import ItemError
from hopweave.graphs.kinds.by_label import LEAD, ByLabel
from hopweave.graphs.papers.lines import LABELLED, ROW
from hopweave.graphs.papers.numbers import identity, quantity
from hopweave.graphs.papers.tables import TableIndex
from hopweave.graphs.programs.trace import NAME, Program, Trace
from hopweave.graphs.sampling.drafter import Drafter
from hopweave.records import Operation

_NO_AMOUNT = re.compile(r"\b(?:p|year|sig)\b", re.IGNORECASE)
"""Columns of numbers that no one would subtract."""


class CellValue(ByLabel):
    title = "cell"
    form = f"{LEAD} read"

    def draft(self, drafter: Drafter) -> Program | None:
        lead = drafter.draw(drafter.single)
        return lead and drafter.then_read([*lead.program], lead.lines[0])


class BestRow(ByLabel):
    title = "best row"
    form = f"{LEAD} argmax (read|name)"

    def draft(self, drafter: Drafter) -> Program | None:
        ranked = drafter.ranked()
        return ranked and drafter.then_ask(*ranked)


class BetterRow(ByLabel):
    title = "comparison"
    form = f"{LEAD} {LEAD} compare (read|name)"

    def draft(self, drafter: Drafter) -> Program | None:
        compared = drafter.compared()
        return compared and drafter.then_ask(*compared)

    def options(self, trace: Trace) -> list[str]:
        return [row.name for row in trace.given(len(trace.program) - 2)] if trace.program[-1] == NAME else []


class CellDifference(ByLabel):
    title = "difference"
    form = f"{LEAD} read {LEAD} read difference"

    def draft(self, drafter: Drafter) -> Program | None:
        if not (pair := drafter.pair()):
            return None
        one, other, column = pair
        # "1,250" is a thousand times larger in English than in Portuguese, and a spread leaves open what to subtract.
        values = "".join(str(drafter.tables.cells[lead.lines[0].id][column].value) for lead in (one, other))
        if "," in values or "±" in values or _NO_AMOUNT.search(column):
            return None
        read = Operation(op="read", attribute=column)
        inputs = len(one.program), len(one.program) + len(other.program) + 1
        return [*one.program, read, *other.program, read, Operation(op="difference", inputs=inputs)]

    def check_path(self, trace: Trace) -> None:
        one, other = (trace.results[index].node for index in trace.places("select"))
        if (one.image, one.type) != (other.image, other.type):
            raise ItemError("broken program", "a difference is between two lines of one table")
        if one is other:
            raise ItemError("can stop early", "both branches find the same line")
        super().check_path(trace)


class AcrossTables(ByLabel):
    """A winning row's name, or one of a row's cells, is the label of a row in another table."""

    title = "across tables"
    form = f"({LEAD} (read|name)|({LEAD} argmax|{LEAD} {LEAD} compare) name) select read"

    def draft(self, drafter: Drafter) -> Program | None:
        tables, rng = drafter.tables, drafter.rng
        if rng.random() < 0.8 and (ranked := rng.choice((drafter.ranked, drafter.compared))()):
            program, line = ranked
            links = {"name": line.name}
        elif lead := drafter.draw(drafter.rows):
            program, line = [*lead.program], lead.lines[0]
            cells = {column: str(cell.value) for column, cell in tables.cells[line.id].items()}
            # A number that happens to label a row elsewhere is no link, nor is a label that the text has given.
            known = tables.labels_of(line.id)
            links = {column: value for column, value in cells.items() if not quantity(value) and value not in known}
        else:
            return None
        steps = [
            (attribute, image, drafter.graph.nodes[bearers[0].subject])
            for attribute, label in links.items()
            for image, kind in tables.lines
            if kind == ROW and image != line.image and (bearers := tables.bearers.get((image, ROW, LABELLED, label)))
        ]
        if not steps:
            return None
        attribute, image, target = rng.choice(steps)
        select = Operation(op="select", predicate=LABELLED, type=ROW, image=image)
        return drafter.then_read([*program, Operation(op="read", attribute=attribute), select], target)

    def check_path(self, trace: Trace) -> None:
        (left,) = trace.given(trace.places("read")[0])
        cell = trace.graph.index(TableIndex).cells[left.id].get(self.asks_for(trace))
        if cell and identity(str(cell.value)) == identity(trace.answer):
            raise ItemError("can stop early", "the first table gives the same answer")
        super().check_path(trace)


KINDS = [CellValue(), BestRow(), BetterRow(), CellDifference(), AcrossTables()]
