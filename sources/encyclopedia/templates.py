"""This module renders common templates and parser functions. `templates.toml` lists those that need no code."""

import re
import tomllib
from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files

from hopweave.sources.encyclopedia import quantities
from hopweave.sources.encyclopedia.calls import TemplateCall
from hopweave.sources.encyclopedia.marks import ITEM, LOST, PRONUNCIATION, lowered, mark_link, raised, unmarked
from hopweave.sources.encyclopedia.text import title_of

_DATA = tomllib.loads(files(__package__).joinpath("templates.toml").read_text(encoding="utf-8"))
_SILENT = re.compile("|".join(_DATA["silent"]))
_CURRENCIES: dict[str, str] = {name: sign for sign, names in _DATA["currencies"].items() for name in names.split()}
COUNTRIES = {
    code: name for name, codes in re.findall(r"(\w[^:;]*):([^;]+)", _DATA["countries"]) for code in codes.split()
}
"""By the names of their flag templates, such as NOR, in which case matters."""
_Rule = Callable[[TemplateCall], str | None]


def is_silent(name: str) -> bool:
    """Says whether it shows nothing, or nothing that belongs to the sentence or the value in which it stands."""
    return _SILENT.fullmatch(name) is not None


def shown(call: TemplateCall) -> str | None:
    """Returns a template's marked text, or None if the template or this use of it is not understood."""
    if call.name in _DATA["fixed"]:
        return str(_DATA["fixed"][call.name])
    if call.name in _CURRENCIES:
        return _CURRENCIES[call.name] + call[1]
    rule = _rule_for(call.name)
    return rule(call) if rule else None


def _link(target: str, anchor: str = "") -> str | None:
    return mark_link(title_of(unmarked(target)), anchor or target) if target and LOST not in target else None


def _list(call: TemplateCall) -> str:
    return f"\n{ITEM.join(call.unnamed)}\n"


def _money(call: TemplateCall) -> str | None:
    sign = _CURRENCIES.get(call.first(2, "code").lower() or "usd")
    return sign + amount if sign and (amount := call.first(1, "amount")) else None


def _country(call: TemplateCall) -> str | None:
    name = COUNTRIES.get(call[1], call[1])
    return _link(name, call["name"] or (name if call.name == "flagcountry" else call[1]))


def _ship(call: TemplateCall) -> str | None:
    prefix, name, number = call[1], call[2], call[3]
    if call.name != "ship":
        prefix, name, number = call.name.upper(), call[1], call[2]
    title = f"{prefix} {name}".strip()
    return _link(f"{title} ({number})" if number else title, title)


def _coloured(call: TemplateCall) -> str | None:
    if call.name == "white":
        colour, background, text = "white", "", call[1]
    else:
        colour, background = call.first(1, "fg"), call[2] if call.count > 2 else call["bg"]
        text = call.first("text", 3, 2)
    style = {"color": colour.lower(), "background-color": background.lower() or "none"}
    appearance = call.appearance.inside("span", {}, style)
    return text if appearance and appearance.shows_text else ""


def _chemical(call: TemplateCall) -> str | None:
    """Symbols alternate with their counts and charges."""
    parts = (
        raised(part) if part.endswith(("+", "-", "\u2212")) else lowered(part) if part.isdecimal() else part
        for part in call.unnamed
    )
    return "".join(parts) or None


def _author_and_year(call: TemplateCall) -> str | None:
    *authors, year = call.unnamed or [""]
    return f"{' & '.join(authors)} ({year})" if authors else None


_RULES: dict[str, _Rule] = {
    "|".join(_DATA["wrappers"]): lambda call: call[1] if call.count else call["text"] or None,
    r"(block|c)?quote|quotation": lambda call: f"\n{text}\n" if (text := call.first(1, "text", "quote")) else None,
    r"lang|langx|native name|script|sort|rtl-lang|wikt-lang|audio": lambda call: call.first(2, "text") or None,
    r"lang-(?!zh$).+|script/.+": lambda call: call.first(1, "text") or None,
    r"transl(it(eration)?)?|tlit|resize|font ?size|longitem": lambda call: call[call.count] or None,
    r"nihongo[24]?": lambda call: call.first(1, 3, 2) or None,
    r"zh|zh-cn|lang-zh|korean": lambda call: call.first("c", "s", "t", "hangul", "p", 1) or None,
    r"linktext|sic|not a typo|as written|proper name": lambda call: "".join(call.unnamed).removesuffix("?"),
    "|".join(_DATA["lists"]): _list,
    r"ipa.*|respell|pronunciation|pronounced?": lambda _: PRONUNCIATION,
    r"w|wikipedia|pslink": lambda call: _link(call[1], call[2]),
    r"ill|illm|interlanguage link( multi)?": lambda call: _link(call[1], call["lt"]),
    r"sortname": lambda call: _link(call[3] or f"{call[1]} {call[2]}", f"{call[1]} {call[2]}"),
    r"flag|flagu|flagcountry|flag country": _country,
    r"ship|hms|hmas|hmcs|uss|sms|rms|ss|mv": _ship,
    r"url": lambda call: call.first(2, 1) or None,
    r"née|nee|né": lambda call: f"{call.name.replace('nee', 'née')} {call[1]}".strip(),
    r"isbn|issn|oclc": lambda call: f"{call.name.upper()} {call[1]}",
    r"nyse|nasdaq|lse|tsx|asx|fwb|tyo": lambda call: f"{call.name.upper()}: {call[1]}",
    r"based on": lambda call: f"{call[1]} by {' and '.join(call.unnamed[1:])}" if call[2] else call[1] or None,
    r"gloss": lambda call: f"\u2018{call[1]}\u2019",
    r"lit\.?|literal translation": lambda call: f"lit. \u2018{call[1]}\u2019",
    r"old ?style ?date": lambda call: f"{call[1]} [O.S. {call[3]}] {call[2]}" if call.count == 3 else None,
    r"chem": _chemical,
    r"harvtxt": _author_and_year,
    r"colou?r|font ?colou?r|white": _coloured,
    r"coord": lambda call: "" if call["display"] in ("title", "t") else None,
    r"sup": lambda call: raised(call[1]),
    r"sub": lambda call: lowered(call[1]),
    r"e|x10\^": lambda call: quantities.power_of_ten(call[1]) if call[1] else None,
    r"10\^": lambda call: f"10{raised(call[1])}" if call[1] else None,
    r"s?frac|fraction": quantities.vulgar_fraction,
    r"formatnum:|nts": quantities.grouped,
    r"gaps": lambda call: None if call["e"] or call["u"] else "".join(call.unnamed),
    r"val": quantities.value,
    r"convert|cvt": quantities.measure,
    r"height|weight": quantities.height,
    r"currency": _money,
    r"(birth|death|start|end)[ -](date|year)( and age)?|dob|bda|dda|dts|date|date table sorting": quantities.date,
    r"film date": quantities.film_dates,
    r"as ?of": quantities.as_of,
    r"circa|c\.|ca\.?": quantities.circa,
    r"floruit|fl\.?": lambda call: "fl. " + "\u2013".join(call.unnamed),
    r"reign|r\.": lambda call: f"r. {call[1]}\u2013{call[2]}" if call.count == 2 else None,
    r"dash year": lambda call: "\u2013".join(call.unnamed) or None,
    r"lc:": lambda call: call[1].lower(),
    r"uc:": lambda call: call[1].upper(),
    r"ucfirst:": lambda call: call[1][:1].upper() + call[1][1:],
    r"lcfirst:": lambda call: call[1][:1].lower() + call[1][1:],
}


@lru_cache(maxsize=1 << 12)
def _rule_for(name: str) -> _Rule | None:
    return next((rule for names, rule in _RULES.items() if re.fullmatch(names, name)), None)
