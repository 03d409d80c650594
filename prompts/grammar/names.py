"""This module invents names, and refers to nodes in running text."""

from random import Random

from hopweave.graphs import lexicon
from hopweave.prompts.grammar.descriptions import described
from hopweave.prompts.grammar.vocabulary import load, pools
from hopweave.records import Fact, Node, Split

_LISTS: dict[str, list[str]] = {name: text.split() for name, text in load("names").items()}
_PARTS = {name: pools(words) for name, words in _LISTS.items()}
_SOCIETIES = frozenset(_LISTS["society_endings"])

ENTITY_NOUNS = {
    "person": "person",
    "organisation": "organisation",
    "place": "town",
    "event": "event",
    "work": "book",
    "year": "year",
}


class Namer:
    """Gives out the names of one world. No two share their distinctive part, so none can be mistaken for another."""

    def __init__(self, split: Split, rng: Random) -> None:
        self._split = split
        self._rng = rng
        self._taken: set[str] = set()

    def name(self, type_name: str) -> str:
        """A new name for a person, an organisation or a place."""
        choice = self._rng.choice
        match type_name:
            case "person":
                return f"{self._fresh('given')} {self._fresh('family')}"
            case "organisation":
                return f"{self._fresh('firms')} {choice(_LISTS[choice(('firm_endings', 'society_endings'))])}"
        return self._fresh("town_starts") + choice(_LISTS["town_endings"])

    def _fresh(self, part: str) -> str:
        options = _PARTS[part][self._split]
        word = self._rng.choice(options)
        if word in self._taken:
            word = self._rng.choice([option for option in options if option not in self._taken])
        self._taken.add(word)
        return word


def mention(node: Node) -> str:
    """How a sentence refers to a node."""
    if node.type == "photo" and node.image is not None:
        return f"image {node.image}"
    if node.image is not None:
        return f"the {lexicon.phrase(node.name)} in image {node.image}"
    if node.type == "work":
        return f"“{node.name}”"
    if node.type == "event" or (node.type == "organisation" and node.name.rpartition(" ")[2] in _SOCIETIES):
        return f"the {node.name}"
    return node.name


def object_of(fact: Fact, node: Node) -> str:
    """How a sentence that states a fact refers to its object, which is `node`."""
    return described(fact.description) if fact.description else mention(node)


def introduction(entity: Node) -> str:
    """How a text first refers to an entity: with its type, where the name doesn't show it."""
    title = {"place": "the town of ", "work": "the book "}
    return title.get(entity.type, "") + mention(entity)


def capitalised(text: str) -> str:
    """The text as the start of a sentence."""
    return text[:1].upper() + text[1:]
