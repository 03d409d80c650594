"""The stages from graph to sample as jobs: which tables each reads and writes, and which settings it depends on."""

from dataclasses import dataclass

from hopweave.manifest import TableFile
from hopweave.prompts.templates import Prompts
from hopweave.records import Question, World
from hopweave.tasks.domains.papers import graph, sample, text
from hopweave.tasks.domains.papers.models import FACTS_PROMPT, PICTURE_PROMPT, read_pictures
from hopweave.tasks.domains.papers.source import Arrival
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.questions.stages import WriterJob


@dataclass(frozen=True)
class BuildPaperGraph(Job):
    stage = "graph"
    version = graph.VERSION

    arrivals: TableFile
    round: int

    @property
    def uses_models(self) -> bool:
        return self.settings.papers.vision_model is not None

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "papers.max_images", "papers.vision_model")
        prompt = self.uses_models and Prompts(self.settings.prompts).source(PICTURE_PROMPT)
        return self.arrivals.digest, self.round, chosen, prompt

    def work(self, space: Workspace) -> None:
        arrivals = space.read(self.arrivals, Arrival)
        papers = [arrival.paper for arrival in arrivals]
        readings = read_pictures(papers, self.settings, self.models(space))
        drafts = graph.build_drafts(arrivals, self.settings, self.round, space.write_media, readings, space)
        space.write("drafts", drafts, graph.Draft)
        space.keep(exhibit=sum(len(draft.world.images) for draft in drafts))


@dataclass(frozen=True)
class WritePaperText(WriterJob):
    stage = "text"
    version = text.VERSION

    drafts: TableFile

    def depends_on(self) -> object:
        chosen = self.settings.values_of("papers.max_characters", "papers.invent", "questions.hops", "writer.model")
        return self.drafts.digest, chosen, self.uses_models and Prompts(self.settings.prompts).source(FACTS_PROMPT)

    def work(self, space: Workspace) -> None:
        drafts = space.read(self.drafts, graph.Draft)
        worlds = text.write_text(drafts, self.settings, self.models(space))
        space.write("worlds", worlds, World)
        space.keep(world=len(worlds))


@dataclass(frozen=True)
class SamplePaperQuestions(Job):
    stage = "sample"
    version = sample.VERSION

    worlds: TableFile
    round: int

    def depends_on(self) -> object:
        return self.worlds.digest, self.round, self.settings.values_of("questions.hops", "questions.per_world")

    def work(self, space: Workspace) -> None:
        questions = sample.sample_questions(space.read(self.worlds, World), self.settings, self.round)
        space.write("questions", questions, Question)
        space.keep(question=len(questions))
