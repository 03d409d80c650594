"""This stage keeps the questions that pass the proof, repeat no other and leave their world's answers balanced."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.proof.prove import prove
from hopweave.records import Question, World
from hopweave.settings import Settings
from hopweave.tasks.stage_log import StageLog

VERSION = 6
MAX_ANSWER_SHARE = 0.3
"""Of a world's quota of questions. Counting within a world keeps each world independent of the others."""


def filter_questions(
    worlds: list[World], questions: list[Question], settings: Settings, log: StageLog
) -> tuple[list[World], list[Question]]:
    """Returns the worlds that still have a question, and the kept questions with their guess rates."""
    by_world: defaultdict[str, list[Question]] = defaultdict(list)
    for question in questions:
        by_world[question.world_id].append(question)
    most = max(2, round(settings.questions.per_world * MAX_ANSWER_SHARE))

    kept_worlds: list[World] = []
    kept: list[Question] = []
    for world in worlds:
        if proven := list(_judge(world, by_world[world.id], most, log)):
            kept_worlds.append(world)
            kept += proven
        else:
            log.reject("world", world.id, ItemError("no questions"))
    return kept_worlds, kept


def _judge(world: World, questions: list[Question], most_per_answer: int, log: StageLog) -> Iterator[Question]:
    graph = Graph(world)
    asked: set[object] = set()
    answers: Counter[str] = Counter()
    for question in questions:
        try:
            guess_rate = prove(graph, world, question).guess_rate
            forms = {question.question.casefold(), tuple(question.program)}
            if forms & asked:
                raise ItemError("duplicate", "its world has this wording or this program already")
            if answers[question.answer] >= most_per_answer and question.broken_at is None:
                raise ItemError("answer too common", f"its world has '{question.answer}' {most_per_answer} times")
        except ItemError as error:
            log.reject("question", question.id, ItemError(error.reason, f"{error.detail}: {question.question}"))
        else:
            asked |= forms
            answers[question.answer] += 1
            yield replace(question, guess_rate=guess_rate)
    graph.drop_indexes()
