"""This module chooses the programs to ask about the tables of a world."""

from collections import Counter
from typing import TYPE_CHECKING

from hopweave.errors import ItemError
from hopweave.graphs.papers.numbers import numerals
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.sampling.base import Driver, Sampler
from hopweave.graphs.sampling.drafter import Drafter
from hopweave.graphs.sampling.leads import find_leads
from hopweave.hashing import seeded
from hopweave.records import Fact, Operation

if TYPE_CHECKING:
    from hopweave.graphs.kinds.by_label import ByLabel  # noqa: F401

MAX_ANSWER_CHARACTERS = 32
MAX_ANSWER_NUMBERS = 3
"""An estimate and its interval. A cell with more holds several results, and the question would not say which."""
MAX_PER_ROUTE = 2
"""How many questions of one kind may reach the same lines."""
_TURNS_PER_QUESTION = 4
_BLANKS = frozenset(("na", "n/a", "nd", "n.d.", "ns", "n.s."))


class TableSampler(Sampler["ByLabel"]):
    """The paper's own facts go first. They are the same in every round, so only the first asks them."""

    def sample(self, driver: Driver) -> None:
        hop_mix, rng, room = self.wanted.hops, seeded(self.graph.world.id, "sample"), self.quota
        leads = [lead for lead in find_leads(self.graph) if hop_mix.get(lead.hops)]
        for invented in (True,) if self.round else (False, True):
            drafter = Drafter(self.graph, [lead for lead in leads if lead.invented == invented], hop_mix, rng)
            room -= self._take_turns(driver, drafter, room)

    def _take_turns(self, driver: Driver, drafter: Drafter, count: int) -> int:
        """Gives how many were asked. No kind gets over a third of the count, or most would ask for a cell."""
        tried: set[tuple[Operation, ...]] = set()
        readings: set[frozenset[str]] = set()
        routes: Counter[object] = Counter()
        asked: Counter[object] = Counter()
        for kind in [*self.kinds] * (count * _TURNS_PER_QUESTION):
            if asked.total() >= count:
                break
            if 3 * asked[kind] >= count or not (program := kind.draft(drafter)) or tuple(program) in tried:
                continue
            tried.add(tuple(program))
            try:
                trace = Trace(self.graph, program)
                reading = frozenset(cell.id for cell in cells_of(trace))
                route = kind, frozenset(label.subject for label in trace.facts_of("select"))
                fresh = reading not in readings and routes[route] < MAX_PER_ROUTE
                if not (fresh and self.wanted.hops.get(kind.hops(program)) and is_answer(trace.answer)):
                    continue
                driver.ask(kind, trace, drafter.rng)
            except ItemError:
                continue
            readings.add(reading)
            routes[route] += 1
            asked[kind] += 1
        return asked.total()


def cells_of(trace: Trace) -> list[Fact]:
    """The cells that a program over tables uses."""
    return trace.facts_of("read", "argmax", "compare")


def is_answer(value: str) -> bool:
    """Whether a cell is short and definite enough to be asked for."""
    short = len(value) <= MAX_ANSWER_CHARACTERS and len(list(numerals(value))) <= MAX_ANSWER_NUMBERS
    return short and any(map(str.isalnum, value)) and value.lower() not in _BLANKS
