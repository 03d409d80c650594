"""This module knows pictured things: what they are, what can be confused, and what goes without saying."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.resources import files
from typing import Any

from hopweave.graphs.geometry import PLACES
from hopweave.graphs.words import singular, words


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files("hopweave.graphs").joinpath(name).read_text(encoding="utf-8"))


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """Joins two tables, and the tables and lists that both have under one key."""
    both = first | second
    for key in first.keys() & second.keys():
        both[key] = _joined(first[key], second[key]) if isinstance(first[key], dict) else first[key] + second[key]
    return both


_OFFERED = _load("lexicon.toml")
_DATA = _joined(_OFFERED, _load("lexicon_wider.toml"))

UNKNOWN_TYPE = "thing"
SURFACE = "surface"
TOP = "top"
"""The name of a shirt or a jacket of which only the colour is known."""
TEXT = "text"
"""The predicate of a fact whose value is what is written on a thing."""
TYPE_NOUNS: dict[str, str] = {name: entry["noun"] for name, entry in _DATA["types"].items() if "noun" in entry}
WORN_TYPES = frozenset(name for name, entry in _DATA["types"].items() if entry.get("worn"))
LARGE_TYPES = frozenset(name for name, entry in _DATA["types"].items() if entry.get("large"))
COMPANY: dict[str, str] = _DATA["company"]
VAGUE = frozenset(_DATA["vague"]["names"])
PORTABLE_TYPES = frozenset(("bag", "device", "equipment", "food", "object", "tableware", "utensil"))
SUPPORT_TYPES = frozenset(("appliance", "bag", "device", "equipment", "furniture", "object", "tableware", "vehicle"))
LEAST_AREA: dict[str, float] = _DATA["least_area"]
PARTS = frozenset(_DATA["parts"]["names"])
COUNTED_TYPES = frozenset(_DATA["countable"]["types"])
COUNTED_NAMES = frozenset(_DATA["countable"]["names"])
SIGNS = frozenset(_DATA["signs"]["names"])
MAX_TEXT_WORDS, MAX_TEXT_LENGTH = 3, 24
_GROUPS = frozenset(("people", "crowd", "couple", "audience", "family", "team"))
RELATIONS: dict[str, str] = {word: name for name, words in _DATA["relations"].items() for word in (name, *words)}
ATTRIBUTES: dict[str, tuple[str, str]] = {
    word: (kind, value)
    for kind, values in _DATA["attributes"].items()
    for value, words in values.items()
    for word in (value, *words)
}
"""Each attribute word's kind and canonical value."""

_LOOKALIKES = {frozenset(group) for group in _DATA["lookalikes"]["groups"]}


@dataclass(frozen=True, slots=True)
class Sense:
    """What a name means. `tier` is one of the lists that lexicon.toml describes."""

    lemma: str
    type: str
    tier: str
    confusable: frozenset[str]


def _read_senses(data: dict[str, Any]) -> dict[str, Sense]:
    meanings: dict[str, tuple[str, str]] = {}
    confusable: defaultdict[str, set[str]] = defaultdict(set)
    for type_name, entry in data["types"].items():
        for tier in ("other", "general", "common", "single"):
            for group in entry.get(tier, ()):
                names = group.split("|")
                for name in names:
                    meanings.setdefault(name, (type_name, tier))
                    confusable[name].update(names)
    return {name: Sense(name, *meaning, frozenset(confusable[name])) for name, meaning in meanings.items()}


_OFFERED_SENSES = _read_senses(_OFFERED)
# A name of lexicon.toml keeps its sense, but may be taken for the names that the wider lexicon adds.
_SENSES = {
    name: replace(basic, confusable=basic.confusable.union(wider.confusable - _OFFERED_SENSES.keys()))
    if (basic := _OFFERED_SENSES.get(name))
    else wider
    for name, wider in _read_senses(_DATA).items()
}
NAMES: dict[str, list[str]] = {
    type_name: sorted(one.lemma for one in _OFFERED_SENSES.values() if one.type == type_name and one.tier != "general")
    for type_name in _OFFERED["types"]
}
"""Each type's specific names, as a vision model is offered them."""
OFFERED_VALUES: dict[str, list[str]] = {kind: list(values) for kind, values in _OFFERED["attributes"].items()}
OFFERED_RELATIONS: list[str] = list(_OFFERED["relations"])
VALUES: dict[str, list[str]] = {kind: list(values) for kind, values in _DATA["attributes"].items()}
"""Each kind of attribute's canonical values."""


@lru_cache(maxsize=1 << 16)
def sense(name: str) -> Sense:
    """Looks up a name. A plural or a longer name ("parked cars") has its head noun's sense, in a lower tier."""
    return _look_up(name, _SENSES)


@lru_cache(maxsize=1 << 16)
def basic_sense(name: str) -> Sense:
    """Looks up a name in lexicon.toml alone, for a judgement that a stored dataset must still pass."""
    return _look_up(name, _OFFERED_SENSES)


def _look_up(name: str, senses: dict[str, Sense]) -> Sense:
    if name in senses:
        return senses[name]
    parts = name.split()
    for start in range(len(parts)):
        tail = " ".join(parts[start:])
        for lemma in tail, singular(tail):
            if known := senses.get(lemma):
                tier = "general" if known.tier == "general" else "other"
                return Sense(known.lemma, known.type, tier, known.confusable)
    return Sense(name, UNKNOWN_TYPE, "other", frozenset((name,)))


def individual(name: str) -> bool:
    """Whether the name is that of one thing, and not a plural or a group."""
    return sense(name).lemma == name and name not in _GROUPS


def confusable(a: Sense, b: Sense) -> bool:
    """Whether the name of one thing could be taken to mean the other."""
    return b.lemma in a.confusable or (a.type == b.type and "general" in (a.tier, b.tier))


def counts_as(name: str, noun: str) -> bool:
    """Whether someone who counts the things called `noun` might count one of this name: a pickup for a car, say."""
    a, b = sense(name), sense(noun)
    return confusable(a, b) or any({a.lemma, b.lemma} <= set(group) for group in _DATA["countable"]["alike"])


def worth_asking(name: str, kind: str, value: str) -> bool:
    """Whether it takes a look to know this attribute of a thing of this name."""
    if kind == TEXT:
        is_short = len(value.split()) <= MAX_TEXT_WORDS and 1 < len(value) <= MAX_TEXT_LENGTH
        return is_short and not set(words(value).split()) <= set(words(name).split())
    return kind in _DATA["types"].get(sense(name).type, {}).get("asks", ()) and not obvious(name, value)


def obvious(name: str, value: str) -> bool:
    """Whether the value goes without saying for a thing of this name, or is one that nobody could be sure of."""
    names = _DATA["obvious"].get(value, ())
    return "*" in names or sense(name).lemma in names


def is_typical(name: str, value: str) -> bool:
    """Whether most things of this name that have such an attribute at all have this value."""
    return sense(name).lemma in _DATA["typical"].get(value, ())


@lru_cache(maxsize=1 << 12)
def measurable_colours(name: str) -> frozenset[str]:
    """The colours that may be told from the pixels alone, for a thing of this name."""
    meaning = sense(name)
    if meaning.tier == "general" and name != TOP:
        return frozenset()
    groups = (group for group in _DATA["measurable"] if meaning.type in group["types"] or name in group["names"])
    return frozenset(colour for group in groups for colour in group["colours"])


def alike(a: str, b: str) -> bool:
    """Whether two answers are the same, or too close to tell apart in a photo."""
    return a == b or frozenset((a, b)) in _LOOKALIKES or sense(b).lemma in sense(a).confusable


@lru_cache(maxsize=1 << 12)
def aliases(kind: str, value: str) -> tuple[str, ...]:
    """Other right ways to give an answer."""
    if kind == "name":
        return tuple(name for group in _DATA["names"]["groups"] if value in group for name in group if name != value)
    if kind in PLACES:
        return (place_phrase(value), "centre", "center") if value == "middle" else (place_phrase(value),)
    return tuple(_DATA["attributes"].get(kind, {}).get(value, ()))


def accepted(kind: str, value: str) -> tuple[str, ...]:
    """The `aliases` of an answer, and the narrower or broader words that a marker should pass too."""
    return tuple(dict.fromkeys((*aliases(kind, value), *_DATA["accepted"].get(kind, {}).get(value, ()))))


def place_phrase(place: str) -> str:
    """A part of an image, with its preposition."""
    return f"{'in' if place == 'middle' else 'on' if place in PLACES['position'] else 'at'} the {place}"


def phrase(name: str) -> str:
    """The name as a singular noun phrase, without its article."""
    return str(_DATA["phrases"].get(name, name))


def is_plural(name: str) -> bool:
    """Tells whether a name's `phrase` takes a plural verb, as "men" and "blue jeans" do, unlike "pair of jeans"."""
    head = name.rpartition(" ")[2]
    return phrase(name) == name and (singular(head) != head or phrase(head).startswith("pair of "))
