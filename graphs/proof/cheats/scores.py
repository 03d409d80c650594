"""This module tries every cheat that applies on a question."""

from functools import partial

from hopweave.domains import Feature
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.cheats.boxes import BoxReader, has_boxes
from hopweave.graphs.proof.cheats.counts import best_guess
from hopweave.graphs.proof.cheats.guessing import (
    answers_of,
    any_of_the_class,
    candidates_of,
    is_guessed,
    typical_of_the_thing,
)
from hopweave.graphs.proof.cheats.nearest import shortcuts
from hopweave.graphs.proof.cheats.priors import FormPriors, Priors, lesson_of
from hopweave.graphs.proof.cheats.typical import Sightings, Typical
from hopweave.graphs.proof.cheats.unmentioned import unmentioned_option


class Cheats:
    """These are the cheats of one domain. They `learn` from all of its questions before they `score` any."""

    def __init__(self) -> None:
        self._names, self._forms, self._sightings = Priors(), FormPriors(), Sightings()
        self._last_graph: Graph | None = None
        self._last_typical: tuple[Graph, Typical] | None = None

    def learn(self, kind: Kind, trace: Trace) -> None:
        self._names.learn(lesson_of(kind, trace))
        self._forms.learn(kind, trace)
        if trace.graph is not self._last_graph:
            self._last_graph = trace.graph
            self._sightings.learn(trace.graph)

    def score(self, kind: Kind, trace: Trace) -> dict[str, float]:
        """Gives each cheat's chance of being right, by its name."""
        accepted, options = {trace.answer, *kind.aliases(trace)}, kind.options(trace)
        scores = shortcuts(trace)
        scores["prior for the name"] = self._names.score(lesson_of(kind, trace))
        scores["commonest for the form"] = self._forms.score(kind, trace, accepted)
        typical = self._typical(trace)
        if is_guessed(trace, by_name := partial(typical_of_the_thing, typical)):
            scores["typical of the thing"] = best_guess(answers_of(trace, by_name), accepted, options)
        if has_boxes(trace):
            answers = answers_of(trace, BoxReader(typical).guess)
            scores["boxes without pixels"] = best_guess(answers, accepted, options)
        if is_guessed(trace, any_of_the_class):
            answers = answers_of(trace, any_of_the_class)
            scores["any of the class"] = sum(chance for answer, chance in answers.items() if answer in accepted)
        if (score := unmentioned_option(trace)) is not None:
            scores["unmentioned option"] = score
        return scores

    def _typical(self, trace: Trace) -> Typical:
        """Leaves out the images of a question's world, or in a corpus, those that it makes a reader go through."""
        graph = trace.graph
        if Feature.CORPUS in graph.features:
            things = (thing for index in range(len(trace.program)) for thing in candidates_of(trace, index) or ())
            return Typical(self._sightings, [*trace.pictures, *(graph.picture_of[thing.id] for thing in things)])
        if self._last_typical is None or self._last_typical[0] is not graph:
            self._last_typical = graph, Typical(self._sightings, graph.pictures)
        return self._last_typical[1]
