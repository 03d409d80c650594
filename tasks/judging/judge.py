"""In the judge stage models try each question from the text alone, from the images alone, and with both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import get_args

from msgspec.structs import replace

from hopweave.domains import CAPABILITIES
from hopweave.graphs.kinds.base import kind_of
from hopweave.prompts.judging import PROMPTS, Attempt, show_world
from hopweave.prompts.posing import MAY_ABSTAIN
from hopweave.prompts.templates import Prompts
from hopweave.records import Evidence, Question, Vote, World
from hopweave.requests import Models, Request, reply_or_none
from hopweave.settings import Settings
from hopweave.tasks.judging.sift import Asked, Rulings, Sift
from hopweave.tasks.judging.votes import Tries, answers_question, cast_votes, rule_on


@dataclass(frozen=True)
class _Trial:
    """A trial puts one question to one judge in a request of its own, as a world's questions give each other away."""

    question: Question
    shown: Evidence
    request: Request
    tries: int


@dataclass(frozen=True)
class Judge(Sift):
    stage = "judge"
    version = 3

    def depends_on(self) -> object:
        judges, prompts = self.settings.judges, Prompts(self.settings.prompts)
        panel = [(judge.model, judge.vision) for judge in judges.panel]
        rules = (
            judges.quorum,
            judges.values_of("tries", "reject_flagged", "max_tokens"),
            bool(self.settings.questions.unanswerable),
        )
        return self.worlds.digest, self.questions.digest, panel, rules, [prompts.source(name) for name in PROMPTS]

    def rule(self, shard: Sequence[Asked], models: Models) -> Rulings:
        trials = [trial for world, questions in shard for trial in _trials(world, questions, self.settings)]
        sittings: defaultdict[tuple[str, str, Evidence], list[tuple[Question, Tries]]] = defaultdict(list)
        for trial, tries in zip(trials, models.map(partial(_hold, models), trials), strict=True):
            sittings[trial.question.world_id, trial.request.model, trial.shown].append((trial.question, tries))

        votes: defaultdict[str, list[Vote]] = defaultdict(list)
        for (_, judge, shown), sitting in sittings.items():
            for (question, _), vote in zip(sitting, cast_votes(judge, shown, sitting), strict=True):
                votes[question.id].append(vote)
        judges = self.settings.judges
        return {q.id: rule_on(q, votes[q.id], judges) for _, questions in shard for q in questions}


def _trials(world: World, questions: Sequence[Question], settings: Settings) -> Iterator[_Trial]:
    prompts = Prompts(settings.prompts)
    for judge, shown in product(settings.judges.panel, get_args(Evidence)):
        # The evidence comes first, so that a server's prefix cache serves all of a world's questions.
        evidence = tuple(show_world(world, shown, prompts, vision=bool(judge.vision)))
        blind = shown != "both"
        for question in questions:
            # Half of the evidence settles nothing, so a judge who says so of a broken chain has found no shortcut.
            if _is_singled_out(question, shown, settings) or (blind and question.broken_at is not None):
                continue
            asking = prompts.render("judge_question", shown=shown, question=question.question)
            if settings.questions.unanswerable and not blind:
                asking = f"{MAY_ABSTAIN}\n{asking}"
            request = Request(
                model=judge.model,
                api_base=judge.api_base,
                stage=Judge.stage,
                parts=(*evidence, asking),
                max_tokens=settings.judges.max_tokens,
                # At 0, a guess would come out the same on every try.
                temperature=1.0 if blind else 0.0,
            )
            yield _Trial(question, shown, request, settings.judges.tries if blind else 1)


def _is_singled_out(question: Question, shown: Evidence, settings: Settings) -> bool:
    """Gold evidence has no decoys, so the modality that holds the answer would give it without the other."""
    features = CAPABILITIES[question.domain].corpus
    return settings.is_open(question.domain) and shown == kind_of(features, question.program).answer_in


async def _hold(models: Models, trial: _Trial) -> Tries:
    """Returns the judge's answers up to the first that is not right, after which no other can change its vote."""
    tries: Tries = []
    for number in range(1, trial.tries + 1):
        request = trial.request
        if number > 1:
            # Without its number, a later try would be answered from the reply cache.
            request = replace(request, parts=(*request.parts, f"(Sample {number})"))
        attempt = await reply_or_none(models, Attempt, request)
        if attempt is None and not tries:
            break
        answer = attempt.answer if attempt and attempt.answer else None
        tries.append(answer)
        if not answers_question(answer, trial.question):
            break
    return tries
