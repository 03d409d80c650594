"""This module invents names that are unique in a corpus, however large."""

from itertools import count
from random import Random

from hopweave.prompts.grammar.vocabulary import load, pools
from hopweave.records import Split

KINDS = ("person", "organisation", "place", "event", "work")
"""There are too few years for each to be one entity."""

WORDS = load("words", "hopweave.prompts.photo_corpus")
_PARTS = {name: pools(text.split()) for name, text in load("names").items()} | {
    "syllables": pools(WORDS["syllables"].split()),
    "endings": pools(WORDS["endings"].split()),
    "books": pools(WORDS["books"]),
}
_TRIES = 8
"""A word grows by a syllable after so many were taken."""


class Mint:
    """Each name has a coined word that no other has, so no name is part of another."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def name(self, kind: str, split: Split, rng: Random) -> str:
        """A new name for an entity of the kind."""

        def any_of(part: str) -> str:
            return str(rng.choice(_PARTS[part][split]))

        for tried in count():
            middle = "".join(any_of("syllables") for _ in range(1 + tried // _TRIES))
            word = any_of("town_starts") + middle + any_of("town_endings" if kind == "place" else "endings")
            if word not in self._taken:
                break
        self._taken.add(word)
        match kind:
            case "person":
                return f"{any_of('given')} {word}"
            case "organisation":
                return f"{word} {any_of(rng.choice(('firm_endings', 'society_endings')))}"
            case "event":
                return f"{word} {any_of('event_endings')}"
            case "work":
                return any_of("books").format(word)
        return word
