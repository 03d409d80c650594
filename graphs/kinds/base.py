"""This module says what a kind of question is, and finds the kinds that a graph allows or that a program is of."""

import pkgutil
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, ClassVar, Literal, get_args

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs import kinds, lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import NAME, Program, Trace
from hopweave.graphs.routes.offers import kind_of_reading
from hopweave.graphs.sampling.base import Sampler
from hopweave.records import Evidence, Fact, KindName, Mode
from hopweave.settings import MODES, QuestionSettings


class Kind(ABC):
    """A family of programs, with what they need of a graph. It is asked in every domain that offers that.

    Its operations bring their own proof. A kind adds only what holds of the program as a whole, and each of its checks
    raises ItemError.
    """

    mode: ClassVar[Mode] = "t2v"
    """What `[questions] modes` weights it by."""
    needs: ClassVar[frozenset[Feature]]
    form: ClassVar[str]
    """A regular expression for the names of its operations. A `read` of a name is called `name`."""
    sampler: ClassVar[type[Sampler[Any]]]
    needs_sets: ClassVar[bool] = False
    """Whether invented text has to relate one entity to several things for it."""
    answer_in: ClassVar[Evidence] = "images"
    is_reworded: ClassVar[bool] = False
    """Whether a model writer rewrites its questions."""

    def hops(self, program: Program) -> int:
        return sum(operation.op == "follow" for operation in program)

    @abstractmethod
    def check_path(self, trace: Trace) -> None:
        """The program must cross from text to image, and have no detour."""

    def check_evidence(self, trace: Trace) -> None:
        """A reader must be able to follow it, beyond what each operation checks."""
        return

    @abstractmethod
    def is_stated(self, graph: Graph, fact: Fact, said: str) -> bool:
        """Whether a fact of the text names both of its ends. `said` is its span."""

    @abstractmethod
    def check_leaks(self, trace: Trace, question: str) -> None:
        """Neither the wording nor a passage may do the reader's work."""

    def answer_type(self, trace: Trace) -> Literal["text", "number", "set"]:
        return "text"

    def aliases(self, trace: Trace) -> list[str]:
        """Other right ways to give the answer."""
        return list(lexicon.accepted(self.asks_for(trace), trace.answer))

    def options(self, trace: Trace) -> list[str]:
        """The two answers that the question itself leaves open, such as yes and no. Most kinds have none.

        The audit measures a cheat on such a question against the chance of a guess between them.
        """
        return []

    def could_answer(self, trace: Trace, answer: str) -> bool:
        """Whether a decoy's answer has the form of a right one. A distractor that does not gives itself away."""
        wanted = trace.program[-2].type if trace.program[-1] == NAME else None
        is_thing = wanted in lexicon.TYPE_NOUNS and trace.graph.is_thing(trace.results[-2].nodes[0].id)
        return lexicon.sense(answer).type == wanted if is_thing else bool(answer) and not lexicon.obvious("", answer)

    def asks_for(self, trace: Trace) -> str:
        """The sort of answer that the question calls for, such as "color"."""
        return str(trace.program[trace.places("read")[-1]].attribute)

    def name(self, trace: Trace) -> KindName:
        """What the question asks about, which `[questions] kinds` weights it by."""
        if Feature.CELLS in self.needs:
            return "table"
        if trace.program[-1].op == "count":
            return "count"
        return kind_of_reading(self.asks_for(trace))

    def names(self, features: frozenset[Feature]) -> set[KindName]:
        """All that `name` can give in a graph with these features. A kind whose sampler weighs them lists none."""
        return set()

    def topic(self, trace: Trace) -> str:
        """What the audit counts the question under."""
        return self.asks_for(trace)


@cache
def all_kinds() -> list[Kind]:
    """Every kind, in the order of the modes."""
    modules = (import_module(module.name) for module in pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}."))
    found: list[Kind] = [kind for module in modules for kind in getattr(module, "KINDS", ())]
    return sorted(found, key=lambda kind: get_args(Mode).index(kind.mode))


def kinds_for(features: frozenset[Feature], wanted: QuestionSettings) -> dict[Kind, float]:
    """The kinds to ask of a graph, with their weights. A graph that allows none of those wanted gets the usual ones."""
    allowed = [kind for kind in all_kinds() if kind.needs <= features]
    weights = wanted.mode_weights if wanted.modes or Feature.CORPUS not in features else {}
    chosen = {kind: weights[kind.mode] for kind in allowed if kind.mode in weights}
    chosen = chosen or {kind: 1.0 for kind in allowed if kind.mode in MODES}
    names = names_to_ask(chosen, features, wanted)
    return {kind: weight for kind, weight in chosen.items() if not names or names & kind.names(features)}


def names_to_ask(chosen: Iterable[Kind], features: frozenset[Feature], wanted: QuestionSettings) -> set[KindName]:
    """What `[questions] kinds` holds these kinds to. It is empty, and so bars nothing, if they offer none of it."""
    return {name for kind in chosen for name in kind.names(features) if wanted.kinds.get(name)}


def kind_of(features: frozenset[Feature], program: Program) -> Kind:
    """Raises ItemError if a graph with these features allows no kind of the program's form."""
    return _kind_of(features, " ".join(["name" if operation == NAME else operation.op for operation in program]))


@lru_cache(maxsize=1 << 10)
def _kind_of(features: frozenset[Feature], form: str) -> Kind:
    for kind in all_kinds():
        if kind.needs <= features and re.fullmatch(kind.form, form):
            return kind
    raise ItemError("broken program", f"no kind of question in this domain has the form '{form}'")
