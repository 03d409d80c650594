"""These settings say which questions a build asks, and which of them people review."""

from collections.abc import Mapping
from typing import Annotated, Self, get_args

from pydantic import Field, TypeAdapter, field_validator, model_validator

from hopweave.records import KindName, Mode, Split
from hopweave.sections import WORD, Integer, Section, Weight

MAX_HOPS = 5
EVEN_HOPS = dict.fromkeys(range(1, MAX_HOPS + 1), 1.0)
CORPUS_HOPS = {2: 0.25, 3: 0.35, 4: 0.35, 6: 0.05}
"""The lengths of open-domain questions, in which each look is a hop too."""
MODES: tuple[Mode, ...] = ("t2v", "v2t", "v2t2v", "intersection", "image_set")
"""The modes that an open domain asks in by default. Any other `Mode` is asked in only if `modes` names it."""

Splits = tuple[Split, ...]
"""The splits that share a target: all three if `count` is one number, and else one."""
_Count = Annotated[Integer, Field(ge=1)]
_CountBySplit = dict[Annotated[Split, WORD], Annotated[Integer, Field(ge=0)]]


def count_in(counts: Mapping[Split, int], splits: Splits) -> int:
    return sum(counts.get(split, 0) for split in splits)


class QuestionSettings(Section):
    """`[questions]`: how many questions, and how long."""

    hops: dict[Annotated[int, Field(ge=1, le=MAX_HOPS)], Weight] = EVEN_HOPS
    per_world: Integer = Field(default=50, ge=1)
    count: _Count | _CountBySplit | None = None
    max_per_fact: Integer = Field(default=8, ge=1)
    max_rounds: Integer = Field(default=50, ge=1)
    unanswerable: Annotated[Weight, Field(le=1)] = 0.0
    open_domain: bool = False
    modes: dict[Annotated[Mode, WORD], Weight] = Field(default_factory=dict)
    kinds: dict[Annotated[KindName, WORD], Weight] = Field(default_factory=dict)

    @property
    def has_own_hops(self) -> bool:
        """Whether `hops` differs from the even mix, which photos and corpora each replace with one that suits them."""
        return self.hops != EVEN_HOPS

    @property
    def max_hops(self) -> int:
        return max(hops for hops, weight in self.hops.items() if weight)

    @property
    def mode_weights(self) -> dict[Mode, float]:
        """The modes to ask in. Unless `modes` says otherwise, they are all five in the open domain, and else `t2v`."""
        weights = self.modes or dict.fromkeys(MODES if self.open_domain else MODES[:1], 1.0)
        return {mode: weights[mode] for mode in get_args(Mode) if weights.get(mode)}

    @property
    def targets(self) -> dict[Splits, int]:
        """The numbers of questions that `count` asks for. A split that its table leaves out is to have none."""
        if isinstance(self.count, dict):
            return {(split,): self.count.get(split, 0) for split in get_args(Split)}
        return {get_args(Split): self.count} if self.count else {}

    def room(self, reached: Mapping[Split, int]) -> dict[Splits, int]:
        """How many questions each target still takes, once each split has so many."""
        return {splits: max(0, count - count_in(reached, splits)) for splits, count in self.targets.items()}

    def full_splits(self, reached: Mapping[Split, int]) -> Splits:
        """The splits that take no more questions, once each has so many."""
        return tuple(split for splits, room in self.room(reached).items() if not room for split in splits)

    @field_validator("count", mode="before")
    @classmethod
    def _number_or_table(cls, count: object) -> object:
        """Each form is checked alone, since a union would report a fault once for each of them."""
        if isinstance(count, Mapping):
            by_split = TypeAdapter(_CountBySplit).validate_python(count)
            if not any(by_split.values()):
                raise ValueError("must give at least one split a count above 0, as in { train = 5000, test = 500 }")
            return by_split
        return None if count is None else TypeAdapter(_Count).validate_python(count)

    @model_validator(mode="after")
    def _some_hops(self) -> Self:
        if not any(self.hops.values()):
            raise ValueError("hops must give at least one hop count a weight above 0")
        if not self.mode_weights:
            raise ValueError("modes must give at least one mode a weight above 0")
        if self.kinds and not any(self.kinds.values()):
            raise ValueError("kinds must give at least one kind a weight above 0")
        return self

    @field_validator("hops")
    @classmethod
    def _in_order(cls, hops: dict[int, float]) -> dict[int, float]:
        """The cache key ignores the order in which they were written, so the stages must not see it."""
        return dict(sorted(hops.items()))


class ReviewSettings(Section):
    """`[review]`: which questions people are given, and how many must see each."""

    size: Integer = Field(default=100, ge=0)
    splits: tuple[Annotated[Split, WORD], ...] = ()
    reviewers: Integer = Field(default=1, ge=1)
