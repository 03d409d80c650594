"""This module renders the templates for numbers, measures and dates. A use that is not understood gives None."""

import calendar
import re

from hopweave.sources.encyclopedia.calls import TemplateCall
from hopweave.sources.encyclopedia.marks import ITEM, fraction, raised

_NUMBER = re.compile(r"[-+\u2212]?\.?\d")
_DASHES = ("-", "\u2013")
_JOINTS = (*_DASHES, "to", "and", "or", "by", "x", "\u00d7", "+/-", "±", ",")
_MULTIPLES = {"3": "thousand", "6": "million", "9": "billion", "12": "trillion"}
_UNITS = {
    "C": "°C", "F": "°F", "C-change": "°C", "F-change": "°F", "sqm": "m²", "sqkm": "km²", "sqmi": "sq mi",
    "sqft": "sq ft", "sqin": "sq in", "cuft": "cu ft", "cuin": "cu in", "cuyd": "cu yd", "LT": "long tons",
    "ST": "short tons", "PD/sqkm": "per km²", "PD/km2": "per km²", "PD/sqmi": "per sq mi",
}  # fmt: skip
_MONTHS = {
    key: name
    for number, name in enumerate(calendar.month_name[1:], 1)
    for key in (str(number), name.lower(), name.lower()[:3])
}


def power_of_ten(exponent: str) -> str:
    return f"\u00d710{raised(exponent)}"


def vulgar_fraction(call: TemplateCall) -> str | None:
    match call.unnamed:
        case [denominator]:
            return fraction("", "1", denominator)
        case [numerator, denominator]:
            return fraction("", numerator, denominator)
        case [whole, numerator, denominator]:
            return fraction(whole, numerator, denominator)
    return None


def grouped(call: TemplateCall) -> str:
    """Returns what `formatnum` shows."""
    if call[2] in ("R", "NOSEP"):
        return call[1].replace(",", "")
    number = re.fullmatch(r"([-\u2212]?)([1-9]\d{3,30})(\.\d+)?", call[1])
    return f"{number[1]}{int(number[2]):,}{number[3] or ''}" if number else call[1]


def value(call: TemplateCall) -> str | None:
    """Renders `val`: a number or a range with its power of ten and its unit, but without its uncertainty."""
    number = _joined(call.unnamed) if call[2] in _JOINTS else _number(call[1])
    if exponent := call["e"]:
        number = number + power_of_ten(exponent) if number else f"10{raised(exponent)}"
    unit, per = _unit(call.first("u", "ul")), _unit(call.first("up", "upl"))
    unit = f"{'' if unit in ('', '%', '°') else ' '}{unit}{f'/{per}' if per else ''}"
    return f"{call['p']}{number}{call['end']}{unit}{call['s']}" if number else None


def measure(call: TemplateCall) -> str | None:
    """Returns what `convert` shows before its conversion. Each number has a unit or a word such as "to" after it."""
    words = [word.removesuffix("(-)") for word in call.unnamed]
    end = 2
    while end + 1 < len(words) and _NUMBER.match(words[end]) and not re.match(r"-\D", words[end + 1]):
        end += 2
    # With these options the page shows a bare number or a bare unit, and its author has written the other beside it.
    if len(words) < end or not _NUMBER.match(words[0]) or re.search("number|unit|^pre", call["disp"] or call["adj"]):
        return None
    if call["abbr"] == "values" or words[end - 1] in ("", *_JOINTS):
        return None
    return _joined(words[:end]) + (words[-1] if call["adj"] == "mid" and words[-1].startswith("-") else "")


def height(call: TemplateCall) -> str | None:
    units = ("m", "cm", "ft", "in", "kg", "st", "lb")
    return " ".join(f"{call[unit]} {unit}" for unit in units if call[unit]) or None


def date(call: TemplateCall) -> str | None:
    """Returns the first date of a template such as `death date and age`. An age depends on the day of reading."""
    if "-" in call.name:
        return (call[1] if "age" in call.name else call.first(2, 1)) or None
    if "year" in call.name:
        return _date(call[1], "", "")
    year, month, day = call.first(1, "year"), call.first(2, "month"), call.first(3, "day")
    if year.isdecimal() or re.fullmatch(r"-\d+", year):
        return _date(year, month, day) if call.name != "date" else year
    iso = re.fullmatch(r"(\d{4})-(\d\d)(?:-(\d\d))?", year)
    return _date(*iso.groups("")) if iso else year if year and (call.name == "date" or not month) else None


def film_dates(call: TemplateCall) -> str | None:
    """Each date is followed by the place of that release."""
    dates = []
    for at in range(1, call.count + 1, 4):
        if call[at]:
            if not (day := _date(call[at], call[at + 1], call[at + 2])):
                return None
            dates.append(f"{day} ({call[at + 3]})" if call[at + 3] else day)
    return ITEM.join(dates) or None


def as_of(call: TemplateCall) -> str | None:
    if call["alt"] or not (day := _date(call[1], call[2], call[3])):
        return call["alt"] or None
    opening = "" if call["bare"] else "Since" if call["since"] else "As of"
    return " ".join(filter(None, [opening.lower() if call["lc"] else opening, call["pre"], day])) + call["post"]


def circa(call: TemplateCall) -> str:
    return " \u2013 ".join(f"c. {year}" for year in call.unnamed) or "c."


def _date(year: str, month: str, day: str) -> str | None:
    month, day = month.lstrip("0").lower(), day.lstrip("0")
    if not re.fullmatch(r"-?\d+", year) or (month and month not in _MONTHS) or (day and not (month and day.isdigit())):
        return None
    return " ".join(filter(None, [day, _MONTHS.get(month), year.lstrip("-0"), "BC" * year.startswith("-")]))


def _joined(words: list[str]) -> str:
    """Numbers, each with a unit or a joining word after it."""
    shown = (_unit(word) if index % 2 else _number(word) for index, word in enumerate(words))
    return re.sub(" [-\u2013] ", "\u2013", " ".join(shown)).replace(" , ", ", ")


def _number(written: str) -> str:
    if scientific := re.fullmatch(r"([-+\u2212]?[\d.,]+)[eE]\+?([-\u2212]?\d+)", written):
        return scientific[1] + power_of_ten(scientific[2])
    mixed = re.fullmatch(r"(?:([-\u2212]?\d+)[-+])?(\d+)//?(\d+)", written)
    return fraction(*mixed.groups("")) if mixed else written


def _unit(code: str) -> str:
    if (multiple := re.fullmatch(r"e(\d+)(\D.*)", code)) and multiple[1] in _MULTIPLES:
        return f"{_MULTIPLES[multiple[1]]} {_unit(multiple[2])}"
    return _UNITS.get(code) or re.sub(r"(?<=[a-z])-?[23]\b", lambda power: raised(power[0]), code)
