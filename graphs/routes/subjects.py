"""This module says which things a photo can be known by, and which things a photo can be trusted to lack."""

import tomllib
from collections.abc import Set
from functools import lru_cache
from importlib.resources import files

from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.view import View
from hopweave.graphs.words import singular
from hopweave.records import Node

MIN_AREA = 0.02
MIN_COMMON_AREA = 0.04
MIN_SETTING_AREA = 0.2

_DATA = tomllib.loads(files("hopweave.graphs.routes").joinpath("subjects.toml").read_text(encoding="utf-8"))
_SETTINGS = {name: (*one["names"], *one["company"]) for one in _DATA["settings"].values() for name in one["names"]}


def subjects_in(view: View) -> dict[str, Node]:
    """The things by which anyone would know a photo, by name. Of several with one name, it is the largest."""
    sized = [
        (area, thing)
        for thing in view.things
        if (least := _least_area(thing.name)) is not None
        and (area := view.area(thing)) >= least
        and (thing.name in _SETTINGS or view.is_plain(replace(thing, name=lexicon.sense(thing.name).lemma)))
    ]
    largest = {lexicon.sense(thing.name).lemma: thing for _, thing in sorted(sized, key=lambda pair: pair[0])}
    return {thing.name: thing for thing in largest.values()}


def contents_of(view: View) -> set[str]:
    """The names and types of a photo's things, with "any TYPE" for a name that could mean each of its type."""
    return {word for name in {thing.name for thing in view.things} for word in _words_for(name)}


def lacks(contents: Set[str], name: str, *, is_complete: bool) -> bool:
    """Whether a photo with these contents surely shows nothing of a name. An annotation's silence alone is no proof."""
    own, company = signs_of(name)
    return contents.isdisjoint(own) and (is_complete or contents.isdisjoint(company))


@lru_cache(maxsize=1 << 14)
def _least_area(name: str) -> float | None:
    """None for a name that is no subject. A plural counts as its singular does: bananas are as plain as a banana."""
    if name in _SETTINGS:
        return MIN_SETTING_AREA
    sense = lexicon.sense(lexicon.sense(name).lemma)
    if sense.type not in _DATA["company"] or sense.lemma != singular(name) or sense.tier == "general":
        return None
    if not sense.confusable.isdisjoint(_DATA["everywhere"]) and sense.lemma != "stop sign":
        return None
    if sense.type == "equipment":
        return 0
    is_distinct = sense.type == "animal" or (sense.tier == "single" and sense.type != "vehicle")
    return MIN_AREA if is_distinct else MIN_COMMON_AREA


@lru_cache(maxsize=1 << 14)
def _words_for(name: str) -> tuple[str, ...]:
    sense = lexicon.sense(name)
    return name, singular(name), sense.lemma, sense.type, *[f"any {sense.type}"] * (sense.tier == "general")


@lru_cache(maxsize=1 << 12)
def signs_of(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """What might be the thing itself, and what it is found with. A photo with neither `lacks` it."""
    if name in _SETTINGS:
        return frozenset(_SETTINGS[name]), frozenset()
    sense = lexicon.sense(lexicon.sense(name).lemma)
    if sense.type == "person":
        return sense.confusable | {"any person"}, frozenset(_DATA["of_people"])
    is_conspicuous = sense.type in _DATA["conspicuous"] and (sense.type != "vehicle" or sense.tier == "single")
    company = () if is_conspicuous else _DATA["company"].get(sense.type, (sense.type,))
    return sense.confusable | {f"any {sense.type}"}, frozenset(company)
