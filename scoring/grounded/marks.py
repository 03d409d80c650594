"""This module defines the spans that are marked in a sentence, each from the word `start` up to `end`.

Marks are many and form no cycles, so the garbage collector is spared them.
"""

from msgspec import Struct

from hopweave.records import Node
from hopweave.scoring.grounded.index import Meaning
from hopweave.scoring.grounded.words import Phrase

_MOST_MARKS = 80


class Mention(Struct, gc=False):
    """A name, or a pronoun or noun that `points` back at a node of some type."""

    start: int
    end: int
    meaning: Meaning | None = None
    points: str = ""
    owner: bool = False
    nodes: tuple[Node, ...] = ()
    used: bool = False


class RelationCue(Struct, gc=False):
    """Words that name a relation."""

    start: int
    end: int
    predicates: frozenset[str]
    negated: bool
    weak: bool = False
    backwards: bool = False


class ValueMention(Struct, gc=False):
    """What is said of a thing (`attributes`), or what a cell is said to show (`words`)."""

    start: int
    end: int
    negated: bool
    attributes: tuple[tuple[str, str], ...] = ()
    words: Phrase = ()
    columns: tuple[str, ...] = ()
    weak: bool = False
    """Whether the words may be doing other work, so that they can confirm a fact but make no false claim."""


class Sentence(Struct, gc=False):
    """A span of a step's `words`. `gaps[i]` is the punctuation before `words[i]`."""

    step: int
    words: list[str]
    gaps: list[str]
    start: int
    end: int = 0
    mentions: list[Mention] = []
    cues: list[RelationCue] = []
    values: list[ValueMention] = []
    images: list[tuple[int, int]] = []
    """Where each image is cited, and its number."""
    pointers: list[int] = []
    """Where a number says which image, table or step is meant."""
    columns: tuple[str, ...] = ()
    rest: dict[str, int] = {}
    """The words that are part of no name, and where each is."""
    negated: bool = False
    denies: bool = False
    doubted: bool = False

    @property
    def is_list(self) -> bool:
        """Whether it has too many marks to state anything. Reading one would take time out of all proportion."""
        return len(self.mentions) + len(self.values) + len(self.cues) + len(self.images) > _MOST_MARKS
