"""This module reads text that is printed twice to look bold, and a rule that is drawn for a minus sign."""

import re
from collections.abc import Iterable

from hopweave.sources.papers.latex.lengths import points
from hopweave.sources.papers.latex.syntax import Command, Node
from hopweave.sources.papers.text import LOST, plain

_HAIR = 1.0
_LAPS = {"rlap": "l", "mathrlap": "l", "llap": "r", "mathllap": "r"}


def space(length: str) -> str:
    """Renders a horizontal space. A step back, or one as thin as a hair, separates nothing."""
    width = points(length)
    return "" if length.startswith("-") or (width is not None and width <= _HAIR) else " "


def rule(lift: str, width: str, height: str) -> str:
    sizes = [points(length) or 0 for length in (lift, width, height)]
    return "\u2212" if 1 <= sizes[0] <= 5 and 2 <= sizes[1] <= 12 and 0 < sizes[2] <= _HAIR else ""


def join(pieces: Iterable[tuple[Node, str]]) -> str:
    """Joins the texts of neighbouring nodes. Where one is printed over another, it is given once, or is a hole."""
    nodes, texts = zip(*[("", ""), *pieces], strict=True)
    shown = list(texts)
    for index, node in enumerate(nodes):
        if not isinstance(node, Command):
            continue
        side, is_step_back = _side(node), node.name == "hspace" and node.last.source.startswith("-")
        if not side and not is_step_back:
            continue
        own = plain(shown[index])
        before, after = plain("".join(shown[max(0, index - 40) : index])), plain("".join(texts[index + 1 : index + 40]))
        if is_step_back:
            last = next((place for place in range(index, max(0, index - 40), -1) if plain(shown[place])), 0)
            word = re.split(r"\s", before)[-1]
            if len(word) > 1 and after.startswith(word) and not after[len(word) : len(word) + 1].isdigit():
                _drop_end(shown, last, len(word))
        elif own and (after.startswith(own) if side == "l" else before.endswith(own)):
            shown[index] = ""
        elif (
            own[:1].isdigit()
            and ("".join(texts[index + 1 : index + 2])[:1] if side == "l" else texts[index - 1][-1:]).isdigit()
        ):
            shown[index] = LOST
    return "".join(shown)


def _side(command: Command) -> str | None:
    """Returns the side, "l" or "r", at which a box of no width is held."""
    if command.name == "makebox" and points(command.sources[0]) == 0 and command.sources[1] in ("l", "r"):
        return command.sources[1]
    return _LAPS.get(command.name)


def _drop_end(texts: list[str], last: int, count: int) -> None:
    while count > 0 and last >= 0:
        text = texts[last].rstrip()
        texts[last], count, last = text[: max(0, len(text) - count)], count - len(text), last - 1
