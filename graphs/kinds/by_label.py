"""This module holds what the kinds share whose text leads to a label, by which a line of a table is found."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Literal

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.papers.labels import gives_away, names, rules_out, singles_out
from hopweave.graphs.papers.numbers import identity, numerals, plain, quantity
from hopweave.graphs.papers.prose import Echoes, sentences
from hopweave.graphs.papers.statements import GAP, quoted_in
from hopweave.graphs.papers.tables import LABEL, TableIndex
from hopweave.graphs.programs.guesses import each_of
from hopweave.graphs.programs.trace import NAME, Branch, Program, Trace
from hopweave.graphs.sampling.drafter import Drafter
from hopweave.graphs.sampling.tables import TableSampler, cells_of, is_answer
from hopweave.graphs.words import words
from hopweave.records import Fact

LEAD = "start( follow)+ select"
"""The form of a branch, from the text to some lines."""


class ByLabel(Kind):
    title: ClassVar[str]
    needs = frozenset((Feature.CELLS,))
    sampler = TableSampler

    @abstractmethod
    def draft(self, drafter: Drafter) -> Program | None:
        """One program at random, if the draw gives any."""

    def check_path(self, trace: Trace) -> None:
        tables, answer = trace.graph.index(TableIndex), identity(trace.answer)
        if any(identity(result.value) == answer for result in trace.results[:-1] if result.items):
            raise ItemError("can stop early", "an earlier step gives the same answer")
        for branch in trace.branches:
            steps = trace.results[branch.first : branch.last + 1]
            if any(node.image is not None for step in steps for node in step.nodes):
                raise ItemError("not cross-modal", "each branch must go through the text to a line of an image")
            on_the_way = {node.name for step in steps[:-1] for node in step.nodes}
            for line in trace.results[branch.last + 1].nodes:
                if not on_the_way.isdisjoint(tables.labels_of(line.id)):
                    raise ItemError("can stop early", f"an earlier step already finds {line.name}")
            # An invented name has nothing to do with its line, so a likeness is chance.
            if steps[-1].facts[0].origin != "invented":
                _check_quotation(trace, branch)

    def is_stated(self, graph: Graph, fact: Fact, said: str) -> bool:
        """An invented fact must not pass for the authors', nor theirs for an invented one."""
        passage = graph.world.passages[fact.passage or 0]
        ends = (graph.nodes[id].name.casefold() for id in (fact.subject, str(fact.object)))
        is_named = all(piece in said.casefold() for name in ends for piece in quoted_in(name))
        return is_named and (fact.origin == "invented") == (passage.origin == "invented")

    def check_leaks(self, trace: Trace, question: str) -> None:
        echoes = Echoes(trace.graph.index(TableIndex), cells_of(trace))
        if any(map(echoes.repeats, trace.graph.index(_sentences))):
            raise ItemError("leak", "a sentence repeats a cell that it uses")
        for _, node, _ in trace.links:
            # A footnote's "a" or "*" stands in any question.
            if (node.type == LABEL or len(node.name) > 2) and names(question, node.name):
                raise ItemError("leak", f"the question names {node.name}")
        numbers = {numeral.value for numeral in numerals(question)}
        if identity(trace.answer) in numbers or words(trace.answer) in words(question):
            raise ItemError("leak", "the question holds its answer")

    def answer_type(self, trace: Trace) -> Literal["text", "number"]:
        number = quantity(trace.answer)
        return "number" if number and not number.spread and trace.program[-1] != NAME else "text"

    def aliases(self, trace: Trace) -> list[str]:
        return sorted(set(_spellings(trace)) - {trace.answer})

    def could_answer(self, trace: Trace, answer: str) -> bool:
        return is_answer(answer) and (quantity(answer) is None) == (quantity(trace.answer) is None)

    def topic(self, trace: Trace) -> str:
        return self.title


def _check_quotation(trace: Trace, branch: Branch) -> None:
    """The paper's words that a question quotes must not do the work of the text or of the image."""
    tables, last = trace.graph.index(TableIndex), len(trace.program) - 1
    quote, lines = trace.results[branch.first].node.name, trace.results[branch.last + 1].nodes
    rivals = [rival.name for rival in tables.rivals(lines[0]) if rival not in lines]
    if any(gives_away(quote, line.name, rivals) for line in lines):
        raise ItemError("given away", f"'{quote}' points at its line without the text")
    if GAP in quote and all(rules_out(quote, rival) for rival in rivals):
        raise ItemError("given away", f"'{quote}' names every line but its own")
    if trace.program[last].op == "read":
        values = map(trace.answer_with, each_of(tables.rivals(trace.given(last)[0]), last - 1))
        if singles_out(quote, trace.answer, set(filter(None, values)) - {trace.answer}):
            raise ItemError("given away", f"'{quote}' points at the answer without the image")


def _sentences(graph: Graph) -> list[str]:
    return [passage.text[start:end] for passage in graph.world.passages for start, end in sentences(passage.text)]


def _spellings(trace: Trace) -> Iterator[str]:
    yield plain(trace.answer)
    yield from (re.sub(r"\s*±\s*", sign, plain(trace.answer)).strip() for sign in ("±", " ± "))
    if trace.program[-1] == NAME:
        # Any label will do that no other row bears, such as the name without its unit or its section.
        tables, winner = trace.graph.index(TableIndex), trace.results[-2].node
        others = {label for row in tables.rivals(winner) if row is not winner for label in tables.labels_of(row.id)}
        yield from (label for label in tables.labels_of(winner.id) if label not in others and label in winner.name)
    elif (number := quantity(trace.answer)) and not number.spread and "," not in trace.answer:
        shortest = f"{number.value.normalize():f}"
        unit = "%" if str(cells_of(trace)[-1].value).endswith("%") else ""
        yield from (shortest, shortest + unit, trace.answer.removesuffix(unit) + unit)
