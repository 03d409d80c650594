"""This module builds an article's entry: its passages, its picture, and its facts, each with its span."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hopweave.articles import ArticleImage
from hopweave.graphs.descriptions import DEPICTS
from hopweave.graphs.encyclopedia.depictions import Depiction
from hopweave.hashing import digest
from hopweave.records import Fact, Image, Node, Origin, Passage, Split, World

DOMAIN = "encyclopedia"


class FactGroup(NamedTuple):
    """A predicate with all its objects or values, which one sentence states."""

    predicate: str
    objects: Sequence[Node | str]
    sentence: str


class EntryBuilder:
    """Builds the world of one entry. Ids come from its subject and content, so are the same in any corpus."""

    def __init__(self, subject: Node, split: Split, licence: str | None = None) -> None:
        self._subject = subject
        self._split = split
        self._licence = licence
        self._images: list[Image] = []
        self._passages: dict[str, Passage] = {}
        self._nodes = {subject.id: subject}
        self._facts: dict[str, Fact] = {}

    def show(self, picture: ArticleImage, source: str, seen: Iterable[tuple[str, Depiction]]) -> None:
        image = Image(id=picture.id, path=picture.path, source=source, width=picture.width, height=picture.height)
        self._images = [replace(image, label=self._subject.name, licence=picture.licence)]
        self._nodes[self._subject.id] = replace(self._subject, image=1, box=(0, 0, picture.width, picture.height))
        for subject, sight in seen:
            fact = self._fact(DEPICTS, subject, sight.origin)
            self._facts[fact.id] = replace(fact, seen_in="image", negated=not sight.is_shown)

    def write(self, text: str) -> None:
        id = digest(self._subject.id, text)[:16]
        passage = Passage(id=id, text=text, after_image=len(self._images), origin="source", licence=self._licence)
        self._passages.setdefault(text, passage)

    def state(self, told: FactGroup, origin: Origin = "source") -> None:
        """Adds the facts, if a passage has their sentence. A fact that is stated twice keeps its first span."""
        for index, text in enumerate(self._passages):
            if (start := text.find(told.sentence)) >= 0:
                for object in told.objects:
                    fact = self._fact(told.predicate, object, origin)
                    span = start, start + len(told.sentence)
                    self._facts.setdefault(fact.id, replace(fact, passage=index, span=span))
                return

    def world(self) -> World:
        return World(
            id=self._subject.id,
            domain=DOMAIN,
            split=self._split,
            images=self._images,
            passages=list(self._passages.values()),
            nodes=list(self._nodes.values()),
            facts=list(self._facts.values()),
            style=self._subject.name,
        )

    def _fact(self, predicate: str, object: Node | str, origin: Origin) -> Fact:
        node, value = (
            (None, object) if isinstance(object, str) else (self._nodes.setdefault(object.id, object).id, None)
        )
        return Fact(
            id=digest(self._subject.id, predicate, node, value)[:16],
            subject=self._subject.id,
            predicate=predicate,
            object=node,
            value=value,
            seen_in="text",
            origin=origin,
        )
