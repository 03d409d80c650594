"""This module is the one driver for every kind and domain: it has drafts made, proves them and words them."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from math import ceil
from random import Random
from typing import Any, Literal

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind, kinds_for, names_to_ask
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.broken import BrokenTrace
from hopweave.graphs.proof.distractors import MAX_DISTRACTORS, distractors_of
from hopweave.graphs.proof.evidence import evidence_of
from hopweave.graphs.proof.prove import Proof, check_evidence, guess_rate, unique_by
from hopweave.graphs.proof.visual_facts import VisualFacts
from hopweave.graphs.sampling.base import Sampler
from hopweave.hashing import digest, seeded
from hopweave.identity import lasting_digest
from hopweave.prompts.kinds import phrasing_of
from hopweave.prompts.writers import Wording, credit
from hopweave.records import UNANSWERABLE, Question, World
from hopweave.settings import BUILTIN, Settings
from hopweave.tasks.questions.fact_limit import FactLimit
from hopweave.tasks.questions.unanswerable import Breaker, as_unanswerable, room_for, turns
from hopweave.tasks.stage_log import StageLog


@dataclass(slots=True)
class WordedProof:
    """A proven program in the grammar's words, with the world that a reader is shown for it."""

    proof: Proof
    world: World
    wording: Wording
    distractors: list[str]
    unique_by: Literal["facts", "labels"]


class QuestionDriver:
    """Asks the questions of one graph. Each sampler gets the part of `questions.per_world` that its kinds weigh."""

    def __init__(
        self, graph: Graph, settings: Settings, log: StageLog, round: int = 0, limit: FactLimit | None = None
    ) -> None:
        """A draft with a fact which `limit` has used up is refused, so that its sampler can try another.

        A corpus also counts its questions against `limit`. Those of a world are counted after the filter.
        """
        self._limit = limit
        self._graph, self._settings, self._log, self._round = graph, settings, log, round
        self._context = None if Feature.CORPUS in graph.features else graph.world
        self._shown = self._context and digest(
            [image.id for image in self._context.images], [passage.text for passage in self._context.passages]
        )
        self._seen = VisualFacts(self._context) if self._context and limit else None
        self._weights = kinds_for(graph.features, settings.questions)
        self._names = names_to_ask(self._weights, graph.features, settings.questions)
        self._unworded: list[tuple[Proof, Random]] = []
        self._worded: list[WordedProof] = []

    def run(self) -> list[WordedProof]:
        wanted = self._settings.questions
        weights, room = self._weights, wanted.per_world
        by_sampler: defaultdict[type[Sampler[Any]], list[Kind]] = defaultdict(list)
        for kind in weights:
            by_sampler[kind.sampler].append(kind)
        for sampler, kinds in by_sampler.items():
            share = sum(weights[kind] for kind in kinds) / sum(weights.values())
            if quota := min(room, ceil(wanted.per_world * share)):
                room -= quota
                relative = {kind: weights[kind] / max(weights.values()) for kind in kinds}
                sampler(self._graph, relative, quota, wanted, self._settings.seed, self._round).sample(self)
                self._worded += [self._word(proof, rng) for proof, rng in self._unworded]
                self._unworded.clear()
        if wanted.unanswerable and self._context:
            self._add_broken(wanted.unanswerable, seeded(self._context.id, "unanswerable"))
        self._graph.drop_indexes()
        return self._worded

    def ask(self, kind: Kind, trace: Trace, rng: Random, most: float = 1) -> None:
        if self._names and kind.name(trace) not in self._names:
            raise ItemError("kind not wanted", f"questions.kinds gives {kind.name(trace)} no weight")
        self.check_room(trace)
        if kind.sampler.retries:
            check_evidence(kind, trace)
        proof = Proof(kind, trace, guess_rate(kind, trace))
        if proof.guess_rate > most:
            raise ItemError("hop can be skipped", f"{proof.guess_rate:.0%} of guesses are right")
        if kind.sampler.retries:
            self._worded.append(self._word(proof, rng))
        else:
            self._unworded.append((proof, rng))

    def check_room(self, trace: Trace) -> None:
        if self._limit and self._seen and (keys := self._seen.keys_of_run(trace)):
            self._limit.check(keys[-1], self._graph.world.split, keys)

    def give_up(self, id: str, error: ItemError) -> None:
        self._log.reject("question", f"{self._context.id}-{id}" if self._context else id, error)

    def questions(self, asked: WordedProof, wording: Wording | ItemError) -> list[Question]:
        """The record of a question in its final words. If a writer failed to word it, it is rejected instead."""
        (kind, trace, rate), world = asked.proof, asked.world
        if isinstance(wording, ItemError):
            self._log.reject("question", digest(self._shown, trace.program), wording)
            return []
        answer = UNANSWERABLE if isinstance(trace, BrokenTrace) else trace.answer
        question = Question(
            # With a context, the id is a hash of what a reader is shown and should answer, and lasts as long as those.
            id=digest(self._shown, wording.question, answer) if self._context else world.id,
            world_id=world.id,
            domain=world.domain,
            split=world.split,
            mode=kind.mode,
            kind=kind.name(trace),
            hops=kind.hops(trace.program),
            question=wording.question,
            answer=trace.answer,
            answer_type=kind.answer_type(trace),
            answer_items=list(trace.items),
            aliases=kind.aliases(trace),
            distractors=asked.distractors,
            steps=wording.steps,
            program=list(trace.program),
            guess_rate=rate,
            writer=wording.writer,
            unique_by=asked.unique_by,
        )
        return [as_unanswerable(question, trace) if isinstance(trace, BrokenTrace) else question]

    def _add_broken(self, share: float, rng: Random) -> None:
        """Each broken question is modelled on a proven one, whose answer and distractors become its distractors."""
        kept, count = room_for(len(self._worded), share, self._settings.questions.per_world)
        models = [one for one in self._worded if one.distractors]
        breaker, spent = Breaker(self._graph, [one.proof for one in self._worded], rng), set()
        self._worded = [self._worded[place] for place in sorted(rng.sample(range(len(self._worded)), kept))]
        for places in turns([tuple(step.op for step in one.proof.trace.program) for one in models], count, rng):
            for place in (place for place in places if place not in spent):
                if broken := self._broken(breaker, models[place], rng):
                    self._worded.insert(rng.randint(0, len(self._worded)), broken)
                    break
                spent.add(place)

    def _broken(self, breaker: Breaker, whole: WordedProof, rng: Random) -> WordedProof | None:
        for proof in breaker.broken(whole.proof):
            with suppress(ItemError):
                broken = self._word(proof, rng)
                proof.kind.check_leaks(proof.trace, broken.wording.question)
                broken.distractors = [whole.proof.trace.answer, *whole.distractors][:MAX_DISTRACTORS]
                return broken
        return None

    def _word(self, proof: Proof, rng: Random) -> WordedProof:
        (kind, trace, _), phrasing = proof, phrasing_of(proof.kind)
        entry = self._context or trace.pictures[0].entry
        question = phrasing.word_question(trace, entry.split, rng)
        if kind.sampler.retries:
            kind.check_leaks(trace, question)
        world = self._context or evidence_of(
            trace, lasting_digest(entry.domain, trace.program, trace.items), entry.domain
        )
        wording = Wording(question, phrasing.word_steps(trace, world), credit(world.writer, BUILTIN))
        if self._limit and not self._context:
            self._limit.take(VisualFacts(world).ending(wording.steps, trace.program), world.split)
        return WordedProof(proof, world, wording, distractors_of(kind, trace), unique_by(trace))
