"""This module prints numbers as the siunitx package does."""

import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal

from hopweave.sources.papers.latex.syntax import Command, Node
from hopweave.sources.papers.text import LOST, raised

Options = Mapping[str, str]

COMMANDS = {"num": 1, "tablenum": 1, "SI": 1, "qty": 1, "numrange": 2, "SIrange": 2, "qtyrange": 2}
"""How many numbers each takes, after its options."""
_OPTION = re.compile(r"([\w-]+)\s*(?:=\s*(?:\{([^{}]*)\}|([^,]*)))?")
_DIGITS = r"(?:\d[\d.,]{0,30}|[.,]\d{1,30})"
_NUMBER = re.compile(
    rf"(?P<sign>[-+<>=]{{0,3}})(?P<digits>{_DIGITS})?(?P<spread>\([\d.]+\)|\+-{_DIGITS})?"
    r"(?:[eEdD](?P<power>[-+]?\d{1,4}))?(?P<rest>[*%]*)"
)
_NOT_FOLLOWED = ("drop-exponent", "table-omit-exponent")


def options_in(source: str) -> dict[str, str]:
    return {key: (braced or bare or "true").strip() for key, braced, bare in _OPTION.findall(source[:2000])}


def printed(nodes: Sequence[Node], options: Options) -> list[Node]:
    """Returns the nodes with their number as it is printed. What is in braces is text, and stays as it is."""
    joined: list[Node] = []
    for node in nodes:
        node = "+-" if isinstance(node, Command) and node.name == "pm" else node
        if isinstance(node, str) and joined and isinstance(joined[-1], str):
            joined[-1] += node
        else:
            joined.append(node)
    return [_number(node, options) if isinstance(node, str) else node for node in joined]


def _number(text: str, options: Options) -> str:
    number = _NUMBER.fullmatch("".join(text.split()))
    if not number or not (number["digits"] or number["power"]):
        return text.replace("+-", "±")
    digits, spread = (_with_point(number[part] or "", options) for part in ("digits", "spread"))
    if digits.count(".") > 1 or (number["power"] and any(options.get(key) == "true" for key in _NOT_FOLLOWED)):
        return LOST
    if spread and options.get("round-mode") == "uncertainty":
        return LOST
    if digits and not spread:
        digits = _rounded(digits, options)
    spread = "" if options.get("drop-uncertainty") == "true" else spread.replace("+-", "±")
    shown = ("0" * digits.startswith(".") + digits.rstrip(".") + spread).replace(
        ".", options.get("output-decimal-marker", ".")
    )
    if number["power"] and int(number["power"]):
        shown = f"({shown})" if "±" in shown else shown
        shown += "\u00d7" * bool(shown) + "10" + raised(str(int(number["power"])))
    return number["sign"].replace("+-", "±").replace("<=", "≤").replace(">=", "≥") + shown + number["rest"]


def _with_point(digits: str, options: Options) -> str:
    """A comma is a decimal marker, unless the options say otherwise."""
    is_ignored = "," in options.get("input-ignore", "") or "," not in options.get("input-decimal-markers", ",")
    return digits.replace(",", "" if is_ignored else ".")


def _rounded(digits: str, options: Options) -> str:
    mode, precision = options.get("round-mode"), options.get("round-precision", "2")
    if options.get("table-auto-round") == "true" and (
        form := re.search(r"\d+(?:\.(\d+))?", options.get("table-format", ""))
    ):
        mode, precision = "places", form[1] or "0"
    if mode not in ("places", "figures") or not re.fullmatch(r"\d\d?", precision):
        return digits
    value = Decimal(digits)
    context = Context(200, ROUND_HALF_EVEN if options.get("round-half") == "even" else ROUND_HALF_UP)
    last = -int(precision) if mode == "places" else value.adjusted() + 1 - int(precision)
    if options.get("round-pad") == "false" and last < int(value.as_tuple().exponent):
        return digits
    return f"{value.quantize(Decimal(1).scaleb(last), context=context):f}"
