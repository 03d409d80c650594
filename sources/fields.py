"""This module turns loosely typed JSON values into what they mean, and rejects those with no clear meaning."""

import math
import re
import reprlib
from collections.abc import Mapping, Sequence

from hopweave.errors import ItemError
from hopweave.records import Box
from hopweave.sources.printed import printed

Record = Mapping[str, object]

BROKEN = "broken graph"
ROTATED = "rotated box"
ANGLES = ("rotation", "angle", "theta")
_UPRIGHT = "export upright boxes"
_MAX_NUMBER = 10**6
_WHOLE_FLOAT = re.compile(r"(\d+)\.0+")


def broken(what: str, expected: str, value: object) -> ItemError:
    """Returns the error for a field that holds the wrong kind of value, or none."""
    found = "is missing" if value is None else f"should be {expected}, not {reprlib.repr(value)}"
    return ItemError(BROKEN, f"{what} {found}")


def record(value: object, what: str) -> Record:
    """Returns the value, which must be a JSON object."""
    if isinstance(value, dict):
        return value
    raise broken(what, "a JSON object", value)


def members(value: object, what: str) -> list[tuple[str | None, Record]]:
    """Gives the records of a list or a dict, each with any key it has. A lone record counts as a list of one."""
    if value is None:
        return []
    if isinstance(value, list):
        return [(None, record(item, f"an entry of {what}")) for item in value]
    if not isinstance(value, dict):
        raise broken(what, "a list", value)
    if not all(isinstance(item, dict) for item in value.values()):
        return [(None, value)]
    return list(value.items())


def as_list(value: object) -> list[object]:
    """Returns the values of a list or a dict. A lone value counts as a list of one."""
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def identifier(value: object, what: str) -> str:
    """Returns an id, which is the same whether it is written as 7, 7.0 or " 7"."""
    if isinstance(value, bool) or not isinstance(value, str | int | float) or not (text := str(value).strip()):
        raise broken(what, "an id", value)
    whole = _WHOLE_FLOAT.fullmatch(text) if "." in text else None
    return whole[1] if whole else text


def thing_id(value: object, what: str) -> str:
    """Returns a thing's id. It is in lower case because it may be written as a key, and keys lose their case."""
    return identifier(value, what).lower()


def phrase(value: object, what: str) -> str:
    """Returns words in lower case with single spaces and no full stop. A thing may be called "42" too."""
    if isinstance(value, str | int) and not isinstance(value, bool):
        words = printed(str(value)).lower()
        if words:
            return words.rstrip(". ") or words
    raise broken(what, "some words", value)


def phrases(value: object, what: str) -> list[str]:
    """Returns a list of phrases, without its blanks."""
    return [phrase(item, what) for item in as_list(value) if not is_blank(item)]


def text(value: object) -> str | None:
    """Returns optional text whose letter case matters, such as a file's name."""
    return None if is_blank(value) else str(value).strip()


def number(value: object, what: str) -> float:
    """Returns a number of pixels. The bound also keeps out NaN and infinity."""
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        try:
            if abs(result := float(value)) <= _MAX_NUMBER:
                return result
        except ValueError:
            pass
    raise broken(what, "a number of pixels", value)


def length(value: object, what: str) -> int | None:
    """Returns a photo's width or height, if it is given."""
    if is_blank(value):
        return None
    if (pixels := round(number(value, what))) <= 0:
        raise broken(what, "above 0", value)
    return pixels


def box(values: Sequence[object], what: str, degrees: float = 0) -> Box:
    """Reads x, y, width and height. For a box turned about its centre, it returns the upright box around it."""
    if len(values) == 5:
        raise ItemError(
            ROTATED, f"the box of {what} has a fifth number, which tools mean in different ways; {_UPRIGHT}"
        )
    if len(values) != 4:
        raise broken(f"the box of {what}", "four numbers", values)
    x, y, w, h = (number(value, f"{side} of {what}") for side, value in zip("xywh", values, strict=True))
    if round(w) < 0 or round(h) < 0:
        raise ItemError(BROKEN, f"the box of {what} has a negative width or height")
    cos, sin = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
    across, down = w * cos + h * sin, w * sin + h * cos
    return round(x + (w - across) / 2), round(y + (h - down) / 2), round(across), round(down)


def rotation(entry: Record, what: str) -> float:
    """Returns the degrees by which CVAT says that a box is turned. Any other angle has no sure meaning."""
    for key in ANGLES:
        if _angle(entry.get(key)):
            raise ItemError(ROTATED, f"{what} has `{key}`, and does not say about which point it turns; {_UPRIGHT}")
    attributes = entry.get("attributes")
    degrees = attributes.get("rotation") if isinstance(attributes, dict) else None
    if is_blank(degrees):
        return 0
    if (angle := _angle(degrees)) is None:
        raise broken(f"the rotation of {what}", "a number of degrees", degrees)
    return angle


def _angle(value: object) -> float | None:
    """A label such as "from above" is no angle."""
    try:
        return number(value, "an angle") % 360
    except ItemError:
        return None


def flag(value: object, what: str) -> bool:
    """Yes or no, written as a boolean or as 1 or 0. Left out, it is no."""
    word = "0" if is_blank(value) else str(value).strip().lower()
    if word not in ("0", "0.0", "false", "1", "1.0", "true"):
        raise broken(what, "0 or 1", value)
    return word in ("1", "1.0", "true")


def is_blank(value: object) -> bool:
    """Says whether a value says nothing."""
    return value is None or (isinstance(value, str) and not value.strip())
