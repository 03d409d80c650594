"""This module reads numbers as papers print them: 94.2%, 0.942, 20·4, 1,392 and 2,5."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from hopweave.errors import ItemError
from hopweave.grading import essence

_PLAIN = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d\u02d7", "-") | {"·": "."})
_NUMBER = re.compile(r"(?<![\w.])(\d+(?:[.,]\d+)*|\.\d+)(\s?%)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_QUANTITY = re.compile(r"([-+]?)\s?([\d.,]+)\s?(%?)(\s?±\s?[\d.,]+%?)?")


class Quantity(NamedTuple):
    """A cell that is one number, perhaps with its spread."""

    value: Decimal
    unit: str
    spread: bool

    @property
    def decimals(self) -> int:
        return -int(self.value.as_tuple().exponent)


class Numeral(NamedTuple):
    """A number in running text, without its sign. One that is not `telling`, like 3 or 20, often recurs by chance."""

    value: Decimal
    telling: bool

    @property
    def forms(self) -> set[Decimal]:
        """The values under which a table could show it, as a share or a percentage."""
        return {self.value, self.value * 100, self.value / 100} if self.telling else {self.value}


@lru_cache(maxsize=1 << 14)
def quantity(cell: str) -> Quantity | None:
    """None for a cell that has no single number to rank it by, such as "<0.01" or "64 (28.8%)"."""
    match = _QUANTITY.fullmatch(plain(cell))
    if match is None or (value := _value(match[2])) is None:
        return None
    return Quantity(-value if match[1] == "-" else value, match[3], bool(match[4]))


def like_quantities(cells: Sequence[str]) -> list[Quantity]:
    """Raises ItemError unless the cells are all numbers, of one unit."""
    found = list(filter(None, map(quantity, cells)))
    if len(found) < len(cells) or len({number.unit for number in found}) > 1:
        raise ItemError("not unique", "the values are not numbers of one unit")
    return found


def numerals(text: str) -> Iterator[Numeral]:
    for digits, percent in _NUMBER.findall(plain(text)):
        # What is no number as a whole is a list, as in "12,13,14".
        for part in [digits] if _value(digits) is not None else digits.split(","):
            if (value := _value(part)) is not None:
                yield Numeral(value, bool(percent) or not part.isdigit() or len(part.strip("0")) > 2)


def plain(text: str) -> str:
    """With the minus sign and the decimal point that a keyboard has."""
    return text.translate(_PLAIN)


def identity(answer: str) -> object:
    """What two answers share if they are the same: 94.2 and 94.20 are, and so are "98 ± 1" and "98±1"."""
    found = quantity(answer)
    return found.value if found and not found.spread else essence(answer)


def _value(digits: str) -> Decimal | None:
    digits = digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else ".")
    return Decimal(digits) if re.fullmatch(r"\d+|\d*\.\d+", digits) else None
