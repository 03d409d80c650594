"""This module finds the file that an annotation names, however the name was spelled on the machine that wrote it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


def with_slashes(name: str) -> str:
    """Returns a relative path from any system, without steps that lead nowhere, such as a leading "./"."""
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))


def folded(name: str) -> str:
    """Returns a name without its letter case, and with its accents composed. macOS stores them apart."""
    return unicodedata.normalize("NFC", name.casefold())


class NameIndex(Generic[T]):
    """This finds listed files by name. A name only ever picks among them, so it cannot lead anywhere else."""

    def __init__(self, files: Iterable[tuple[str, str, T]]) -> None:
        """Each file comes with its path within the folder, and its whole path."""
        self._exact: defaultdict[str, list[T]] = defaultdict(list)
        self._folded: defaultdict[str, list[T]] = defaultdict(list)
        self._by_end: defaultdict[str, list[T]] = defaultdict(list)
        for name, location, file in files:
            self._exact[name].append(file)
            self._folded[folded(name)].append(file)
            parts = folded(with_slashes(location)).split("/")
            # The name may start at any folder within this one, at this one, or at the one above it.
            for depth in range(1, min(name.count("/") + 3, len(parts)) + 1):
                self._by_end["/".join(parts[-depth:])].append(file)

    def find(self, name: str) -> list[T]:
        """Returns the files with just that path, or else with it spelt otherwise, or else whose path ends so."""
        return self._exact.get(name) or self._folded.get(folded(name)) or self._by_end.get(folded(name), [])
