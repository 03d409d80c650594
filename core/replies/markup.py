"""This module turns the Markdown, LaTeX and special tokens around an answer into the text that a person sees."""

import html
import re
import unicodedata

_SPECIAL_TOKEN = re.compile(
    r"""
      <[|\uff5c][^<>\s]{1,40}[|\uff5c]> | <\w{1,12}\|> | </?(?:s|[be]os|pad|(?:start|end)_of_\w{1,12})> | \[EOS\]
    | </?(?:(?:final[_ -]?)?answer|conclusion|response|output|solution|summary|caption|p|br[ ]?/?)> | \[/?answer\]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_EMPHASIS = re.compile(r"~~[^~]+~~|\*\*|`|</?(?:b|i|u|em|strong|code)>")
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#\d{2,5});")
_QUOTED = re.compile(r"""(?:["“'\u2018]([^"“”]+)["”'\u2019]|<([^<>]+)>)(\.?)""")
# A dollar sign before a digit opens a price, and does not close a formula.
_FORMULA = re.compile(r"(?<!\\)\$\$?((?:[^$\\]|\\.)+)\$\$?(?!\d)")
_LATEX_FRACTION = re.compile(r"(\d?)\\[dtc]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))")
_DEGREES = re.compile(r"\^\{?\\circ\b\}?")
_COMMAND = re.compile(r"\\(?:([a-zA-Z]+)|(.))|[{}]")
_STYLE = re.compile(
    r"boxed|fbox|[mh]box|text(?:bf|it|rm|tt|sf|sc|normal)?|math(?:rm|bf|it|sf|tt)|operatorname|boldsymbol|bm|bf|rm|emph"
    r"|underline|displaystyle|left|right|[Ll]arge|num"
)
_SYMBOLS = {
    **dict.fromkeys("()[]!", ""),
    **dict.fromkeys((*",;: \\", "quad", "qquad", "thinspace"), " "),
    "times": "\u00d7",
    "cdot": "·",
    "pm": "±",
    "approx": "≈",
    "sim": "~",
    "degree": "°",
    "checkmark": "✓",
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "lt": "<",
    "gt": ">",
    "lambda": "λ",
}


def without_tokens(text: str) -> str:
    """Each special token, and each tag that encloses a part of a reply, becomes a line break."""
    return _SPECIAL_TOKEN.sub("\n", text) if "<" in text or "[" in text else text


def without_markup(line: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _EMPHASIS.sub("", line))
    text = " ".join(without_latex(text).split()).strip(" *_")
    return "".join(quoted.groups("")) if (quoted := _QUOTED.fullmatch(text)) else text


def without_latex(text: str) -> str:
    """Turns LaTeX into plain text. An unknown command keeps its name, so the root of 2 does not pass for 2."""
    if "$" in text:
        text = _FORMULA.sub(r"\1", text)
    if "\\" not in text and "{" not in text:
        return text
    return _COMMAND.sub(_printed, _DEGREES.sub("°", _LATEX_FRACTION.sub(_with_slash, text)))


def _with_slash(fraction: re.Match[str]) -> str:
    """Writes a LaTeX fraction with a slash, and with a space after any whole number before it."""
    whole, *parts = fraction.groups("")
    return f"{whole and whole + ' '}{parts[0] or parts[1]}/{parts[2] or parts[3]}"


def _printed(command: re.Match[str]) -> str:
    name = command[1] or command[2]
    if name is None or _STYLE.fullmatch(name):
        return ""
    if name in _SYMBOLS or command[2]:
        return _SYMBOLS.get(name, name)
    try:
        return unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}")
    except KeyError:
        return f"\\{name} "
