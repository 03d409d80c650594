"""The confirm stage takes a second look at what a model saw in a photo, for each fact that a question rests on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from hopweave.errors import ItemError
from hopweave.grading import accepts
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.probes import Confirmation
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.prove import prove_broken
from hopweave.prompts.looking import Observation
from hopweave.prompts.templates import Prompts
from hopweave.records import Question, World
from hopweave.requests import Models, Request, RequestImage, reply_or_none
from hopweave.settings import Settings
from hopweave.tasks.judging.sift import Asked, Rulings, Sift

MAX_TOKENS = 512
"""The answer takes a few tokens. The rest is for a model that thinks first."""

_Looks = list[tuple[Confirmation, Request]]


@dataclass(frozen=True)
class ConfirmQuestions(Sift):
    stage = "confirm"
    version = 5

    def depends_on(self) -> object:
        # Each image names its model, so the worlds' digest covers those.
        return self.worlds.digest, self.questions.digest, Prompts(self.settings.prompts).source("confirm")

    def rule(self, shard: Sequence[Asked], models: Models) -> Rulings:
        plans = [plan for world, questions in shard for plan in _plans(world, questions, self.settings)]
        requests = list(dict.fromkeys(request for _, looks in plans for _, request in looks))
        seen = dict(zip(requests, models.map(partial(_look, models), requests), strict=True))
        return {question.id: _first_doubt(looks, seen) or question for question, looks in plans}


def _plans(world: World, questions: Sequence[Question], settings: Settings) -> Iterator[tuple[Question, _Looks]]:
    graph, prompts, sources = Graph(world), Prompts(settings.prompts), settings.annotators(world.domain)
    for question in questions:
        looks: _Looks = []
        is_whole = question.broken_at is None
        trace = Trace(graph, question.program) if is_whole else prove_broken(graph, question.program)[1]
        for check in trace.confirmations:
            image = graph.picture_of[check.thing.id].image
            if image.annotator is not None:
                request = Request(
                    model=image.annotator,
                    api_base=sources[image.annotator].api_base,
                    stage=ConfirmQuestions.stage,
                    parts=(
                        RequestImage.of(image),
                        prompts.render("confirm", probe=check.probe, nouns=lexicon.TYPE_NOUNS),
                    ),
                    max_tokens=MAX_TOKENS,
                )
                looks.append((check, request))
        yield question, looks


async def _look(models: Models, request: Request) -> str | None:
    seen = await reply_or_none(models, Observation, request)
    return seen.answer if seen else None


def _first_doubt(looks: _Looks, seen: Mapping[Request, str | None]) -> ItemError | None:
    for check, request in looks:
        answer = seen[request]
        if not (answer and accepts(answer, tuple(check.accepted))):
            reason = "unconfirmed thing" if check.probe.kind == "count" else "unconfirmed fact"
            found = repr(answer) if answer else "no answer"
            return ItemError(reason, f"in image {check.thing.image}, {check.claim}, but a second look gave {found}")
    return None
