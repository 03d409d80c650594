"""One use of a template or a parser function, as the functions that render it see it."""

from collections.abc import Callable
from dataclasses import dataclass

from hopweave.sources.encyclopedia.styles import Appearance


@dataclass(frozen=True)
class TemplateCall:
    """`call[1]` is the first unnamed argument as marked text, and `call["u"]` a named one. A missing one is empty."""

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
        """The first of these arguments that is not empty."""
        return next(filter(None, map(self.__getitem__, keys)), "")
