"""This module proves again, from the published entries, that each document about a thing points at one photo."""

from collections import defaultdict
from collections.abc import Iterator

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph, sentence_of
from hopweave.graphs.photos.pointers import LANDMARK, Album, Pointer, landmark_phrase
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.words import term, words


class PointerFaults:
    """A vague document spoils every photo that it fits, since a reader may take its facts for theirs."""

    def __init__(self, corpus: Graph) -> None:
        self._corpus = corpus
        self._faults: dict[str, str] = {}
        """By the id of a photo."""
        album = Album(picture.view for picture in corpus.pictures if not picture.is_whole)
        for pointer in _pointers(corpus):
            own, fitting = corpus.picture_of[pointer.thing.id].image, album.fitting(pointer)
            if fitting != {own.id}:
                sources = (
                    ", ".join(sorted(one.image.source for one in corpus.pictures if one.image.id in fitting)[:3])
                    or "none"
                )
                fault = f"the text on the {pointer.thing.name} in photo {own.source} fits these photos: {sources}"
                self._faults |= dict.fromkeys(fitting | {own.id}, fault)

    def check(self, trace: Trace) -> None:
        """Raises ItemError if the path touches a photo that the documents leave in doubt."""
        for link in trace.links:
            for node in (link.source, link.target):
                picture = self._corpus.picture_of.get(node.id)
                if picture and picture.image.id in self._faults:
                    raise ItemError("description not unique", self._faults[picture.image.id])


def _pointers(corpus: Graph) -> Iterator[Pointer]:
    """One for each thing in each passage that speaks of it. A landmark counts only if its span has its words."""
    for entry in corpus.entries:
        landmarks: defaultdict[tuple[str, int | None], list[str]] = defaultdict(list)
        for fact in (fact for fact in entry.facts if fact.seen_in == "text"):
            for id in filter(corpus.is_thing, (fact.subject, str(fact.object))):
                given, name = landmarks[id, fact.passage], str(fact.value)
                if fact.predicate == LANDMARK and term(landmark_phrase(name)) in words(sentence_of(fact, entry)):
                    given.append(name)
        yield from (Pointer(corpus.nodes[id], tuple(names)) for (id, _), names in landmarks.items())
