"""This module defines the protocol that every reader follows, and what a reader takes and gives in any domain."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO, ClassVar, Generic, TypeVar

from msgspec import Struct
from pydantic import BaseModel

from hopweave.domains import DomainName
from hopweave.errors import ItemError
from hopweave.settings.sources import SourceSettings

Item = TypeVar("Item", covariant=True)


@dataclass(frozen=True)
class SourceFile:
    """A file on any disk or on S3. `name` is for messages, and each call of `open` gives a new binary stream."""

    name: str
    open: Callable[[], BinaryIO]


Files = Mapping[str, SourceFile]
"""A source's files by name. A name is only ever looked up here, so none can lead outside the source."""


class Skipped(Struct):
    """Something that a reader had to leave out. It becomes a row of the rejects table.

    `unit` says what it was, such as "photo" or "table". Rejects are counted by `reason`, so particulars belong in
    `detail`.
    """

    unit: str
    id: str
    reason: str
    detail: str = ""

    @property
    def error(self) -> ItemError:
        return ItemError(self.reason, self.detail)


class Reader(ABC, Generic[Item]):
    """A reader turns the files of one input format into the items of one domain.

    The items are `Annotation` records for the domain "natural", `Track` for "video", `Manuscript` for "paper", and
    `Article` or `Redirect` for "encyclopedia". The same files and options must always give the same items, because
    they are cached. Another package offers a subclass under the entry point group `hopweave.readers`.

    Attributes:
        name: What a `[[sources]]` entry gives as its `format`.
        domain: The domain whose items the reader gives.
        version: A part of the cache key. Raise it whenever the same files would give other items.
        suffixes: The endings, in lower case, by which the default `find` knows the format's files.
        options: The entry's `[sources.options]` table, which is a part of the cache key too. To take options,
            annotate this attribute with a pydantic model.

    Example:
        >>> from hopweave.readers import Article, FieldValue, Reader
        >>> class TownOptions(BaseModel):
        ...     country: str = "Norway"
        >>> class TownReader(Reader[Article]):
        ...     name, domain, version, suffixes = "towns", "encyclopedia", 1, (".txt",)
        ...     options: TownOptions
        ...
        ...     def read(self, names, files):
        ...         with files[names[0]].open() as stream:
        ...             for town in stream.read().decode(errors="replace").split():
        ...                 country = FieldValue(field="country", value=self.options.country)
        ...                 yield Article(id=town, title=town, claims=[country])
    """

    name: ClassVar[str]
    domain: ClassVar[DomainName]
    version: ClassVar[int]
    suffixes: ClassVar[tuple[str, ...]] = ()
    options: BaseModel

    def __init__(self, source: SourceSettings, options: BaseModel) -> None:
        self.source = source
        self.options = options

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        """Picks out the files of this format, in groups that are read together. It should open few, or none.

        By default each file that has one of the `suffixes` is a group of its own.

        Args:
            names: The files that the source's `path` picks, sorted.
            files: Those files, with the ones beside them and in `media`.

        Returns:
            The names in each group, with its main file first.
        """
        return [[name] for name in names if name.lower().endswith(self.suffixes)]

    @abstractmethod
    def read(self, names: Sequence[str], files: Files) -> Iterable[Item | Skipped]:
        """Yields the items of one group, and a `Skipped` for each that it has to leave out.

        Args:
            names: A group that `find` gave.
            files: The source's files. Papers are read in parallel, so their reader gets only those of the group.

        Raises:
            ItemError: The rest of the group cannot be read. It is rejected, and the build goes on.
            SourceError: The source cannot be used at all, which fails its domain.
        """


def read_group(reader: Reader[Item], names: Sequence[str], files: Files) -> Iterator[Item | Skipped]:
    """Reads one group. An `ItemError` costs the rest of that group, and no other."""
    try:
        yield from reader.read(names, files)
    except ItemError as error:
        yield Skipped("file", names[0], error.reason, error.detail)
