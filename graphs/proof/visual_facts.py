"""This module finds the visual facts that a question rests on, and names them alike in every world and round."""

from collections.abc import Sequence

from hopweave.graphs.programs.trace import Trace
from hopweave.hashing import digest
from hopweave.records import Fact, Operation, Question, Step, World


class VisualFacts:
    """These are the facts that are seen in one world's images, as its questions use them."""

    def __init__(self, world: World) -> None:
        self._images = world.images
        self._nodes = {node.id: node for node in world.nodes}
        self._seen = {fact.id: fact for fact in world.facts if fact.seen_in == "image"}
        self._keys: dict[str, str] = {}

    def of(self, question: Question) -> list[Fact]:
        """Returns the visual facts of a question's steps, in their order, each once."""
        ids = dict.fromkeys(step.fact_id for step in question.steps)
        return [self._seen[id] for id in ids if id is not None and id in self._seen]

    def ending(self, steps: Sequence[Step], program: Sequence[Operation]) -> str | None:
        """Returns the key that `questions.max_per_fact` counts by: that of the last fact, or else of the last look.

        If the answer is a name, the last fact is the look that found it. A benchmark's question has neither.
        """
        ids = (step.fact_id for step in reversed(steps))
        if fact := next((self._seen[id] for id in ids if id is not None and id in self._seen), None):
            return self.key(fact)
        return next((digest(operation.look) for operation in reversed(program) if operation.look), None)

    def keys(self, question: Question) -> list[str]:
        """Returns the key of each visual fact that a question rests on."""
        return [self.key(fact) for fact in self.of(question)]

    def keys_of_run(self, trace: Trace) -> list[str]:
        """Returns the keys of the visual facts that a program's run used, before it has been worded into steps."""
        return [self.key(fact) for result in trace.results for fact in result.facts if fact.id in self._seen]

    def key(self, fact: Fact) -> str:
        """Names a visual fact by its image and by what it says, since its id may differ from world to world."""
        if fact.id not in self._keys:
            ends = [self._place(id) for id in (fact.subject, fact.object) if id is not None]
            self._keys[fact.id] = digest(ends, fact.predicate, fact.value, fact.negated)
        return self._keys[fact.id]

    def _place(self, id: str) -> object:
        node = self._nodes[id]
        return node.image and self._images[node.image - 1].id, node.name, node.box
