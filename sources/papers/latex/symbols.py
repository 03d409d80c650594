"""This module gives the characters that LaTeX's symbols and accents and siunitx's units stand for."""

import re
from functools import cache

from pylatexenc import latex2text

from hopweave.sources.papers.text import BREAK, LOST, raised

ACCENTS = {*"'`^\"~=.", "c", "v", "u", "H", "r", "k", "d", "b"}

_CONVERTER = latex2text.LatexNodes2Text()
_OPERATORS = "log ln exp sin cos tan tanh min max arg lim inf sup det dim Pr"
_SYMBOLS = {
    **dict.fromkeys(["~", " ", "\n", ",", ";", ":", "quad", "qquad", "hfill", "newblock", "item"], " "),
    **dict.fromkeys(["enspace", "thinspace", "nobreakspace"], " "),
    **dict.fromkeys(["\\", "newline", "linebreak", "tabularnewline", "par"], BREAK),
    **dict.fromkeys(["textminus", "minus"], "\u2212"),
    **dict.fromkeys(["cdot", "cdotp", "textperiodcentered"], "·"),
    **{name: f" {name} " for name in _OPERATORS.split()},
    **{sign: sign for sign in "%&#_${}"},
    "``": "“",
    "''": "”",
    "--": "\u2013",
    "---": "—",
    "!`": "¡",
    "?`": "¿",
    "|": "‖",
    "bmod": " mod ",
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textasciigrave": "`",
    "ast": "*",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "checkmark": "✓",
    "sim": "~",
    "textless": "<",
    "textgreater": ">",
    "textasteriskcentered": "*",
    "top": "T",
    "ddagger": "‡",
}
_UNITS = {
    "giga": "G",
    "mega": "M",
    "kilo": "k",
    "centi": "c",
    "milli": "m",
    "micro": "μ",
    "nano": "n",
    "per": "/",
    "meter": "m",
    "metre": "m",
    "second": "s",
    "minute": "min",
    "hour": "h",
    "gram": "g",
    "kilogram": "kg",
    "hertz": "Hz",
    "newton": "N",
    "pascal": "Pa",
    "joule": "J",
    "watt": "W",
    "volt": "V",
    "ampere": "A",
    "kelvin": "K",
    "mole": "mol",
    "liter": "L",
    "litre": "L",
    "radian": "rad",
    "byte": "B",
    "decibel": "dB",
    "degree": "°",
    "celsius": "°C",
    "percent": "%",
    "%": "%",
    "squared": raised("2"),
    "cubed": raised("3"),
}


@cache
def symbol(name: str) -> str:
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    known = _CONVERTER.latex_context.get_macro_spec(name)
    text = known and known.simplify_repl
    return text if isinstance(text, str) and text and "%" not in text else LOST


def accent(source: str) -> str:
    return str(_CONVERTER.latex_to_text(source))


def blackboard(letters: str) -> str:
    return accent(f"\\mathbb{{{letters}}}")


def unit(source: str) -> str:
    named = re.sub(r"\\([A-Za-z]+|%)\s*", lambda use: _UNITS.get(use[1], LOST), source)
    return re.sub(r"\^\{?(-?\d)\}?", lambda power: raised(power[1]), named).replace("~", " ")
