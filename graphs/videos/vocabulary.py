"""This module loads the words that captions are read with."""

import tomllib
from importlib.resources import files

from hopweave.graphs import lexicon
from hopweave.graphs.words import entries_in, singular
from hopweave.videos import Trait

_DATA = tomllib.loads(files("hopweave.graphs.videos").joinpath("words.toml").read_text(encoding="utf-8"))

SAME_AS = "same as"
"""Joins someone in a frame to the same one in the next, so its subject comes before its object."""
ANYONE = "individual"
CROWD = "group"
BEINGS = ("person", "animal")
RELATIONS = ("wearing", "holding", "riding", "sitting on", "playing")
ANYONES_ACTIVITIES = ("walking", "eating", "sleeping")
"""Always among the choices. Offered only "walking or typing", nobody would need to look at a dog."""


def _inverted(table: dict[str, str]) -> dict[str, str]:
    return {word: key for key, text in table.items() for word in entries_in(text)}


def _activities(table: dict[str, str]) -> dict[str, Trait]:
    return {word: Trait("activity", value) for word, value in _inverted(table).items()}


def listed(name: str) -> frozenset[str]:
    """One of the plain lists of words.toml."""
    return frozenset(entries_in(_DATA["lists"][name]))


PEOPLE = _inverted(_DATA["people"]) | _inverted(_DATA["groups"])
"""The name that a text uses, by the word that a caption does."""
THINGS = {
    name: type_name
    for type_name, names in lexicon.NAMES.items()
    for name in names
    if type_name not in ("person", "structure", "fixture") and lexicon.sense(name).tier != "other"
} | _inverted(_DATA["things"])
"""The type of each animal and thing, by its name."""
STATES = {
    word: Trait(kind, value) for kind in ("pose", "activity") for word, value in _inverted(_DATA["verbs"][kind]).items()
}
"""The pose or activity that each form of a verb tells."""
RELATION_VERBS = _inverted(_DATA["verbs"]["relation"])
PASTIMES = {verb: _activities(table) for verb, table in _DATA["pastimes"].items()}
"""For "playing" and "doing", the activity that each word of their object tells."""
HANDWORK = _activities(_DATA["handwork"])
"""The activity that each first word of a recipe's step tells."""
NARROWER = {activity: frozenset(entries_in(text)) for activity, text in _DATA["broader"].items()}
"""The activities that could as truly be called by each broader one."""
COLOURS = {word: value for word, (kind, value) in lexicon.ATTRIBUTES.items() if kind == "color"}
VALUES = {kind: list(_DATA["verbs"][kind]) for kind in ("pose", "activity")} | {
    "color": [colour for colour in lexicon.VALUES["color"] if colour != "multicoloured"]
}
MOVING = listed("moving")

_CONFUSABLE = [frozenset(group.split()) for group in _DATA["confusable"]["groups"]]


def confusable(a: str, b: str) -> bool:
    """Whether one of two names, both of people or both of things, could be taken to mean the other."""
    if a in PEOPLE and b in PEOPLE:
        return a == b or bool({a, b} & {ANYONE, CROWD}) or any({a, b} <= group for group in _CONFUSABLE)
    return singular(a) == singular(b) or lexicon.confusable(lexicon.basic_sense(a), lexicon.basic_sense(b))
