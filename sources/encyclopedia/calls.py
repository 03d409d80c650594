"""This module describes one use of a template or a parser function, for the functions that render it."""

from collections.abc import Callable
from dataclasses import dataclass

from hopweave.sources.encyclopedia.styles import Appearance


@dataclass(frozen=True)
class TemplateCall:
    """In a template's call, `call[1]` is the first unnamed argument and `call["u"]` a named one, or else empty."""

    name: str
    """In lower case. A parser function's ends with its colon."""
    count: int
    """The number of the last unnamed argument."""
    argument: Callable[[str], str]
    appearance: Appearance

    def __getitem__(self, key: int | str) -> str:
        return self.argument(str(key)).strip()

    @property
    def unnamed(self) -> list[str]:
        arguments = [self[number] for number in range(1, self.count + 1)]
        while arguments and not arguments[-1]:
            arguments.pop()
        return arguments

    def first(self, *keys: int | str) -> str:
        """Returns the first of these arguments that is not empty."""
        return next(filter(None, map(self.__getitem__, keys)), "")
