"""This module gives each number one spelling, whether it has separators, a power of ten, or is in words."""

import re
import unicodedata
from decimal import Decimal
from math import gcd

NUMBER = r"""
    (?P<sign> (?<![\w.%)])- | (?<![\w+])\+ )?
    (?P<apart> (?<![^\W\d]) )?                                                       # EBAC20E09 is a name
    (?: (?P<english> (?: [1-9]\d{0,2} (?:,\d{3})+ | (?<![\d,])[1-9]\d? (?:,\d\d){1,3} ,\d{3}(?!,\d) )  # 1,00,000
                     (?!\d) (?:\.\d+)? )
      | (?P<spaced> (?<![\w.,/]) [1-9]\d{0,2} (?:[ '\u2019]\d{3})+ (?![\d/]) (?:[.,]\d+)? )
      | (?P<dotted> (?<![\w.,]) [1-9]\d{0,2} (?:\.\d{3})+ ,\d+ (?![.,]?\d) )
      | (?P<plain> (?<!,)\d+,\d+(?![,.]?\d) | \d+(?:\.\d+)? | (?<![\w.])\.\d+ ) )   # 5,41 is 5.41; 1,2,3 is a list
    (?(apart) (?: e(?P<exponent>[-+]?\d{1,3})(?!\w) | [ ](?P<scale>thousand|million|billion|trillion)\b )? )
"""
"""A verbose pattern for a number in lower-case text, whose match `number_in` reads."""

_SUPERSCRIPT = re.compile("[\u2070\u00b9\u00b2\u00b3\u2074-\u207b]+")
_VULGAR_FRACTION = re.compile("(?<=\\d)[\u00bc-\u00be\u2150-\u215e]")
_SPACED_MINUS = re.compile("(?<![^(\\[])\u2212\\s(?=[\\d.])")
_DASHES = str.maketrans(dict.fromkeys("\u2212\u2010\u2011\u2012\u2013", "-"))
# A table that lost its superscripts has "1.2 x 10-3".
_TIMES_A_POWER = re.compile(r"(?<=\d)\s?[x\u00d7*·⋅]\s?10(?:\s?(?:\^|\*\*)\s?|(?=-))(?:\(([-+]?\d+)\)|([-+]?\d+))")
_POWER_ALONE = re.compile(r"(?<![\w.,])10\^(?:\(([-+]?\d+)\)|([-+]?\d+))")

_ONES = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = dict(zip(f"{_ONES} {_TEENS} {_TENS}".split(), (*range(20), *range(20, 100, 10)), strict=True)) | {"a": 1}
_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}

_ONE, _TEEN, _TEN, _SCALE = (f"(?:{'|'.join(words.split())})\\b" for words in (_ONES, _TEENS, _TENS, " ".join(_SCALES)))
_BELOW_100 = f"(?:{_TEN}(?:[- ]{_ONE})?|{_TEEN}|{_ONE})"
_BELOW_1000 = f"(?:(?:{_BELOW_100}|a)[- ]hundred\\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100}|a(?= {_SCALE}))"
_IN_WORDS = re.compile(
    rf"\b(?P<whole>{_BELOW_1000}(?: {_SCALE},? (?:and )?{_BELOW_1000}){{0,4}}(?: {_SCALE})?)"
    rf"(?: point(?P<decimals>(?: {_ONE})+))?"
)
_FRACTION_IN_WORDS = re.compile(rf"(?:(\d+) and )?(?:(\d|a)[- ]|(?=half))({'|'.join(_PARTS)})s?\.?")
_MINUS = re.compile(r"\A(?:minus|negative) (?=\.?\d)")
_FRACTION = re.compile(r"(-?)(?:(\d{1,9}) )?(\d{1,9}) ?[/\u2044] ?(\d{1,9})\.?")


def as_typed(text: str) -> str:
    """Rewrites minus signs as "-" and powers of ten with "e". Call it before normalisation makes 10² into 102."""
    if not text.isascii():
        text = _SUPERSCRIPT.sub(lambda power: f"^{unicodedata.normalize('NFKC', power[0])}", text)
        text = _SPACED_MINUS.sub("-", _VULGAR_FRACTION.sub(r" \g<0>", text)).translate(_DASHES)
    return _POWER_ALONE.sub(r"1e\1\2", _TIMES_A_POWER.sub(r"e\1\2", text)) if "10" in text else text


def in_digits(text: str) -> str:
    """Rewrites the numbers in a lower-case text: "twenty-one" as 21, and "minus two point five" as -2.5."""
    return _MINUS.sub("-", _IN_WORDS.sub(_digits, text))


def number_in(found: re.Match[str]) -> str | None:
    """The number that `NUMBER` matched, with no separator, exponent or needless zero."""
    if found["english"]:
        digits = found["english"].replace(",", "")
    elif found["dotted"]:
        digits = found["dotted"].replace(".", "").replace(",", ".")
    elif written := found["spaced"] or found["plain"]:
        digits = re.sub(r"[^\d.]", "", written.replace(",", "."))
    else:
        return None
    value = _shortest(Decimal(f"{digits}e{found['exponent'] or _SCALES.get(found['scale'], 0)}"))
    return f"-{value}" if found["sign"] == "-" and value != "0" else value


def decimal_of(text: str) -> str | None:
    """The value of a text that is one fraction in its lowest terms, such as "3/4", "1 1/2" or "three quarters"."""
    text = in_digits(unicodedata.normalize("NFKC", text).strip().lower())
    if words := _FRACTION_IN_WORDS.fullmatch(text):
        text = f"{words[1] or 0} {(words[2] or 'a').replace('a', '1')}/{_PARTS[words[3]]}"
    if not (found := _FRACTION.fullmatch(text)):
        return None
    whole, above, below = (int(part or 0) for part in found.groups()[1:])
    return found[1] + _shortest(whole + Decimal(above) / below) if below > 1 and gcd(above, below) == 1 else None


def _digits(words: re.Match[str]) -> str:
    total = group = 0
    for word in re.findall(r"\w+", words["whole"]):
        if word in _SCALES:
            total, group = total + group * 10 ** _SCALES[word], 0
        else:
            group = group * 100 if word == "hundred" else group + _VALUES.get(word, 0)
    decimals = "".join(str(_VALUES[word]) for word in (words["decimals"] or "").split())
    return f"{total + group}.{decimals}".rstrip(".")


def _shortest(value: Decimal) -> str:
    digits = f"{value:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
