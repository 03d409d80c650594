"""This module puts Wikidata's properties and values into words."""

import calendar
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

INSTANCE_OF, IMAGE, DEPICTS, MEDIA_LEGEND = "P31", "P18", "P180", "P2096"
PROPERTIES = {
    "P17": "country", "P19": "place of birth", "P20": "place of death", "P27": "country of citizenship",
    "P30": "continent", "P36": "capital", "P50": "author", "P84": "architect", "P88": "commissioned by",
    "P105": "taxon rank", "P106": "occupation", "P112": "founded by", "P127": "owned by", "P131": "located in",
    "P135": "movement", "P136": "genre", "P138": "named after", "P141": "conservation status",
    "P149": "architectural style", "P170": "creator", "P171": "parent taxon", "P183": "endemic to",
    "P186": "material", "P189": "location of discovery", "P195": "collection", "P225": "taxon name",
    "P276": "location", "P361": "part of", "P495": "country of origin", "P569": "date of birth",
    "P570": "date of death", "P571": "inception", "P577": "publication date", "P1066": "student of",
    "P1071": "location of creation", "P1435": "heritage designation", "P2048": "height", "P2049": "width",
    "P2348": "time period", "P2596": "culture",
}  # fmt: skip
"""Those that are read even if the source does not hold the property's own entity."""

_UNITS = {
    "1": "", "Q199": "", "Q11573": "m", "Q174728": "cm", "Q174789": "mm", "Q828224": "km", "Q218593": "in",
    "Q3710": "ft", "Q11570": "kg", "Q41803": "g", "Q25343": "m²", "Q712226": "km²", "Q35852": "ha", "Q11229": "%",
}  # fmt: skip
_ENDED = ("P582", "P1534", "P3416", "P8554", "P12506")
"""End time, end cause, end period, and the earliest and the latest end date."""
_IN_DOUBT = frozenset(
    {"P1310", "P5102", "P1773", "P1774", "P1775", "P1776", "P1777", "P1778", "P1779", "P1780", "P1877"}
)
"""Disputed by, nature of statement, and "attributed to", "workshop of" and their like."""
_CIRCUMSTANCES, _CIRCA, _POINT_IN_TIME, _APPLIES_TO_PART = "P1480", "Q5727902", "P585", "P518"
_BOUNDS = ("P1319", "P1326")
"""The earliest and the latest date, between which the stated one is a guess."""
_TIME = re.compile(r"([+-])0*(\d+)-(0\d|1[0-2])-(\d\d)T")
_DECADE, _YEAR, _MONTH = 8, 9, 10


def best(statements: list[Any]) -> list[Any]:
    """Returns the statements that hold now and have a value: the preferred ones if any, and none deprecated."""
    ranked = [each for each in statements if each.get("rank") == "preferred"] or [
        each for each in statements if each.get("rank") != "deprecated"
    ]
    current = [each for each in ranked if "datavalue" in each["mainsnak"] and not _has_ended(each)]
    # A quantity that was measured several times, as a population is, has only its latest value now.
    latest = max(map(_measured_at, current), default="")
    return [each for each in current if _measured_at(each) == latest]


def is_in_doubt(statement: Any) -> bool:
    """Says whether a qualifier says "possibly", "attributed to" or the like, or that a quantity is of a part only."""
    qualifiers = _qualifiers(statement)
    return (
        not _IN_DOUBT.isdisjoint(qualifiers)
        or any("datavalue" not in snak or item_of(snak) != _CIRCA for snak in qualifiers.get(_CIRCUMSTANCES, ()))
        or (_APPLIES_TO_PART in qualifiers and statement["mainsnak"]["datavalue"]["type"] == "quantity")
    )


def item_of(snak: Any) -> str | None:
    if snak["datavalue"]["type"] != "wikibase-entityid":
        return None
    value = snak["datavalue"]["value"]
    return str(value.get("id") or f"Q{value['numeric-id']}")


def in_words(statement: Any, labels: Mapping[str, str]) -> str | None:
    """Words a value. It returns None if the source lacks a label for it, or no question can use its kind."""
    snak = statement["mainsnak"]
    words = _value(snak, labels)
    is_rough = any(property in _qualifiers(statement) for property in (_CIRCUMSTANCES, *_BOUNDS))
    return f"c. {words}" if words and is_rough and snak["datavalue"]["type"] in ("time", "quantity") else words


def _qualifiers(statement: Any) -> Any:
    return statement.get("qualifiers") or {}


def _has_ended(statement: Any) -> bool:
    """An end time of "no value" says that it has not ended."""
    ends = (snaks for property, snaks in _qualifiers(statement).items() if property in _ENDED)
    return any([snak.get("snaktype") for snak in snaks] != ["novalue"] for snaks in ends)


def _measured_at(statement: Any) -> str:
    if statement["mainsnak"]["datavalue"]["type"] != "quantity":
        return ""
    times = _qualifiers(statement).get(_POINT_IN_TIME, ())
    return max((str(snak["datavalue"]["value"]["time"]) for snak in times if "datavalue" in snak), default="")


def _value(snak: Any, labels: Mapping[str, str]) -> str | None:
    kind, value = snak["datavalue"]["type"], snak["datavalue"]["value"]
    if item := item_of(snak):
        return labels.get(item)
    if kind == "quantity":
        unit = value["unit"].rpartition("/")[2]
        name = _UNITS.get(unit, labels.get(unit))
        return None if name is None else f"{_amount(value)} {name}".strip()
    if kind == "time":
        return _date(value["time"], value["precision"])
    if kind == "monolingualtext":
        return str(value["text"])
    return value if isinstance(value, str) else None


def _amount(quantity: Any) -> str:
    """Words an amount with its margin, as in 88±2, or as a range if the margins differ."""
    amount, low, high = (
        Decimal(quantity.get(key) or quantity["amount"]) for key in ("amount", "lowerBound", "upperBound")
    )
    if amount - low != high - amount:
        return f"{low:f} to {high:f}"
    return f"{amount:f}" + (f"±{high - amount:f}" if high != amount else "")


def _date(time: str, precision: int) -> str | None:
    """Words a date no more exactly than it is known."""
    if not (parts := _TIME.match(time)) or precision < _DECADE:
        return None
    sign, year, month, day = parts.groups()
    words = [f"{year[:-1]}0s" if precision == _DECADE else year, "BC" if sign == "-" else ""]
    if precision > _YEAR:
        words = [day.lstrip("0") if precision > _MONTH else "", calendar.month_name[int(month)], *words]
    return " ".join(filter(None, words))
