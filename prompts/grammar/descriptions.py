"""This module words a description: the noun phrase by which a passage or a question points at something pictured."""

from functools import lru_cache

from hopweave.graphs import lexicon
from hopweave.graphs.words import indefinite, listed, plural
from hopweave.records import Description, Sight

_ADJECTIVES = {"wood": "wooden"}
_ORDER = ("state", "shape", "color", "pattern", "material")
"""The order in which English puts adjectives."""
_NO_ADJECTIVES = ("size", "side", "position", "level", "pose", "activity")
_IN_FULL = {"bat": "baseball bat", "mouse": "computer mouse", "remote": "remote control"}
"""Names that mean something else to a reader who has not yet found the picture."""
_MASS_NOUNS = frozenset(("bread", "broccoli", "food", "fruit", "ice cream", "luggage", "snow", "soup", "toast"))


@lru_cache(maxsize=1 << 12)
def described(description: Description) -> str:
    """Words a description with its article, as in "the man in the red coat" or "the wooden bench in image 2"."""
    if holder := next((sight for sight in description.look if sight.inverse), None):
        where = f" in image {description.image}" if description.image else ""
        return f"the {noun_of(description.noun)} that the {noun_of(str(holder.name))}{where} is {holder.relation}"
    own = [sight for sight in description.look if sight.relation is None]
    values = {sight.attribute: sight.value for sight in own}
    noun = _with_adjectives(noun_of(description.noun), own)
    if size := values.get("size"):
        head, of, rest = noun.partition(" of ")
        noun = f"{size} of the two {plural(head)}{of}{rest}"
    parts = [f"the {noun}"]
    if shown := [something(sight) for sight in description.look if sight.relation == "shows"]:
        parts.append(f"showing {listed(shown)}")
    related = [sight for sight in description.look if sight.relation not in (None, "shows")]
    if worn := [_worn(sight) for sight in related if sight.relation == "wearing"]:
        parts.append(f"in {listed(worn)}")
    if place := values.get("side") or values.get("position") or values.get("level"):
        parts.append(lexicon.place_phrase(place))
    doings = [f"{sight.relation} {something(sight)}" for sight in related if sight.relation != "wearing"]
    states = [str(values[attribute]) for attribute in ("pose", "activity") if attribute in values]
    if states:
        pronoun = "who" if lexicon.sense(description.noun).type == "person" else "that"
        parts.append(f"{pronoun} is {listed(states + doings)}")
    elif doings:
        parts.append(listed(doings))
    if description.image is not None:
        parts.append(f"in image {description.image}")
    return " ".join(parts)


def noun_of(name_or_type: str) -> str:
    """Gives the noun for a name, or for a type. A type that has no plain noun is a "thing"."""
    if name_or_type in lexicon.TYPE_NOUNS:
        return lexicon.TYPE_NOUNS[name_or_type]
    only_a_type = name_or_type in lexicon.NAMES and lexicon.sense(name_or_type).type == lexicon.UNKNOWN_TYPE
    return "thing" if only_a_type else lexicon.phrase(name_or_type)


def _with_adjectives(noun: str, sights: list[Sight]) -> str:
    adjectives = sorted((s for s in sights if s.value and s.attribute not in _NO_ADJECTIVES), key=_rank)
    words = " ".join(_ADJECTIVES.get(str(sight.value), str(sight.value)) for sight in adjectives)
    if not words:
        return noun
    return noun.replace(" of ", f" of {words} ", 1) if noun.startswith("pair of ") else f"{words} {noun}"


def _rank(sight: Sight) -> int:
    return _ORDER.index(sight.attribute) if sight.attribute in _ORDER else -1


def something(sight: Sight) -> str:
    """Words the other thing of a relation: "an umbrella", "a red bus", "zebras" or "a dog lying down"."""
    if sight.name is None:
        return f"something {_ADJECTIVES.get(str(sight.value), sight.value)}"
    noun = _with_adjectives(_IN_FULL.get(sight.name) or noun_of(sight.name), [sight])
    if not (lexicon.is_plural(sight.name) or (sight.name in _MASS_NOUNS and " of " not in noun)):
        noun = indefinite(noun)
    return f"{noun} {sight.value}" if sight.attribute in ("pose", "activity") else noun


def _worn(sight: Sight) -> str:
    """Words a garment, as in "the red coat" or "the blue jeans"."""
    return "the " + _with_adjectives(noun_of(sight.name or "clothes").removeprefix("pair of "), [sight])
