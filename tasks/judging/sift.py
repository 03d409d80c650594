"""This module has the base class of the stages that put proven questions to a model and keep some of them."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from hopweave.errors import ItemError
from hopweave.manifest import TableFile
from hopweave.records import Question, World
from hopweave.requests import Models
from hopweave.tasks.job import Job, Workspace

Asked = tuple[World, list[Question]]
Rulings = dict[str, Question | ItemError]
"""This maps a question's id to the question as it is to be kept, or to why it is not."""


@dataclass(frozen=True)
class Sift(Job):
    """Writes the tables `worlds` and `questions`. A world goes with its last question."""

    worlds: TableFile
    questions: TableFile

    @property
    def uses_models(self) -> bool:
        return True

    @abstractmethod
    def rule(self, shard: Sequence[Asked], models: Models) -> Rulings:
        """Returns a ruling on every question."""

    def work(self, space: Workspace) -> None:
        worlds, questions = space.read(self.worlds, World), space.read(self.questions, Question)
        shard: dict[str, Asked] = {world.id: (world, []) for world in worlds}
        for question in questions:
            shard[question.world_id][1].append(question)
        rulings = self.rule(list(shard.values()), space.models)

        kept = []
        for question in questions:
            ruling = rulings[question.id]
            if isinstance(ruling, ItemError):
                space.reject("question", question.id, ItemError(ruling.reason, f"{ruling.detail}: {question.question}"))
            else:
                kept.append(ruling)
        asked = {question.world_id for question in kept}
        for id in shard.keys() - asked:
            space.reject("world", id, ItemError("no questions"))
        space.write("worlds", [world for world in worlds if world.id in asked], World)
        space.write("questions", kept, Question)
        space.keep(question=len(kept), world=len(asked))
