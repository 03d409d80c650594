"""This module makes the dataset's store the storage behind Prefect's task cache.

Prefect computes the key through `JobPolicy`, asks `OutcomeStore` whether it has a result, skips the task if so, and
ends the run in the state Cached. Its own result storage cannot serve. That would be a second record on one machine,
and would go on vouching for a job whose tables had been deleted or whose requests had been refused.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from prefect.cache_policies import CachePolicy
from prefect.context import FlowRunContext, TaskRunContext
from prefect.results import ResultStore

from hopweave.hashing import digest
from hopweave.tasks.job import Outcome

Found = list[tuple[str, Outcome | None]]
"""This holds each job's key, with its outcome if the store has all of it."""


class Lookup:
    """A lookup searches the store once for each attempt of a task, on behalf of both the cache and the task."""

    def __init__(self, search: Callable[[], Found]) -> None:
        self._search = search
        self._pending: Found | Exception | None = None

    def prepare(self) -> str | None:
        """Searches, and returns the cache key. An error waits for `take`, since Prefect would only log it here."""
        try:
            self._pending = self._search()
        except Exception as error:
            self._pending = error
            return None
        keys = [key for key, _ in self._pending]
        return keys[0] if len(keys) == 1 else digest(keys)

    @property
    def is_complete(self) -> bool:
        return isinstance(self._pending, list) and all(outcome for _, outcome in self._pending)

    def take(self) -> Found:
        """Returns what was found. It searches now if Prefect did not, as when its caching is switched off."""
        pending, self._pending = self._pending, None
        if isinstance(pending, Exception):
            raise pending
        return pending or self._search()


@dataclass
class JobPolicy(CachePolicy):
    """This is the cache policy of a task whose parameter `lookup` is a `Lookup`, and whose result is a `Found`."""

    def compute_key(
        self, task_ctx: TaskRunContext, inputs: dict[str, Any], flow_parameters: dict[str, Any], **kwargs: Any
    ) -> str | None:
        lookup: Lookup = inputs["lookup"]
        # Any other storage would keep a copy of the outcome, and hand it out unchecked.
        return lookup.prepare() if isinstance(task_ctx.result_store, OutcomeStore) else None


class OutcomeStore(ResultStore):
    """This result store answers from the markers that jobs leave in the dataset's store."""

    def exists(self, key: str) -> bool:
        return _current_lookup().is_complete

    def read(self, key: str, holder: str | None = None) -> Any:
        return self.create_result_record(_current_lookup().take(), key)

    def persist_result_record(self, result_record: object, holder: str | None = None) -> None:
        """Writes nothing, because the job has written its own marker, wherever it ran."""


@contextmanager
def cached_in_store() -> Iterator[None]:
    """Gives an `OutcomeStore` to the tasks that the current flow submits within the block.

    A task's own `result_storage` would have to be saved on the server as a block.
    """
    context = FlowRunContext.get()
    assert context is not None, "jobs run within a flow"
    store = OutcomeStore(result_storage=context.result_store.result_storage)
    with context.model_copy(update={"result_store": store}):
        yield


def _current_lookup() -> Lookup:
    context = TaskRunContext.get()
    assert context is not None, "only a task reads this store"
    lookup: Lookup = context.parameters["lookup"]
    return lookup
