"""This module reads colours as the color and xcolor packages spell them, and says which can be told apart."""

import colorsys
import re

from PIL import ImageColor

from hopweave.sources.papers.latex.lengths import points

Colour = tuple[float, ...] | str
"""Red, green and blue from 0 to 1, or the name of a colour whose value is not known."""

WHITE: Colour = (1, 1, 1)
BLACK: Colour = (0, 0, 0)
_LEAST_CONTRAST = 0.06
_FULL_SCALE = {"RGB": 255, "Gray": 15, "HSB": 240}
_PRIMARIES: dict[str, Colour] = {"green": (0, 1, 0), "darkgray": (0.25,) * 3, "lightgray": (0.75,) * 3}


class Palette:
    def __init__(self) -> None:
        self.names = dict(_PRIMARIES)

    def colour(self, model: str, value: str) -> Colour:
        """`value` is a name or a mix, such as red!20!black, unless there is a model."""
        if model and model != "named":
            return _in_model(model.partition("/")[0].strip(), value.partition("/")[0].strip()) or f"{model} {value}"
        first, *rest = (part.strip() for part in value.lstrip("-").split("!"))
        mixed = self._named(first)
        for share, other in zip(rest[::2], [*rest[1::2], "white"], strict=False):
            mixed = _mix(mixed, points(share), self._named(other))
        if not value.startswith("-"):
            return mixed
        return value if isinstance(mixed, str) else tuple(1 - part for part in mixed)

    def _named(self, name: str) -> Colour:
        if name in self.names:
            return self.names[name]
        if name.lower() not in ImageColor.colormap:
            return name
        return tuple(part / 255 for part in ImageColor.getrgb(name))


def blends_in(ink: Colour, paper: Colour) -> bool:
    if isinstance(ink, str) or isinstance(paper, str):
        return ink == paper
    return all(abs(one - other) < _LEAST_CONTRAST for one, other in zip(ink, paper, strict=True))


def _mix(first: Colour, percent: float | None, second: Colour) -> Colour:
    if percent in (0, 100):
        return first if percent else second
    if percent is None or isinstance(first, str) or isinstance(second, str):
        return f"{first}!{percent}!{second}"
    return tuple((one * percent + other * (100 - percent)) / 100 for one, other in zip(first, second, strict=True))


def _in_model(model: str, value: str) -> Colour | None:
    if model == "HTML":
        return tuple(part / 255 for part in bytes.fromhex(value)) if re.fullmatch("[0-9A-Fa-f]{6}", value) else None
    parts = [float(part) / _FULL_SCALE.get(model, 1) for part in re.findall(r"\d+\.?\d*|\.\d+", value[:100])]
    match model.lower(), parts:
        case "gray", [level]:
            return (level,) * 3
        case "rgb", [_, _, _]:
            return tuple(parts)
        case "cmy" | "cmyk", [_, _, _] | [_, _, _, _]:
            return tuple(max(0, 1 - part - sum(parts[3:])) for part in parts[:3])
        case "hsb" | "thsb", [hue, saturation, brightness]:
            return colorsys.hsv_to_rgb(hue / 360 if model.endswith("Hsb") else hue, saturation, brightness)
    return None
