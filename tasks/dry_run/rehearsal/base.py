"""What a preview and an estimate need of a domain."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import ClassVar, Generic, TypeVar

from hopweave.callbacks import Save
from hopweave.records import Question, World
from hopweave.requests import Models, Request
from hopweave.settings import Settings, SourceSettings, WriterSettings
from hopweave.tasks.stage_log import StageLog

Entry = TypeVar("Entry")
Item = TypeVar("Item")
Woven = tuple[list[World], list[Question]]


class Rehearsal(ABC, Generic[Entry, Item]):
    """An entry has been found in a source, and becomes an item when it is opened.

    Of the models, only the writer takes part. The others are shown pictures from the store, and nothing is stored.
    """

    unit: ClassVar[str]
    batch: ClassVar[int]
    """Enough entries for several worlds, and few enough to open in a second or two."""

    def __init__(self, settings: Settings, domain: str, save: Save) -> None:
        """`save` is for a picture that has no file yet."""
        self.settings = settings
        self.sources = [source for source in settings.sources if source.domain == domain]
        self.save = save
        self.log = StageLog(domain, "preview")

    @property
    def has_rounds(self) -> bool:
        """Whether a build would weave the items again to reach `questions.count`."""
        return True

    @abstractmethod
    def find(self, source: SourceSettings) -> Iterator[Entry]:
        """Streams a source, and opens none of its media."""

    @abstractmethod
    def open(self, source: SourceSettings, entries: Sequence[Entry]) -> Iterator[Item]:
        """Adds to `log` what it cannot use."""

    @abstractmethod
    def weave(self, items: Sequence[Item], models: Models | None) -> Woven:
        """One round of proven questions. Without `models`, the grammar writes them."""

    @abstractmethod
    def writer_requests(self, items: Sequence[Item]) -> Iterator[Request]:
        """What a model writer would be sent in each round."""

    def reader_requests(self, entries: Sequence[Entry], items: Sequence[Item]) -> Iterator[Request]:
        """What models would be sent once, before the first round."""
        return iter(())

    def entries(self) -> Iterator[tuple[SourceSettings, Entry]]:
        return ((source, entry) for source in self.sources for entry in self.find(source))

    def items(self, entries: Sequence[tuple[SourceSettings, Entry]]) -> list[Item]:
        runs = groupby(entries, itemgetter(0))
        return [item for source, run in runs for item in self.open(source, [entry for _, entry in run])]

    def settings_for(self, models: Models | None) -> Settings:
        writer = self.settings.writer if models else WriterSettings(styles=self.settings.writer.styles)
        papers = self.settings.papers.model_copy(update={"vision_model": None})
        return self.settings.model_copy(update={"writer": writer, "papers": papers})
