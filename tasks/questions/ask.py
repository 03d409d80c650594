"""Asks questions of a corpus: for each picture and mode, the first draft that passes the proof."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.corpus.evidence import evidence_of
from hopweave.graphs.corpus.index import Picture, plain_name
from hopweave.graphs.corpus.programs import COUNT, Trace
from hopweave.graphs.corpus.proof import CorpusProver
from hopweave.graphs.corpus.sampling import Program, Sampler
from hopweave.hashing import digest, seeded
from hopweave.prompts.corpus.questions import word_question
from hopweave.prompts.corpus.steps import word_steps
from hopweave.records import Mode, Question, World
from hopweave.settings import BUILTIN, CORPUS_HOPS, MODES, QuestionSettings, Settings
from hopweave.tasks.stage_log import StageLog

VERSION = 6
_TRIES = 10
"""How many drafts are put to the proof for one question."""
_ROUNDS, _PLENTY = 3, 1000
"""If no count is set, a small corpus is gone through so many times, or until it has given so many questions."""


def ask(
    entries: Sequence[World], settings: Settings, domain: str, log: StageLog, *, in_context: bool = False
) -> tuple[list[World], list[Question]]:
    """Proven questions, each with its evidence as its world.

    If `in_context`, the one entry is the world of them all, and `t2v` is left to the sampler of chains.
    """
    wanted = settings.questions
    weights = wanted.mode_weights if wanted.modes or in_context else dict.fromkeys(MODES, 1.0)
    shares = {mode: weight / max(weights.values()) for mode, weight in weights.items()}
    if in_context:
        shares.pop("t2v", None)
    asker = _Asker(entries, settings, domain, entries[0] if in_context else None, log)
    rounds = 1 if in_context else wanted.max_rounds if wanted.count else _ROUNDS
    for round in range(rounds):
        before = len(asker.questions)
        asker.ask_round(round, shares)
        if not before < len(asker.questions) < (wanted.count or _PLENTY):
            break
    return list(asker.worlds.values()), asker.questions


class _Asker:
    def __init__(
        self, entries: Sequence[World], settings: Settings, domain: str, context: World | None, log: StageLog
    ) -> None:
        self._log = log
        self._seed, self._most, self._domain, self._context = (
            settings.seed,
            settings.questions.per_world,
            domain,
            context,
        )
        self._lengths = _lengths(settings.questions)
        self._prover = CorpusProver(entries)
        self._sampler = Sampler(self._prover, settings.seed)
        self._asked: set[str] = set()
        self._by_entry: Counter[str] = Counter()
        self._by_length: Counter[int] = Counter()
        self.worlds: dict[str, World] = {}
        self.questions: list[Question] = []

    def ask_round(self, round: int, shares: Mapping[Mode, float]) -> None:
        for picture in self._prover.corpus.pictures.values():
            for mode, share in shares.items():
                rng = seeded(self._seed, picture.image.id, mode, round)
                if rng.random() < share and self._by_entry[picture.entry.id] < self._most:
                    self._ask_about(picture, mode, rng, f"{picture.image.id}-{mode}-{round}")

    def _ask_about(self, picture: Picture, mode: Mode, rng: Random, id: str) -> None:
        """If no draft passes, one reject stands for them all, with the reason of the last."""
        failure = None
        for program in self._in_turn(self._sampler.drafts(mode, picture, rng), rng):
            try:
                self._keep(self._prover.run(program), rng)
            except ItemError as error:
                failure = error
            else:
                self._by_entry[picture.entry.id] += 1
                return
        if failure:
            self._log.reject("question", f"{self._context.id}-{id}" if self._context else id, failure)

    def _in_turn(self, drafts: Sequence[Program], rng: Random) -> Iterator[Program]:
        """Some of the drafts. A length's chance to come next does not depend on how many drafts are of it."""
        by_length: dict[int, list[Program]] = {}
        for program in drafts:
            if self._lengths.get(hops := _hops(program)):
                by_length.setdefault(hops, []).append(program)
        for _ in range(_TRIES):
            if lengths := [hops for hops, programs in by_length.items() if programs]:
                (hops,) = rng.choices(lengths, [self._urgency(hops) for hops in lengths])
                yield by_length[hops].pop(rng.randrange(len(by_length[hops])))

    def _urgency(self, hops: int) -> float:
        """Short drafts are the commonest and pass most often, so a length gains by having fallen behind its weight."""
        due = self._lengths[hops] / sum(self._lengths.values()) * (len(self.questions) + 1)
        return due * (due / (self._by_length[hops] + 1)) ** 3

    def _keep(self, trace: Trace, rng: Random) -> None:
        # Another look at the same picture, or the same branches in another order, make no new question.
        facts = {link.statement.fact.id for link in trace.links} | {fact.id for fact in trace.readings}
        # Nor does another way to the same set.
        seen = [fact.id for fact in trace.readings]
        gist = digest(trace.mode, sorted(seen if trace.mode == "image_set" else facts), trace.items)
        if gist in self._asked:
            raise ItemError("duplicate", "another question has these facts and this answer")
        guess_rate = self._prover.prove_trace(trace)
        split = self._prover.care.pictures(trace)[0].entry.split
        wording = word_question(trace, split, rng)
        self._prover.care.check_wording(trace, wording)
        id = digest(self._context.id if self._context else self._domain, trace.program, trace.items)
        world = self._context or evidence_of(self._prover, trace, id, self._domain)
        self._asked.add(gist)
        self._by_length[trace.hops] += 1
        self.worlds[world.id] = world
        self.questions.append(
            Question(
                id=id,
                world_id=world.id,
                domain=self._domain,
                split=split,
                mode=trace.mode,
                hops=trace.hops,
                question=wording,
                answer=trace.answer,
                answer_type="text" if trace.mode != "image_set" else "number" if trace.ending[-1] == COUNT else "set",
                answer_items=list(trace.items),
                aliases=_aliases(trace),
                steps=word_steps(self._prover, trace, world),
                program=list(trace.program),
                guess_rate=guess_rate,
                writer=BUILTIN,
                unique_by=self._prover.unique_by(trace),
            )
        )


def _lengths(wanted: QuestionSettings) -> Mapping[int, float]:
    return CORPUS_HOPS if wanted.hops == QuestionSettings().hops else wanted.hops


def _hops(program: Program) -> int:
    return sum(step.op in ("find", "follow", "filter") or step.attribute not in (None, "name") for step in program)


def _aliases(trace: Trace) -> list[str]:
    if trace.mode == "image_set":
        return []
    if trace.readings:
        return list(lexicon.aliases(trace.readings[0].predicate, trace.answer))
    return [name for name in [plain_name(trace.ends[0])] if name != trace.answer]
