"""This module reads an article's fields as statements about its subject, or about an entity that they name."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from hopweave.articles import Article, FieldValue
from hopweave.graphs.encyclopedia.names import bare, key, tidy

_DATA = tomllib.loads(files(__package__).joinpath("fields.toml").read_text(encoding="utf-8"))
RELATIONS: dict[str, dict[str, Any]] = _DATA["relations"]
ASKED_RELATIONS = {field: relation for field, relation in RELATIONS.items() if relation.get("asked", True)}
"""A model looks for these in prose. Its request lists them, so after a change every article is paid for again."""
_FIELDS: dict[str, str] = {
    **{field: name for name, relation in RELATIONS.items() for field in (name, *relation.get("fields", ()))},
    **{field: name for name, fields in _DATA["attributes"].items() for field in (name, *fields)},
}
_REALMS: dict[str, str] = {type: realm for realm, types in _DATA["realms"].items() for type in types}
_UNSTATED, _BLANK = frozenset(_DATA["unstated"]), frozenset(_DATA["blank"])
_MAX_WORDS = 12
"""A longer value is prose, and names no one thing."""
_NOUN = re.compile(r"(?:[a-z]+ )?(?!(?:aka|as|at|by|for|in|of|on|to|people)$)[a-z]+(?<!ed)(?<!ing)(?<![^su]s)")
"""A field that can stand in "Which <field> ...?", as "kiln" can and "known for", "starring" and "products" cannot."""
_EXACT_YEAR = re.compile(r"\d{4}")
_GIFT = re.compile(r"(?:Gift|Bequest) of ([^,;]+), \d{4}")
_PLACE = r"([A-ZÀ-Ý][^\d,;?().]*?)?"
_YEAR = r" ?(?:(\d{4})|ca\. \d{4}|\d{4}/\d+) ?"
_LIFE = re.compile(rf"[A-Z]\w+, {_PLACE}{_YEAR}[\u2013-]{_YEAR}{_PLACE}")
"""A museum's line for an artist, such as "French, Bordeaux 1822-1899 Thomery". What it doubts is not read."""


class FieldEntity(NamedTuple):
    """An entity as a field names it. `target` is the title of the article that the field links to."""

    name: str
    type: str
    target: str | None = None


class FieldStatement(NamedTuple):
    """What one field states. Its object is a `FieldEntity` for a relation, and a value for an attribute."""

    field: str
    object: FieldEntity | str
    about: FieldEntity | None = None
    """The subject, if it is not the article's own: "artist nationality" is about the artist."""


def statements(article: Article) -> list[FieldStatement]:
    """Reads an article's fields as statements, each once and in the order of the fields."""
    claims = [part for claim in article.claims for part in _parts(claim)]
    own = [found for claim in claims if not _owner(claim.field) and (found := _read(claim))]
    return list(dict.fromkeys([*own, *_about_others(claims, own)]))


def predicate(field: str, kind: str) -> str:
    """How a relation is said of a subject of this kind."""
    if field not in RELATIONS:
        return f"has the {field}"
    return str(RELATIONS[field].get("of", {}).get(kind, RELATIONS[field]["predicate"]))


def mention(field: str, name: str, target: str | None = None) -> FieldEntity:
    type = RELATIONS[field]["type"] if field in RELATIONS else field
    return FieldEntity(bare(name) if realm(type) == "person" else name, type, target)


def realm(type: str) -> str:
    return _REALMS.get(type, type)


def kind_of(article: Article, stated: list[FieldStatement]) -> str | None:
    """A common noun for the article's subject, if its source, its fields or its categories tell."""
    own = [one for one in stated if one.about is None]
    clues = [f"{one.field} {key(one.object.name)}" for one in own if isinstance(one.object, FieldEntity)]
    clues += [word for category in article.categories for word in key(category).split()[-1:]]
    clues += [one.field for one in own]
    return article.kind or next((_DATA["kinds"][clue] for clue in clues if clue in _DATA["kinds"]), None)


def _parts(claim: FieldValue) -> list[FieldValue]:
    """Splits a museum's credit line or artist biography into the separate facts that it packs."""
    if claim.field == "credit line":
        gift = _GIFT.fullmatch(claim.value)
        return [FieldValue(field="donor", value=gift[1])] if gift else []
    if claim.field == "artist biography":
        life = _LIFE.fullmatch(claim.value)
        fields = (
            zip(("birth place", "birth year", "death year", "death place"), life.groups(), strict=True) if life else ()
        )
        return [FieldValue(field=f"artist {field}", value=value) for field, value in fields if value]
    return [claim]


def _read(claim: FieldValue, field: str | None = None) -> FieldStatement | None:
    field, value = field or claim.field, tidy(claim.value)
    if not value or key(value) in _BLANK or "://" in value or len(value.split()) > _MAX_WORDS:
        return None
    # A numbered field, such as "leader name2", means nothing without its neighbours.
    if field not in _FIELDS and (not _UNSTATED.isdisjoint(field.split()) or any(map(str.isdigit, field))):
        return None
    field = _FIELDS.get(field, field)
    if field == "date" and _EXACT_YEAR.fullmatch(value):
        field = "creation year"
    is_figure = not claim.target and any(map(str.isdigit, value))
    if field in _DATA["attributes"] or (field not in RELATIONS and (is_figure or not _NOUN.fullmatch(field))):
        return FieldStatement(field, value)
    return FieldStatement(field, mention(field, value, claim.target))


def _about_others(claims: list[FieldValue], own: list[FieldStatement]) -> Iterator[FieldStatement]:
    for claim in claims:
        if owner := _owner(claim.field):
            named = [one.object for one in own if one.field == owner[0] and isinstance(one.object, FieldEntity)]
            # With two artists, there is no telling whose nationality it is.
            if len(named) == 1 and (found := _read(claim, owner[1])):
                yield found._replace(about=named[0])


@lru_cache(maxsize=1 << 12)
def _owner(field: str) -> tuple[str, str] | None:
    """Splits a field such as "artist birth year" in two."""
    first, _, rest = field.partition(" ")
    is_compound = field not in _FIELDS and _FIELDS.get(first) in RELATIONS and rest in _FIELDS
    return (_FIELDS[first], rest) if is_compound else None
