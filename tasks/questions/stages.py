"""This module has the jobs of the stages text, sample and filter, with the tables and settings that each uses."""

from dataclasses import dataclass

from hopweave.domains import capabilities_of
from hopweave.graphs.kinds.base import kinds_for
from hopweave.manifest import TableFile
from hopweave.records import Question, World
from hopweave.settings import Settings
from hopweave.settings.questions import Splits
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.questions import filter, sample, text
from hopweave.tasks.questions.fact_limit import FactLimit, FactUse
from hopweave.tasks.questions.rounds import SURPLUS
from hopweave.tasks.questions.writing import writer_key


class WriterJob(Job):
    """This is a stage in which the writer has a part."""

    @property
    def uses_models(self) -> bool:
        return self.settings.writer.is_model


@dataclass(frozen=True)
class WriteText(WriterJob):
    stage = "text"
    version = text.VERSION

    worlds: TableFile

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "writer.styles")
        return self.worlds.digest, chosen, writer_key(self.settings, "passages", "read_statements"), *self.gaps

    @property
    def gaps(self) -> tuple[str, ...]:
        """What the key gains if some facts are left out, for the sake of unanswerable questions."""
        return ("gaps",) if self.settings.questions.unanswerable else ()

    def work(self, space: Workspace) -> None:
        worlds = text.write_text(space.read(self.worlds, World), self.settings, space, self.models(space))
        space.write("worlds", worlds, World)
        space.keep(world=len(worlds))


@dataclass(frozen=True)
class SampleQuestions(WriterJob):
    stage = "sample"
    version = sample.VERSION

    worlds: TableFile
    round: int = 0
    full: Splits = ()
    """These splits have reached their count, so their worlds are asked nothing."""
    earlier: TableFile | None = None
    """These are the `endings` of the shard's earlier rounds. No question is drafted for a fact that they used up."""

    @property
    def uses_models(self) -> bool:
        kinds = kinds_for(capabilities_of(self.domain).world, self.settings.questions)
        return super().uses_models and any(kind.is_reworded for kind in kinds)

    def depends_on(self) -> object:
        chosen = self.settings.values_of(
            "seed",
            "questions.hops",
            "questions.per_world",
            "questions.modes",
            "questions.kinds",
            "questions.unanswerable",
        )
        writer = self.uses_models and writer_key(self.settings, "questions", "read_questions", "read_statements")
        used = self.earlier and (self.earlier.digest, self.settings.questions.max_per_fact)
        return self.worlds.digest, self.round, self.full, used, chosen, writer

    def work(self, space: Workspace) -> None:
        worlds = [world for world in space.read(self.worlds, World) if world.split not in self.full]
        limit = _limit(self.settings, self.earlier, space) if self.earlier else None
        questions = sample.sample_questions(worlds, self.settings, space, self.models(space), self.round, limit)
        space.write("questions", questions, Question)
        space.keep(question=len(questions))


@dataclass(frozen=True)
class FilterQuestions(Job):
    """Writes `worlds` and `questions`, and the table `endings`, which the shard's next round is given as `earlier`."""

    stage = "filter"
    version = filter.VERSION

    worlds: TableFile
    questions: TableFile
    earlier: TableFile | None = None
    full: Splits = ()

    def depends_on(self) -> object:
        chosen = self.settings.values_of("questions.per_world", "questions.max_per_fact", "questions.unanswerable")
        return self.worlds.digest, self.questions.digest, self.earlier and self.earlier.digest, self.full, chosen

    def work(self, space: Workspace) -> None:
        worlds = []
        for world in space.read(self.worlds, World):
            if world.split in self.full:
                space.reject("world", world.id, SURPLUS)
            else:
                worlds.append(world)
        proven = filter.filter_questions(worlds, space.read(self.questions, Question), self.settings, space)
        limit = _limit(self.settings, self.earlier, space)
        worlds, questions = limit.apply(*proven, space, self.settings.questions.unanswerable)
        space.write("endings", limit.endings, FactUse)
        space.write("worlds", worlds, World)
        space.write("questions", questions, Question)
        space.keep(question=len(questions), world=len(worlds))


def _limit(settings: Settings, earlier: TableFile | None, space: Workspace) -> FactLimit:
    return FactLimit(settings.questions.max_per_fact, space.read(earlier, FactUse) if earlier else ())
