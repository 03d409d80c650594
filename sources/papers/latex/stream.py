"""This module holds the text that is still to be expanded, with the bodies of macros pushed in front of it."""

import re
from dataclasses import dataclass, replace

from hopweave.errors import ItemError
from hopweave.sources.papers.latex import scanning
from hopweave.sources.papers.latex.source import MAX_TEXT

COMMAND = r"\\csname(?![A-Za-z])\s*(?P<built>[^{}]{0,80}?)\\endcsname|\\(?P<word>[A-Za-z@]+)|\\(?P<sign>.)"
_TOKEN = re.compile(rf"{COMMAND}|.", re.DOTALL)
_SPACE = re.compile(r"[ \t]+(?:\n[ \t]*(?!\s))?|\n[ \t]*(?!\s)")
_ANY_SPACE = re.compile(r"\s+")


def name_of(command: re.Match[str]) -> str:
    """Returns the name in a match of COMMAND. It is empty for any other token."""
    return command["built"] or command["word"] or command["sign"] or ""


@dataclass
class CharacterBudget:
    """This counts the characters that may still be written, or read a second time."""

    left: int = 4 * MAX_TEXT

    def spend(self, characters: int) -> None:
        self.left -= characters
        if self.left < 0:
            raise ItemError("paper too large", "its macros expand past the limit")


@dataclass
class _Frame:
    text: str
    depth: int
    position: int = 0


class Stream:
    def __init__(self, text: str, budget: CharacterBudget, depth: int = 0) -> None:
        self._frames = [_Frame(text, depth)]
        self.budget = budget
        self.depth = depth
        """How many macros deep the last command was."""

    def push(self, text: str) -> None:
        self.budget.spend(len(text))
        self._frames.append(_Frame(text, self.depth + 1))

    def bookmark(self) -> list[_Frame]:
        return [replace(frame) for frame in self._frames]

    def rewind(self, bookmark: list[_Frame]) -> None:
        self._frames = [replace(frame) for frame in bookmark]

    def close(self) -> None:
        self._frames = [_Frame("", self.depth)]

    def search(self, pattern: re.Pattern[str]) -> tuple[str, re.Match[str] | None]:
        """Reads on to the end of the next match. Gives the text before it too."""
        passed = ""
        while True:
            frame = self._top()
            match = pattern.search(frame.text, frame.position)
            passed += frame.text[frame.position : match.start() if match else None]
            frame.position, self.depth = match.end() if match else len(frame.text), frame.depth
            if match or len(self._frames) == 1:
                return passed, match

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        frame = self._top()
        return pattern.match(frame.text, frame.position)

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        """Reads a match that starts here, if there is one."""
        if match := self.peek(re.compile(pattern)):
            self._top().position = match.end()
        return match

    def skip_space(self) -> bool:
        """Passes the spaces and the line end that TeX drops after a command's name, but no blank line."""
        return bool(self.take(_SPACE))

    def token(self) -> re.Match[str] | None:
        token = self.take(_TOKEN)
        if token and (token["word"] or token["built"]):
            self.skip_space()
        return token

    def argument(self) -> str | None:
        while self.take(_ANY_SPACE):
            pass
        frame = self._top()
        value, frame.position = scanning.argument(frame.text, frame.position)
        return value

    def option(self) -> str | None:
        frame = self._top()
        value, frame.position = scanning.option(frame.text, frame.position)
        return value

    def until(self, closer: str, opener: str = "(?!)") -> str | None:
        """Returns the text up to the `closer` that no `opener` pairs with. Nothing is read if there is none."""
        start, pieces, depth = self.bookmark(), [], 0
        pattern = re.compile(f"(?P<closer>{closer})|{opener}")
        while True:
            passed, match = self.search(pattern)
            self.budget.spend(len(passed) + 1)
            pieces.append(passed)
            if match is None:
                self.rewind(start)
                return None
            depth += 1 if match["closer"] is None else -1
            if depth < 0:
                return "".join(pieces)
            pieces.append(match[0])

    def _top(self) -> _Frame:
        while len(self._frames) > 1 and self._frames[-1].position >= len(self._frames[-1].text):
            self._frames.pop()
        return self._frames[-1]
