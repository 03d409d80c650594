"""This module stands in for the models during an estimate. It notes what would be sent, and sends nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from random import Random

from hopweave.errors import ItemError, NotSentError
from hopweave.graphs.weaving.weave import Weave
from hopweave.prompts.model import invent, questions
from hopweave.prompts.model.passages import PassageDraft
from hopweave.prompts.model.request_builder import RequestBuilder
from hopweave.prompts.model.wording import Batch
from hopweave.prompts.model.writer import batches
from hopweave.prompts.templates import Prompts
from hopweave.prompts.writers import BuiltinWriter, Drafts, Wording
from hopweave.records import World
from hopweave.requests import Item, Reply, Request, Result
from hopweave.settings import Settings


class Recorder(BuiltinWriter):
    """A recorder is both the `Models` and the `Writer` of an estimate.

    As the models, it answers each request with `NotSentError`. As the writer, it lets the grammar write, and notes what
    a model would have been sent to write the same and to have it read back.
    """

    def __init__(self, settings: Settings) -> None:
        self._builder = RequestBuilder(settings.writer, Prompts(settings.prompts))
        self._requests: dict[Request, None] = {}
        self._taken = 0

    def take(self) -> list[Request]:
        """Returns the requests since the last call. One that was noted before is left out, as it would be cached."""
        new, self._taken = list(self._requests)[self._taken :], len(self._requests)
        return new

    async def ask(self, request: Request, schema: type[Reply]) -> Reply:
        self._note(request)
        raise NotSentError("not sent", "this is an estimate")

    def map(self, work: Callable[[Item], Awaitable[Result]], items: Sequence[Item]) -> list[Result]:
        async def in_order() -> list[Result]:
            return [await work(item) for item in items]

        # The caller's thread may have an event loop running, as a notebook's does.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, in_order()).result()

    def invent(self, weaves: Sequence[tuple[Weave, Random]]) -> list[World | ItemError]:
        self._note(*(invent.request(weave, self._builder) for weave, _ in weaves))
        return super().invent(weaves)

    def write(self, worlds: Sequence[tuple[World, str, Random]]) -> list[World]:
        drafts = [PassageDraft(world, style, copy(rng), self._builder) for world, style, rng in worlds]
        written = super().write(worlds)
        for draft, world in zip(drafts, written, strict=True):
            texts = [passage.text for passage in world.passages]
            self._note(draft.request(list(draft.facts), {}), draft.reader.request(texts))
        return written

    def reword(self, worlds: Sequence[Drafts]) -> list[list[Wording]]:
        for drafts in (part for world in worlds for part in batches(world)):
            batch = Batch(drafts, self._builder)
            self._note(
                batch.request(batch.keys, {}),
                questions.request(batch.reader, [wording.question for _, wording in drafts], self._builder),
                batch.reader.request([str(key) for key in batch.keys if str(key).startswith("From the text")]),
            )
        return super().reword(worlds)

    def _note(self, *requests: Request) -> None:
        self._requests.update(dict.fromkeys(requests))
