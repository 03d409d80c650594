"""Sample questions: finds programs in each world, and words them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hopweave.graphs.papers.numbers import plain, quantity
from hopweave.graphs.papers.programs import NAME, Trace
from hopweave.graphs.papers.proof import PaperProver
from hopweave.graphs.papers.sampling import sample_traces
from hopweave.hashing import digest, seeded
from hopweave.prompts.papers.questions import word_question
from hopweave.prompts.papers.steps import word_steps
from hopweave.records import Question, World
from hopweave.settings import Settings
from hopweave.tasks.job import Workspace
from hopweave.tasks.questions.stages import SampleQuestions


def sample_questions(worlds: Sequence[World], settings: Settings, round: int) -> list[Question]:
    """Candidates for the filter. The paper's own facts are the same in every round, so only the first asks them."""
    questions = []
    wanted = settings.questions
    for world in worlds:
        rng = seeded(world.id, "sample")
        context = digest([image.id for image in world.images], [passage.text for passage in world.passages])
        for trace in sample_traces(PaperProver(world), wanted.hops, wanted.per_world, rng, own=round == 0):
            questions.append(_question(world, context, trace, word_question(trace, rng)))
    return questions


def _question(world: World, context: str, trace: Trace, wording: str) -> Question:
    number = quantity(trace.answer)
    is_number = number is not None and not number.spread and trace.program[-1].attribute != NAME
    return Question(
        id=digest(context, wording, trace.answer),
        world_id=world.id,
        domain=world.domain,
        split=world.split,
        mode="t2v",
        hops=trace.hops,
        question=wording,
        answer=trace.answer,
        answer_type="number" if is_number else "text",
        answer_items=[trace.answer],
        aliases=sorted(set(_spellings(trace)) - {trace.answer}),
        steps=word_steps(trace),
        program=list(trace.program),
        guess_rate=1.0,  # until the proof has found it
        writer=world.writer,
    )


def _spellings(trace: Trace) -> Iterator[str]:
    yield plain(trace.answer)
    yield from (re.sub(r"\s*±\s*", sign, plain(trace.answer)).strip() for sign in ("±", " ± "))
    if trace.program[-1].attribute == NAME:
        # Any label will do that no other row bears, such as the name without its unit or its section.
        graph, [winner] = trace.graph, trace.results[-2].nodes
        others = {label for row in graph.rivals(winner) if row is not winner for label in graph.labels_of(row.id)}
        yield from (label for label in graph.labels_of(winner.id) if label not in others and label in winner.name)
    elif (number := quantity(trace.answer)) and not number.spread and "," not in trace.answer:
        shortest = f"{number.value.normalize():f}"
        unit = "%" if str(trace.cells[-1].value).endswith("%") else ""
        yield from (shortest, shortest + unit, trace.answer.removesuffix(unit) + unit)


@dataclass(frozen=True)
class SamplePaperQuestions(SampleQuestions):
    version = 4

    @property
    def uses_models(self) -> bool:
        return False

    def depends_on(self) -> object:
        return self.worlds.digest, self.round, self.settings.values_of("questions.hops", "questions.per_world")

    def work(self, space: Workspace) -> None:
        questions = sample_questions(space.read(self.worlds, World), self.settings, self.round)
        space.write("questions", questions, Question)
        space.keep(question=len(questions))
