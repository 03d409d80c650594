"""This module reads arguments straight from the text, for the steps that come before parsing."""

import re
from collections.abc import Iterator, Mapping

_BRACKETS = re.compile(r"\\.|[{}\]]", re.DOTALL)
_SPACE = re.compile(r"\s*")
_TOKEN = re.compile(r"\\[A-Za-z@]+|\\.|[^}]", re.DOTALL)


def argument(text: str, start: int) -> tuple[str | None, int]:
    """Returns the group or single token at `start`, and where it ends."""
    position = _past_space(text, start)
    if text.startswith("{", position):
        return _enclosed(text, position, "}")
    token = _TOKEN.match(text, position)
    return (token[0], token.end()) if token else (None, start)


def option(text: str, start: int) -> tuple[str | None, int]:
    """Returns the argument in square brackets at `start`, if there is one, and where it ends."""
    position = _past_space(text, start)
    return _enclosed(text, position, "]") if text.startswith("[", position) else (None, start)


def argument_of(command: str, text: str) -> str | None:
    """Returns the argument of a command's first use."""
    use = re.search(rf"\\{command}(?![A-Za-z])", text)
    return argument(text, option(text, use.end())[1])[0] if use else None


def uses_of(signatures: Mapping[str, str], text: str) -> Iterator[str]:
    """Yields each use of some commands, with its arguments."""
    pattern, position = re.compile(rf"\\({'|'.join(signatures)})(?![A-Za-z])\*?"), 0
    while use := pattern.search(text, position):
        position = use.end()
        for kind in signatures[use[1]].lstrip("*"):
            position = (option if kind == "[" else argument)(text, position)[1]
        yield text[use.start() : position]


def _past_space(text: str, start: int) -> int:
    return space.end() if (space := _SPACE.match(text, start)) else start


def _enclosed(text: str, opening: int, closer: str) -> tuple[str | None, int]:
    depth = 0
    for bracket in _BRACKETS.finditer(text, opening + 1):
        if bracket[0] == closer and depth == 0:
            return text[opening + 1 : bracket.start()], bracket.end()
        depth += {"{": 1, "}": -1}.get(bracket[0], 0)
    return None, len(text)
