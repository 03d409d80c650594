"""This module draws the frames of the demo's clips."""

from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image, ImageDraw

from hopweave.hashing import seeded

_WIDTH, _HEIGHT = 480, 320
_HORIZON = 210
_SKIN, _HAIR, _INK = "#e8b88f", "#4a2c14", "#222222"
_SKIES = ("#bfe3ff", "#fdf0d5", "#dde3ea")


class CartoonPerson(NamedTuple):
    """This person stands at `x`, wears a shirt or a dress of a colour, and holds something."""

    x: int
    colour: str
    held: str
    in_dress: bool


def draw_scene(scenery: int, figures: Iterable[CartoonPerson]) -> Image.Image:
    """Draws the people on a lawn. Each number gives other hills and another sky."""
    picture = Image.new("RGB", (_WIDTH, _HEIGHT), _SKIES[scenery % len(_SKIES)])
    pen, rng = ImageDraw.Draw(picture), seeded("scenery", scenery)
    for _ in range(4):
        x, reach = rng.randrange(_WIDTH), rng.randrange(60, 170)
        pen.ellipse((x - reach, _HORIZON - reach, x + reach, _HORIZON + reach), "#a9c9a0")
    pen.rectangle((0, _HORIZON, _WIDTH, _HEIGHT), "#7fb069")
    for figure in figures:
        _draw_figure(pen, figure)
        _draw_held(pen, figure.held, figure.x + 58, 160)
    return picture


def _draw_figure(pen: ImageDraw.ImageDraw, figure: CartoonPerson) -> None:
    x = figure.x
    for side in (-11, 11):
        pen.line((x + side, 215, x + side, 295), _SKIN if figure.in_dress else _INK, 13)
    pen.line((x - 20, 152, x - 38, 210), _SKIN, 9)
    pen.line((x + 20, 152, x + 42, 180, x + 58, 160), _SKIN, 9)
    if figure.in_dress:
        pen.rounded_rectangle((x - 27, 92, x + 27, 158), 22, _HAIR)
        pen.polygon((x - 18, 144, x + 18, 144, x + 14, 182, x + 40, 255, x - 40, 255, x - 14, 182), figure.colour, _INK)
    else:
        pen.ellipse((x - 21, 94, x + 21, 128), _HAIR)
        sleeves = (x + 36, 166, x + 22, 174, x + 22, 218, x - 22, 218, x - 22, 174, x - 36, 166)
        pen.polygon((x - 22, 144, x + 22, 144, *sleeves), figure.colour, _INK)
    pen.ellipse((x - 19, 103, x + 19, 144), _SKIN)
    for side in (-7, 7):
        pen.circle((x + side, 120), 2, _INK)
    pen.arc((x - 8, 124, x + 8, 136), 20, 160, _INK, 2)


def _draw_held(pen: ImageDraw.ImageDraw, name: str, x: int, y: int) -> None:
    """The hand is at `x`, `y`."""
    match name:
        case "balloon":
            pen.line((x, y, x + 6, y - 70), _INK, 1)
            pen.polygon((x + 6, y - 74, x + 1, y - 64, x + 11, y - 64), "crimson")
            pen.ellipse((x - 18, y - 130, x + 30, y - 70), "crimson", _INK)
        case "flag":
            pen.line((x, y + 15, x, y - 110), _INK, 4)
            pen.rectangle((x, y - 110, x + 62, y - 70), "white", _INK)
            pen.rectangle((x + 1, y - 97, x + 61, y - 83), "teal")
        case "umbrella":
            pen.line((x, y + 12, x, y - 128), _INK, 3)
            pen.arc((x - 14, y + 3, x + 1, y + 21), 0, 180, _INK, 3)
            pen.pieslice((x - 55, y - 120, x + 55, y - 30), 180, 360, "navy", _INK)
        case "ball":
            pen.circle((x + 6, y - 20), 23, "white", _INK)
            for start, colour in ((0, "tomato"), (120, "gold"), (240, "dodgerblue")):
                pen.pieslice((x - 17, y - 43, x + 29, y + 3), start, start + 60, colour, _INK)
