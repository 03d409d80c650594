"""The audit proves every published question again, and measures the dataset's make-up and its shortcuts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from math import isclose

from msgspec import Struct

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.proof.prove import Entries, Proof, graphs_of, prove, run
from hopweave.records import Question, World
from hopweave.tasks.upkeep.audit_cheats import Cheat, CheatTally
from hopweave.tasks.upkeep.audit_looks import Looks, LookTally

Shards = Callable[[], Iterable[tuple[list[World], list[Question]]]]


class Failure(Struct):
    """A published question that doesn't pass the proof."""

    question_id: str
    reason: str
    detail: str


class Audit(Struct):
    """One domain's figures. Shares run from 0 to 1, and are of the questions that pass."""

    questions: int
    worlds: int
    images: int
    failures: list[Failure]
    questions_per_image: float
    hops: dict[int, float]
    answer_kinds: dict[str, float]
    visual_relation: float
    several_images: float
    mean_guess_rate: float
    cheats: dict[str, Cheat]
    looks: Looks
    corrected: int = 0
    """The questions whose answer is a reviewer's. They have no proof, so they neither pass nor fail."""
    unproven: int = 0
    """The questions that came from a benchmark, with no graph to prove them on."""
    modes: dict[str, int] = {}
    by_labels: int = 0
    """The questions whose rivals were ruled out only by not being tagged."""
    unanswerable: int = 0
    """The questions that are proven to be broken. They count towards no other figure, nor towards a cheat."""

    @property
    def proven(self) -> int:
        return self.questions - len(self.failures) - self.corrected - self.unproven


@dataclass
class _Tally:
    worlds: set[str] = field(default_factory=set)
    images: set[str] = field(default_factory=set)
    failures: list[Failure] = field(default_factory=list)
    origins: Counter[str] = field(default_factory=Counter)
    hops: Counter[int] = field(default_factory=Counter)
    modes: Counter[str] = field(default_factory=Counter)
    by_labels: int = 0
    unanswerable: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    sums: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    cheats: CheatTally = field(default_factory=CheatTally)
    looks: LookTally = field(default_factory=LookTally)

    def add(self, world: World, question: Question, proof: Proof) -> None:
        kind, trace, _ = proof
        if question.broken_at is not None:
            self.unanswerable += 1
            return
        self.looks.add(world, question, proof)
        self.hops[question.hops] += 1
        self.modes[question.mode] += 1
        self.by_labels += question.unique_by == "labels"
        self.kinds[kind.topic(trace)] += 1
        self.sums["visual relation"] += any(one.relates(trace, index) for index, one in enumerate(trace.operators))
        self.sums["several images"] += len(set(trace.pictures)) > 1
        self.sums["guess rate"] += question.guess_rate
        self.cheats.add(question, kind, trace)

    def report(self) -> Audit:
        passed = self.hops.total()
        questions, divisor = passed + self.unanswerable + len(self.failures) + self.origins.total(), passed or 1
        return Audit(
            questions=questions,
            worlds=len(self.worlds),
            images=len(self.images),
            failures=self.failures,
            questions_per_image=questions / (len(self.images) or 1),
            hops={hops: count / divisor for hops, count in sorted(self.hops.items())},
            answer_kinds={kind: count / divisor for kind, count in self.kinds.most_common()},
            visual_relation=self.sums["visual relation"] / divisor,
            several_images=self.sums["several images"] / divisor,
            mean_guess_rate=self.sums["guess rate"] / divisor,
            cheats=self.cheats.report(),
            looks=self.looks.report(),
            corrected=self.origins["review"],
            unproven=self.origins["source"],
            modes=dict(self.modes.most_common()),
            by_labels=self.by_labels,
            unanswerable=self.unanswerable,
        )


def audit(shards: Shards, entries: Entries = lambda _: ()) -> dict[str, Audit]:
    """Each domain's audit. The shards are read twice, one at a time: some cheats first learn from all of them."""
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    graph_of = graphs_of(entries)
    for question, _, graph in _walk(shards, graph_of):
        try:
            if graph and question.broken_at is None:
                tallies[question.domain].cheats.learn(*run(graph, question))
        except ItemError:
            continue  # The second pass reports it.

    for question, world, graph in _walk(shards, graph_of):
        tally = tallies[question.domain]
        try:
            if world is None:
                raise ItemError("no world", f"world {question.world_id} is missing or has a fact without its nodes")
            tally.worlds.add(question.world_id)
            tally.images.update(image.id for image in world.images)
            if graph is None:
                tally.origins[question.answer_origin] += 1
                continue
            proof = prove(graph, world, question)
            if not isclose(proof.guess_rate, question.guess_rate):
                raise ItemError("wrong guess rate", f"the proof gives {proof.guess_rate:.3f}")
        except ItemError as error:
            tally.failures.append(Failure(question.id, error.reason, error.detail))
        else:
            tally.add(world, question, proof)
    return {domain: tally.report() for domain, tally in tallies.items()}


def _walk(shards: Shards, graph_of: Callable[[World], Graph]) -> Iterator[tuple[Question, World | None, Graph | None]]:
    """A question has a graph if it has a world, and claims a proof."""
    for worlds, questions in shards():
        whole = {world.id: world for world in worlds if _whole(world)}
        claimed = {question.world_id for question in questions if question.answer_origin == "proof"}
        graphs = {id: graph_of(world) for id, world in whole.items() if id in claimed}
        for question in questions:
            graph = graphs.get(question.world_id) if question.answer_origin == "proof" else None
            yield question, whole.get(question.world_id), graph


def _whole(world: World) -> bool:
    ids = {node.id for node in world.nodes}
    return all(fact.subject in ids and (fact.object is None or fact.object in ids) for fact in world.facts)
