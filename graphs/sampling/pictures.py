"""This module asks about each picture in turn: for each kind, the first draft that passes the proof."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs.graph import Picture
from hopweave.graphs.programs.trace import Program, Trace
from hopweave.graphs.sampling.base import Driver, Sampler
from hopweave.graphs.sampling.standards import is_long, is_natural, may_be_remembered
from hopweave.graphs.sampling.walks import Walker
from hopweave.hashing import seeded
from hopweave.records import Split
from hopweave.settings import CORPUS_HOPS

if TYPE_CHECKING:
    from hopweave.graphs.kinds.by_description import ByDescription

_TRIES = 10
"""How many drafts are put to the proof for one question."""
_PASSES, _PLENTY = 4, 1000
"""If no count is set, a small corpus is gone through so many times, or until it has given so many questions."""


class PictureSampler(Sampler["ByDescription"]):
    retries = True

    def sample(self, driver: Driver) -> None:
        wanted, is_corpus = self.wanted, Feature.CORPUS in self.graph.features
        self._walker = self.graph.index(partial(Walker, seed=self.seed))
        self._lengths = wanted.hops if wanted.has_own_hops else CORPUS_HOPS
        self._asked: set[object] = set()
        self._by_length: Counter[int] = Counter()
        by_entry: Counter[str] = Counter()
        by_split: Counter[Split] = Counter()
        for number in range((wanted.max_rounds if wanted.count else _PASSES) if is_corpus else 1):
            before, full = len(self._asked), wanted.full_splits(by_split) if is_corpus else ()
            for picture in (picture for picture in self.graph.pictures if picture.entry.split not in full):
                for kind, weight in self.kinds.items():
                    rng = seeded(self.seed, picture.image.id, kind.mode, number)
                    if rng.random() < weight and by_entry[picture.entry.id] < self.quota:
                        is_asked = self._ask_about(picture, kind, number, rng, driver)
                        by_entry[picture.entry.id] += is_asked
                        by_split[picture.entry.split] += is_asked
            if len(self._asked) == before or (not wanted.count and len(self._asked) >= _PLENTY):
                break

    def _ask_about(self, picture: Picture, kind: "ByDescription", number: int, rng: Random, driver: Driver) -> bool:
        """If no draft passes, one reject stands for them all, with the reason of the last."""
        things = [thing for thing in picture.things if thing.id in self.graph.mentioned]
        failure = None
        drafts = [one for thing in things for one in kind.draft(self._walker, thing, rng)]
        for program in self._in_turn(kind, [one for one in drafts if self._is_wanted(one, picture)], rng):
            try:
                trace = Trace(self.graph, program)
                if (gist := (kind, kind.gist(trace), trace.items)) in self._asked:
                    raise ItemError("duplicate", "another question has these facts and this answer")
                driver.ask(kind, trace, rng)
            except ItemError as error:
                failure = error.with_traceback(None)
            else:
                self._asked.add(gist)
                self._by_length[kind.hops(program)] += 1
                return True
        if failure:
            driver.give_up(f"{picture.image.id}-{kind.mode}-{number}", failure)
        return False

    def _is_wanted(self, program: Program, picture: Picture) -> bool:
        """Lengths that the settings ask for are given, even if they make a question long or easy."""
        is_amiss = is_long(program) or (picture.is_whole and may_be_remembered(program))
        return (self.wanted.has_own_hops or not is_amiss) and is_natural(self.graph, program)

    def _in_turn(self, kind: "ByDescription", drafts: Sequence[Program], rng: Random) -> Iterator[Program]:
        """Some of the drafts. A length's chance to come next does not depend on how many drafts are of it."""
        by_length: dict[int, list[Program]] = {}
        for program in drafts:
            if self._lengths.get(hops := kind.hops(program)):
                by_length.setdefault(hops, []).append(program)
        for _ in range(_TRIES):
            if lengths := [hops for hops, programs in by_length.items() if programs]:
                (hops,) = rng.choices(lengths, [self._urgency(hops) for hops in lengths])
                yield by_length[hops].pop(rng.randrange(len(by_length[hops])))

    def _urgency(self, hops: int) -> float:
        """Short drafts are the commonest and pass most often, so a length gains by having fallen behind its weight."""
        due = self._lengths[hops] / sum(self._lengths.values()) * (len(self._asked) + 1)
        return due * (due / (self._by_length[hops] + 1)) ** 3
