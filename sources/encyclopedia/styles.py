"""This module tells from an element's tag, attributes and CSS whether its text can be seen, in wikitext or HTML."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import tinycss2
from tinycss2.color4 import Color, parse_color

_Rgb = tuple[float, ...]
Declarations = list[tuple[str, str, bool]]
"""Each property, its value, and whether it is `!important`."""

_UNSEEN_TAGS = frozenset({"s", "del", "strike", "template", "script", "style", "noscript", "iframe", "noembed"})
_UNSEEN_CLASSES = re.compile(
    r"sortkey|sr-only|visualhide|visually-?hidden|screen-?reader(-\w+)?|hidden|invisible|d-none"
    r"|cite-accessibility-label|mw-empty-elt|printonly|diff-deletedline|history-deleted"
)
_OFFSETS = ("left", "right", "top", "text-indent", "margin-left", "margin-top")
_SIZES = ("width", "height", "max-width", "max-height")
_UNSEEN_VALUES = {
    "display": "none",
    "content-visibility": "hidden",
    "text-decoration": ".*line-through.*",
    "text-decoration-line": ".*line-through.*",
    "clip": r"rect\(([01](px)?[, ]*){4}\)",
    "clip-path": r"inset\((50|100)%\)|circle\(0\w*\)",
    "transform": r".*scale[xy]?\(0[,)].*",
    "filter": r".*opacity\(0%?\).*",
}
_PROPERTIES = frozenset(
    {
        *_UNSEEN_VALUES, *_OFFSETS, *_SIZES, "color", "background", "background-color", "background-image",
        "visibility", "font", "font-size", "opacity", "overflow",
    }
)  # fmt: skip
_LENGTH = re.compile(r"(-?(?:\d{1,9}\.?\d*|\.\d+))([a-z%]*)")
_PIXELS = {"em": 16, "rem": 16, "%": 0.16, "pt": 1.33, "vw": 10, "vh": 10, "cm": 38, "mm": 3.8, "in": 96}
_SMALLEST_FONT, _OFF_THE_PAGE = 3, -900
_FAINTEST = 0.06
"""The least opacity, and the least difference between two colours, that can be seen."""


@dataclass(frozen=True)
class Appearance:
    """This is the style that an element's children inherit. An unknown colour, as of a picture, is None."""

    colour: _Rgb | None = (0, 0, 0)
    background: _Rgb | None = (1, 1, 1)
    is_transparent: bool = False
    is_invisible: bool = False
    is_tiny: bool = False

    @property
    def shows_text(self) -> bool:
        if self.is_transparent or self.is_invisible or self.is_tiny:
            return False
        if not (self.colour and self.background):
            return True
        return any(abs(ink - paper) >= _FAINTEST for ink, paper in zip(self.colour, self.background, strict=True))

    def inside(self, tag: str, attributes: Mapping[str, str], style: Mapping[str, str]) -> "Appearance | None":
        """Returns the appearance within a child element, or None if nothing in it can be seen."""
        if _is_removed(tag, attributes, style):
            return None
        colour, background, is_transparent = self.colour, self.background, self.is_transparent
        ink = style.get("color", attributes.get("color", "") if tag == "font" else "")
        if ink not in ("", "inherit", "currentcolor", "unset"):
            colour, opacity = _colour(ink)
            is_transparent = opacity < _FAINTEST
        paper = style.get("background-color", attributes.get("bgcolor", "transparent"))
        if paper not in ("none", "inherit", "initial", "unset") and (found := _colour(paper))[1] >= _FAINTEST:
            background = found[0] if found[1] == 1 else None
        if style.get("background-image", "none") != "none":
            background = None
        visibility = style.get("visibility", "hidden" if self.is_invisible else "visible")
        size = _pixels(written := style.get("font-size", ""))
        stays_tiny = self.is_tiny and (size is None or re.search(r"\d(em|%)", written) is not None)
        is_tiny = stays_tiny or (size is not None and size < _SMALLEST_FONT)
        return Appearance(colour, background, is_transparent, visibility in ("hidden", "collapse"), is_tiny)


def declarations(css: object) -> Declarations:
    """Returns the declarations that bear on visibility. `css` is a `style` attribute, or a rule's tokens."""
    return [
        (each.lower_name, tinycss2.serialize(each.value).strip().lower(), each.important)
        for each in (tinycss2.parse_blocks_contents(css, skip_comments=True) if css else ())
        if each.type == "declaration" and each.lower_name in _PROPERTIES
    ]


def cascade(declared: Iterable[tuple[str, str, bool]]) -> dict[str, str]:
    """Returns the value of each property, from declarations that come in rising order of precedence."""
    style = {}
    for name, value, _ in sorted(declared, key=lambda declaration: declaration[2]):
        if name == "font":
            name, value = "font-size", re.split("[/ ]", value)[0] if re.match(r"0|\d+p[xt]", value) else ""
        style["background-color" if name == "background" else name] = value
    return style


def _is_removed(tag: str, attributes: Mapping[str, str], style: Mapping[str, str]) -> bool:
    # The mobile site folds its sections with "until-found", and a tap opens them.
    if tag in _UNSEEN_TAGS or attributes.get("hidden", "until-found") != "until-found":
        return True
    if any(_UNSEEN_CLASSES.fullmatch(name) for name in attributes.get("class", "").split()):
        return True
    if any(re.fullmatch(_UNSEEN_VALUES[name], value) for name, value in style.items() if name in _UNSEEN_VALUES):
        return True
    opacity = _LENGTH.fullmatch(style.get("opacity", ""))
    sizes = (_pixels(style.get(name, "")) for name in _SIZES)
    return (
        (opacity is not None and float(opacity[1]) / (100 if opacity[2] else 1) < _FAINTEST)
        or (style.get("overflow") in ("hidden", "clip") and any(size is not None and size <= 1 for size in sizes))
        or any((_pixels(style[name]) or 0) <= _OFF_THE_PAGE for name in _OFFSETS if name in style)
    )


def _pixels(length: str) -> float | None:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _PIXELS.get(found[2], 1) if found else None


def _colour(written: str) -> tuple[_Rgb | None, float]:
    """Returns a colour and its opacity."""
    try:
        colour = parse_color(written)
    except ValueError:
        return None, 1
    if not isinstance(colour, Color) or colour.space not in ("srgb", "hsl", "hwb"):
        return None, 1
    return tuple(colour.to("srgb").coordinates), colour.alpha
