"""This module says what a sampler is given, and where it sends its drafts."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, ClassVar, Generic, Protocol, TypeVar

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import Trace
from hopweave.records import Node, Operation
from hopweave.settings import QuestionSettings

if TYPE_CHECKING:
    from hopweave.graphs.kinds.base import Kind

Drawn = TypeVar("Drawn", bound="Kind")


class Driver(Protocol):
    """What proves, words and keeps the drafts of every sampler."""

    def ask(self, kind: "Kind", trace: Trace, rng: Random, most: float = 1) -> None:
        """Makes a question of a draft whose guess rate is at most `most`, or raises ItemError. `rng` words it."""

    def check_room(self, trace: Trace) -> None:
        """Raises ItemError if earlier rounds have used up one of a draft's visual facts. `ask` does so too."""

    def give_up(self, id: str, error: ItemError) -> None:
        """Notes that no draft for some question passed."""


@dataclass
class Sampler(ABC, Generic[Drawn]):
    """Chooses up to `quota` questions for each world or entry of a graph. The heaviest of all `kinds` weighs 1."""

    retries: ClassVar[bool] = False
    """Whether it has another draft for one that cannot be worded, or fails a check of its evidence or its wording.

    If so, the driver does all that at once. If not, it words the drafts at the end, and the filter checks them.
    """

    graph: Graph
    kinds: Mapping[Drawn, float]
    quota: int
    wanted: QuestionSettings
    seed: int
    round: int

    @abstractmethod
    def sample(self, driver: Driver) -> None:
        """Sends drafts to the driver until it has taken enough, or there are no more."""

    @classmethod
    def ways_in(cls, graph: Graph) -> Iterable[tuple[tuple[Operation, ...], Node]]:
        """Other ways to an entity than its name, each with the entity. Unanswerable questions may begin so."""
        return ()
