"""The dedupe stage keeps each photo of a domain once, and shards the photos of all its sources together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hopweave.errors import ItemError
from hopweave.hashing import digest
from hopweave.items import Photo
from hopweave.services.spool import into_shards
from hopweave.splits import strictness
from hopweave.tasks.domains.jobs import DedupeJob
from hopweave.tasks.domains.photos.ingest import IngestedPhoto
from hopweave.tasks.job import Workspace

MAX_DISTANCE = 3
"""Fingerprints that differ in no more bits than this show the same photo."""

_BAND_BITS = 64 // (MAX_DISTANCE + 1)

Place = tuple[int, int]
"""A place is a shard's number and a row's."""


class PhotoCopy(NamedTuple):
    """This ranks one copy of a photo, and is small enough that all fit in memory. The least is the one to keep."""

    strictness: int
    sparseness: int
    id: str
    tiebreak: str
    place: Place
    image_id: str
    fingerprint: int | None

    @classmethod
    def of(cls, item: IngestedPhoto, place: Place) -> "PhotoCopy":
        photo = item.photo
        return cls(
            strictness(photo.split if item.pinned else None),
            -len(photo.relations) - sum(1 + len(thing.attributes) for thing in photo.things),
            photo.id,
            digest(photo),
            place,
            photo.image_id,
            None if item.fingerprint is None else int(item.fingerprint, 16),
        )


@dataclass(frozen=True)
class DedupePhotos(DedupeJob):
    version = 1

    def depends_on(self) -> object:
        return sorted(file.digest for file in self.items), self.settings.shard_size

    def work(self, space: Workspace) -> None:
        copies = [PhotoCopy.of(item, place) for place, item in self._ingested(space)]
        dropped = set()
        for copy, why in find_duplicates(copies):
            space.reject("photo", copy.id, ItemError("duplicate photo", why))
            dropped.add(copy.place)
        kept = ((item.photo.id, item.photo) for place, item in self._ingested(space) if place not in dropped)
        for shard, photos in into_shards(kept, Photo, self.settings.shard_size):
            space.write(shard, photos, Photo)
        space.keep(photo=len(copies) - len(dropped))

    def _ingested(self, space: Workspace) -> Iterator[tuple[Place, IngestedPhoto]]:
        for shard, file in enumerate(self.items):
            for row, item in enumerate(space.read(file, IngestedPhoto)):
                yield (shard, row), item


def find_duplicates(copies: Iterable[PhotoCopy]) -> Iterator[tuple[PhotoCopy, str]]:
    """Yields each copy that loses to a better one of the same photo, with the reason."""
    # One id in one source always falls in one shard. In two sources it may well name two photos.
    ids: set[tuple[int, str]] = set()
    files: dict[str, str] = {}
    looks = _FingerprintIndex()
    for copy in sorted(copies):
        if (copy.place[0], copy.id) in ids:
            yield copy, "its source has this id twice"
        elif copy.image_id in files:
            yield copy, f"the same file as {files[copy.image_id]}"
        elif copy.fingerprint is not None and (twin := looks.find(copy.fingerprint)) is not None:
            yield copy, f"looks the same as {twin}"
        else:
            ids.add((copy.place[0], copy.id))
            files[copy.image_id] = copy.id
            if copy.fingerprint is not None:
                looks.add(copy.fingerprint, copy.id)


class _FingerprintIndex:
    """Three differing bits cannot touch all four bands, so only fingerprints that share a band need comparing."""

    def __init__(self) -> None:
        self._by_band: defaultdict[tuple[int, int], list[tuple[int, str]]] = defaultdict(list)

    def add(self, fingerprint: int, id: str) -> None:
        for band in self._bands(fingerprint):
            self._by_band[band].append((fingerprint, id))

    def find(self, fingerprint: int) -> str | None:
        for band in self._bands(fingerprint):
            for other, id in self._by_band.get(band, ()):
                if (fingerprint ^ other).bit_count() <= MAX_DISTANCE:
                    return id
        return None

    @staticmethod
    def _bands(fingerprint: int) -> list[tuple[int, int]]:
        return [(shift, (fingerprint >> shift) % 2**_BAND_BITS) for shift in range(0, 64, _BAND_BITS)]
