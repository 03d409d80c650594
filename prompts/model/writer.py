"""The model writer as the stages see it."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.weaving.weave import Weave
from hopweave.prompts.grammar.passages import write_passages
from hopweave.prompts.model.invent import invent
from hopweave.prompts.model.passages import PassageDraft
from hopweave.prompts.model.request_builder import RequestBuilder
from hopweave.prompts.model.wording import Batch
from hopweave.prompts.writers import BuiltinWriter, Drafts, Wording, credit
from hopweave.records import World
from hopweave.requests import Models
from hopweave.settings import BUILTIN

BATCH_QUESTIONS = 25
"""Questions to a request. More would risk the output limit of smaller models."""


class ModelWriter:
    """Asks the model, and lets the grammar stand in for what it gets wrong only if `fallback` is set."""

    def __init__(self, builder: RequestBuilder, models: Models) -> None:
        self._builder = builder
        self._models = models
        self._name = builder.settings.model
        self._fallback = builder.settings.fallback

    def invent(self, weaves: Sequence[tuple[Weave, Random]]) -> list[World | ItemError]:
        async def one(item: tuple[Weave, Random]) -> World | ItemError:
            try:
                result = await invent(item[0], self._builder, self._models)
            except ItemError as error:
                result = error
            if isinstance(result, World):
                return replace(result, writer=self._name)
            return BuiltinWriter().invent([item])[0] if self._fallback else result

        return self._models.map(one, weaves)

    def write(self, worlds: Sequence[tuple[World, str, Random]]) -> list[World | ItemError]:
        async def one(item: tuple[World, str, Random]) -> World | ItemError:
            result = await PassageDraft(*item, self._builder).write(self._models)
            if isinstance(result, World):
                return replace(result, writer=credit(result.writer, self._name))
            return replace(write_passages(*item), writer=credit(item[0].writer, BUILTIN)) if self._fallback else result

        return self._models.map(one, worlds)

    def reword(self, worlds: Sequence[Drafts]) -> list[list[Wording | ItemError]]:
        async def one(drafts: Drafts) -> list[Wording | ItemError]:
            wordings: list[Wording | ItemError] = []
            for batch in batches(drafts):
                for result, (_, draft) in zip(await Batch(batch, self._builder).word(self._models), batch, strict=True):
                    wordings.append(draft if self._fallback and isinstance(result, ItemError) else result)
            return wordings

        return self._models.map(one, worlds)


def batches(drafts: Drafts) -> list[Drafts]:
    """A world's chains, cut into those that go in one request."""
    return [drafts[start : start + BATCH_QUESTIONS] for start in range(0, len(drafts), BATCH_QUESTIONS)]
