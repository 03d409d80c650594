"""This module keeps the reply cache's segments in the store, with an index of where each reply lies.

Several processes may share them without locks. A segment has a name that no other will take, and is deleted only
after a merged segment holds its replies. So whoever finds a segment gone lists the folder again.
"""

import threading
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial

from hopweave.services.gateway import segments
from hopweave.services.store import Store

FOLDER = "replies/v1"
"""The format's version is in the name, so releases that differ in it leave each other's files alone."""

FULL_SIZE = 16 << 20
_SUFFIX = ".segment"
_MERGE_AT = 32
# Replies are mostly read in the order they were written, so one download of a block serves many.
_BLOCK_SIZE = 256 << 10
_BLOCKS_HELD = 128
_RELISTINGS = 5
_FIELD = 1 << 32

Entries = Iterable[tuple[bytes, int, int]]


class SegmentStore:
    """Reads, adds and merges the segments of the reply cache. It is thread-safe."""

    def __init__(self, store: Store, is_obsolete: Callable[[bytes], bool] = lambda _: False) -> None:
        self._store = store
        self._is_obsolete = is_obsolete
        self._lock = threading.Lock()
        # Keeps listing and merging apart, so that a stale listing cannot undo a merge. Adding never waits for it.
        self._upkeep = threading.Lock()
        self._paths: list[str] = []
        self._sizes: dict[str, int] = {}
        # A place is (path's number, start, end) in one integer, which takes far less memory than a tuple.
        self._places: dict[bytes, int] = {}
        self._block = lru_cache(_BLOCKS_HELD)(self._read_block)

    def __contains__(self, key: bytes) -> bool:
        return key in self._places

    def get(self, key: bytes) -> bytes | None:
        for _ in range(_RELISTINGS):
            if (place := self._places.get(key)) is None:
                return None
            try:
                return segments.verified(key, self._record(place))
            except FileNotFoundError:
                self.refresh()
        return None

    def add(self, replies: Mapping[bytes, bytes]) -> None:
        path = f"{FOLDER}/{time.time_ns():020d}-{uuid.uuid4().hex[:12]}{_SUFFIX}"
        content = segments.pack(replies)
        self._store.write(path, content)
        self._index(path, len(content), segments.entries_in(content))

    def refresh(self) -> None:
        """Takes in what other processes have written."""
        with self._upkeep:
            for _ in range(_RELISTINGS):
                with suppress(FileNotFoundError):
                    self._index_new()
                    return

    def merge(self, *, everything: bool = False) -> None:
        """Joins small segments once there are many. `everything` joins all that are not full, however few."""
        with self._upkeep:
            small = sorted((size, path) for path, size in self._sizes.copy().items() if size < FULL_SIZE)
            if len(small) < (2 if everything else _MERGE_AT):
                return
            chosen: list[str] = []
            total = 0
            for size, path in small:
                # A large segment waits until half as much has gathered, so that a reply is rewritten only a few times.
                if total >= FULL_SIZE or (not everything and len(chosen) >= _MERGE_AT // 2 and size > 2 * total):
                    break
                chosen.append(path)
                total += size
            self._join(sorted(chosen))

    def _join(self, paths: list[str]) -> None:
        replies: dict[bytes, bytes] = {}
        for path in paths:
            with suppress(FileNotFoundError):
                # In a segment with a new name, an obsolete record would hide the reply that has taken its place.
                found = segments.unpack(self._store.read(path))
                replies |= {key: reply for key, reply in found.items() if not self._is_obsolete(reply)}
        if replies:
            self.add(replies)
        for path in paths:
            self._store.delete(path)
            del self._sizes[path]

    def _index_new(self) -> None:
        listed = {f"{FOLDER}/{name}": size for name, size in self._store.sizes(FOLDER).items()}
        # Oldest first, so that a reply that was bought again takes the place of its damaged record.
        paths = sorted(path for path in listed if path.endswith(_SUFFIX) and path not in self._sizes)

        def table(path: str) -> Entries:
            return segments.entries(partial(self._store.read_range, path), listed[path])

        with ThreadPoolExecutor(8) as pool:
            for path, entries in zip(paths, pool.map(table, paths), strict=True):
                self._index(path, listed[path], entries)

    def _index(self, path: str, size: int, table: Entries) -> None:
        with self._lock:
            number = len(self._paths)
            self._paths.append(path)
            self._places.update((key, (number * _FIELD + start) * _FIELD + end) for key, start, end in table)
            self._sizes[path] = size

    def _record(self, place: int) -> bytes:
        rest, end = divmod(place, _FIELD)
        number, start = divmod(rest, _FIELD)
        first, last = start // _BLOCK_SIZE, (end - 1) // _BLOCK_SIZE
        blocks = b"".join([self._block(self._paths[number], block) for block in range(first, last + 1)])
        return blocks[start - first * _BLOCK_SIZE : end - first * _BLOCK_SIZE]

    def _read_block(self, path: str, block: int) -> bytes:
        return self._store.read_range(path, block * _BLOCK_SIZE, (block + 1) * _BLOCK_SIZE)
