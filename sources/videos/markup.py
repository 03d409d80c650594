"""This module gives what a player shows of a cue's text, which may hold WebVTT or HTML tags and ASS codes."""

import html
import re
from collections.abc import Iterable, Set

import tinycss2

from hopweave.sources.encyclopedia.styles import Appearance, cascade, declarations

_TAG = r"<(?P<end>/?)(?P<name>[a-z][a-z0-9]*+)(?P<classes>\.[^\s<>]*+)?(?P<rest>[\s/][^<>]*+)?>"
_BREAK = r"\n|\\(?-i:[Nn])|\[br\]"
_CODES = r"\{(?:\\|[ycfsp]:)[^{}]*\}"
_SILENT = r"<!--.*?(?:-->|\Z)|<\d[\d:]*[.,]\d+>"
"""A comment, or the time of the next word."""
_MARKUP = re.compile(rf"{_TAG}|(?P<break>{_BREAK})|(?P<codes>{_CODES})|{_SILENT}", re.IGNORECASE | re.DOTALL)
_END_TAG = re.compile(r"</([a-z0-9]+)", re.IGNORECASE)

_BLOCKS = frozenset({"br", "p", "div", "li", "hr"})
_READINGS = ("rt", "rp")
"""Ruby text, which is set above a word to tell how it is said."""
_BARE = _BLOCKS | {"b", "i", "u", "c", "ruby", *_READINGS, "font", "span", "em", "strong"}
"""Tags that need neither an attribute nor an end to be known as such."""
_ANNOTATED = ("v", "lang")
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*=\s*("[^"]*"|'[^']*'|\S*))?""")
_OVER_VIDEO = Appearance(colour=None, background=None)
_CUE_RULE = re.compile(r"::cue\(([^()]*)\)")
_ASS_SWITCH = re.compile(r"\\(?:(?:alpha|1a)&?H(?P<alpha>[0-9a-fA-F]{1,2})|p(?P<drawing>\d)|r)")


def hidden_selectors(styles: str) -> set[str]:
    """Returns the classes (".note"), tags ("i") and cue ids ("#first") that a track's style blocks make invisible."""
    hidden: set[str] = set()
    for rule in tinycss2.parse_stylesheet(styles, skip_comments=True):
        if rule.type == "qualified-rule" and not _shows("", {}, rule.content):
            selectors = _CUE_RULE.findall(tinycss2.serialize(rule.prelude))
            hidden.update(name.strip() for names in selectors for name in names.split(","))
    return hidden


def shown_lines(text: str, hidden: Set[str]) -> list[str]:
    """Returns the lines that are seen. A "<" or ">" that is no part of a tag is text."""
    ended = {name.lower() for name in _END_TAG.findall(text)}
    visibility = _Visibility()
    pieces, position = [], 0
    for match in _MARKUP.finditer(text):
        if match["name"] and not _is_tag(match, ended):
            continue
        if visibility.shown:
            pieces.append(text[position : match.start()])
        position = match.end()
        if match["break"] or (match["name"] or "").lower() in _BLOCKS:
            pieces.append("\n")
        elif match["codes"]:
            visibility.take_codes(match["codes"])
        if match["name"]:
            visibility.take_tag(match, hidden)
    if visibility.shown:
        pieces.append(text[position:])
    lines = html.unescape("".join(pieces).replace("\\h", " ")).split("\n")
    return [" ".join(words) for line in lines if (words := line.split())]


def joined(lines: Iterable[str]) -> str:
    """Lines as one. A word that is broken at its hyphen, such as "T-shirt", is whole again."""
    return re.sub(r"(?<=\w-)\n(?=\w)", "", "\n".join(lines)).replace("\n", " ")


def _is_tag(match: re.Match[str], ended: Set[str]) -> bool:
    """Says whether this is a tag. There is none in "a<b and c>d" or in "the <Enter> key"."""
    name, rest = match["name"].lower(), (match["rest"] or "").strip("/ \n")
    is_assigned = bool((first := _ATTRIBUTE.match(rest)) and first[2])
    return name in ended or name in _ANNOTATED or is_assigned or (name in _BARE and not rest)


def _shows(tag: str, attributes: dict[str, str], css: object) -> bool:
    appearance = _OVER_VIDEO.inside(tag, attributes, cascade(declarations(css)))
    return appearance is not None and appearance.shows_text


class _Visibility:
    """This follows whether the text at a point of a cue is seen."""

    def __init__(self) -> None:
        self._open = [("", False)]
        """Each tag that has not ended, and whether it or one around it hides its text."""
        self._transparent = self._drawing = False

    @property
    def shown(self) -> bool:
        return not (self._transparent or self._drawing or self._open[-1][1])

    def take_tag(self, tag: re.Match[str], hidden: Set[str]) -> None:
        name = tag["name"].lower()
        if not tag["end"]:
            classes = re.findall(r"\.[^.]+", tag["classes"] or "")
            styled = not hidden.isdisjoint([name, *classes, *(name + each for each in classes)])
            written = "" if name in _ANNOTATED else (tag["rest"] or "").lower()
            attributes = {key: value.strip("\"'") for key, value in _ATTRIBUTE.findall(written)}
            hides = styled or name in _READINGS or not _shows(name, attributes, attributes.get("style", ""))
            self._open.append((name, hides or self._open[-1][1]))
        elif places := [place for place, (opened, _) in enumerate(self._open) if opened == name]:
            # What was opened inside ends too, as the last <rt> of a <ruby> may.
            del self._open[places[-1] :]

    def take_codes(self, codes: str) -> None:
        # What is inside brackets, as in \t(\alpha&HFF&), comes about only in the course of the cue.
        for switch in _ASS_SWITCH.finditer(re.sub(r"\([^()]*\)", "", codes)):
            if switch["drawing"]:
                self._drawing = switch["drawing"] != "0"
            else:
                self._transparent = (switch["alpha"] or "").lower() == "ff"
