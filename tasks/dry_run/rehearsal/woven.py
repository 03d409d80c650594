"""What the domains whose text is invented have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from hopweave.graphs.weaving.weave import Weave
from hopweave.prompts.model import invent, questions
from hopweave.prompts.model.passages import PassageDraft
from hopweave.prompts.model.request_builder import RequestBuilder
from hopweave.prompts.model.writer import batches
from hopweave.prompts.templates import Prompts
from hopweave.records import World
from hopweave.requests import Models, Request
from hopweave.tasks.dry_run.rehearsal.base import Entry, Item, Rehearsal, Woven
from hopweave.tasks.questions.filter import filter_questions
from hopweave.tasks.questions.sample import chains_of, sample_questions
from hopweave.tasks.questions.text import styled, write_text


class WovenRehearsal(Rehearsal[Entry, Item]):
    @abstractmethod
    def shapes(self, items: Sequence[Item]) -> Iterator[Weave]:
        """They are the same for every writer."""

    @abstractmethod
    def worlds(self, items: Sequence[Item], models: Models | None) -> list[World]:
        """Without passages."""

    def weave(self, items: Sequence[Item], models: Models | None) -> Woven:
        settings = self.settings_for(models)
        worlds = write_text(self.worlds(items, models), settings, self.log, models)
        return filter_questions(worlds, sample_questions(worlds, settings, self.log, models), settings, self.log)

    def writer_requests(self, items: Sequence[Item]) -> Iterator[Request]:
        builder = RequestBuilder(self.settings.writer, Prompts(self.settings.prompts))
        for shape in self.shapes(items):
            yield invent.request(shape, builder)
        for world in write_text(self.worlds(items, None), self.settings_for(None), self.log):
            draft = PassageDraft(*styled(world, self.settings), builder)
            yield draft.request(list(draft.facts), {})
            yield draft.reader.request([passage.text for passage in world.passages])
            for batch, drafts in batches(*chains_of(world, self.settings), builder):
                yield batch.request(batch.keys, {})
                yield questions.request(batch.reader, [wording.question for wording in drafts], builder)
                yield batch.reader.request([str(key) for key in batch.keys if str(key).startswith("From the text")])
