"""This module caches replies. New ones gather in memory for a moment, and go to the store together."""

import logging
import threading
from collections.abc import Callable

import msgspec

from hopweave.errors import DatasetError
from hopweave.services.gateway.replies import RawReply
from hopweave.services.gateway.segment_store import SegmentStore
from hopweave.services.store import Store, is_local

# A killed run loses what has gathered. A local write is nearly free, while S3 charges for each.
_LOCAL_FLUSH_SECONDS = 0.05
_S3_FLUSH_SECONDS = 0.5
_MERGE_SECONDS = 2.0
_FAILURES_BORNE = 10

_log = logging.getLogger(__name__)
_decode = msgspec.json.Decoder(RawReply).decode


def _is_rejection(reply: bytes) -> bool:
    """Tells whether a cached record is a server's rejection, which old caches hold. Those are asked again."""
    return b'"rejection"' in reply and bool(_decode(reply).rejection)


class ReplyCache:
    """The cache of model replies, by the key of their call. It is thread-safe."""

    def __init__(self, store: Store) -> None:
        self._root = store.root
        self._segments = SegmentStore(store, _is_rejection)
        self._unsaved: dict[bytes, bytes] = {}
        self._failures: list[Exception] = []
        self._has_written = False
        self._can_merge = True
        self._closing = threading.Event()
        # Two threads, so that a long merge never holds up a flush.
        self._threads = [
            self._every(_LOCAL_FLUSH_SECONDS if is_local(store.root) else _S3_FLUSH_SECONDS, self._flush),
            self._every(_MERGE_SECONDS, self._merge),
        ]

    def __contains__(self, key: bytes) -> bool:
        return key in self._unsaved or key in self._segments

    def get(self, key: bytes) -> RawReply | None:
        found = self._unsaved.get(key) or self._segments.get(key)
        return _decode(found) if found and not _is_rejection(found) else None

    def put(self, key: bytes, raw: RawReply) -> None:
        self._unsaved[key] = msgspec.json.encode(raw)

    def refresh(self) -> None:
        self._segments.refresh()

    def check(self) -> None:
        """Raises if the store keeps refusing writes, since whatever is bought now would be lost."""
        if len(failures := self._failures) >= _FAILURES_BORNE:
            raise self._unwritable(failures[-1])

    def close(self) -> None:
        self._closing.set()
        for thread in self._threads:
            thread.join()
        self._flush()
        if self._failures:
            raise self._unwritable(self._failures[-1])
        self._merge(everything=True)

    def _flush(self) -> None:
        if not (batch := self._unsaved.copy()):
            return
        try:
            self._segments.add(batch)
        except Exception as error:
            # S3's client has error classes of its own. The batch stays for the next flush.
            self._failures = [*self._failures[-_FAILURES_BORNE:], error]
            return
        self._failures, self._has_written = [], True
        for key in batch:
            del self._unsaved[key]

    def _merge(self, *, everything: bool = False) -> None:
        try:
            if self._has_written and self._can_merge:
                self._segments.merge(everything=everything)
        except Exception as error:
            # Merging only saves objects, so a store that forbids deleting must not fail the build.
            self._can_merge = False
            _log.warning("The reply cache in %s could not be merged: %s", self._root, error)

    def _every(self, seconds: float, chore: Callable[[], None]) -> threading.Thread:
        def repeat() -> None:
            while not self._closing.wait(seconds):
                chore()

        thread = threading.Thread(target=repeat, name="gateway-cache", daemon=True)
        thread.start()
        return thread

    def _unwritable(self, error: Exception) -> DatasetError:
        return DatasetError(f"model replies cannot be saved in {self._root}: {error}")
