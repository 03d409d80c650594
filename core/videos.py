"""This module defines the records that the video stages hand to each other. They are never published."""

from msgspec import Struct

from hopweave.items import ThingRelation
from hopweave.records import Image, Split


class Cue(Struct, frozen=True, order=True):
    """A description, and the seconds between which it applies."""

    start: float
    end: float
    text: str


class Trait(Struct, frozen=True):
    """An attribute in canonical words, such as the pose "sitting"."""

    kind: str
    value: str


class CaptionEntity(Struct, kw_only=True):
    """Someone or something that a caption says is seen. It has the same `key` in every caption of its video."""

    key: str
    name: str
    type: str
    traits: list[Trait] = []


class CaptionGraph(Struct, kw_only=True):
    """The entities that one cue mentions, and the relations between their keys.

    One with a `doubt` is true of no single frame, but still tells who else is about.
    """

    cue: Cue
    sights: list[CaptionEntity]
    relations: list[ThingRelation] = []
    doubt: str | None = None

    @property
    def fact_count(self) -> int:
        return len(self.relations) + sum(len(sight.traits) for sight in self.sights)

    @property
    def usable(self) -> bool:
        return self.fact_count > 0 and not self.doubt


class Frame(Struct):
    """A stored still, with what its caption says of it."""

    image: Image
    caption: CaptionGraph


class Signature(Struct):
    """A video's fingerprint, whatever its name or codec. `looks` are perceptual hashes in hex, or "" if flat."""

    head: str
    duration: float
    looks: list[str]


class Clip(Struct, kw_only=True):
    """An ingested video. Its frames are in the order of time."""

    id: str
    split: Split
    pinned: bool
    signature: Signature
    frames: list[Frame]
