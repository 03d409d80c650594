"""A published dataset, for reading."""

import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct

from hopweave.errors import DamageError
from hopweave.hashing import digest_bytes
from hopweave.manifest import Manifest, TableFile
from hopweave.records import Document, Image, Question, Reject, World
from hopweave.services.samples import Sample
from hopweave.services.store import Store, open_store
from hopweave.services.tables import REBUILD, read_table, read_verified, to_current_frame, to_frame, to_parquet
from hopweave.services.versions import all_versions, find_version

if TYPE_CHECKING:
    import polars as pl

_MEDIA = re.compile(r"media/([0-9a-f]{32})\.\w+")
_READERS = 8


class Dataset:
    """One version of a dataset. Later builds do not change what it gives."""

    def __init__(self, store: Store, manifest: Manifest) -> None:
        self.manifest = manifest
        self.store = store
        domains = manifest.domains.values()
        self._worlds = [file for domain in domains for file in domain.worlds]
        self._questions = [file for domain in domains for file in domain.questions]
        self._rejects = [file for domain in domains for file in domain.rejects]
        self._images = [file for domain in domains for file in domain.images]

    def __repr__(self) -> str:
        return f"<Dataset {self.store.root}, version {self.manifest.number}>"

    def worlds(self, columns: list[str] | None = None) -> "pl.DataFrame":
        return self._frame(self._worlds, World, columns)

    def questions(self, columns: list[str] | None = None) -> "pl.DataFrame":
        return self._frame(self._questions, Question, columns)

    def rejects(self, columns: list[str] | None = None) -> "pl.DataFrame":
        return self._frame(self._rejects, Reject, columns)

    def documents(self, columns: list[str] | None = None) -> "pl.DataFrame":
        """The passages of the corpus. There are none unless the dataset is open-domain."""
        return self._frame(
            [file for one in self.manifest.domains.values() for file in one.documents], Document, columns
        )

    def images(self, columns: list[str] | None = None) -> "pl.DataFrame":
        """The images of the corpus. There are none unless the dataset is open-domain."""
        return self._frame(self._images, Image, columns)

    def entries(self, domain: str) -> list[World]:
        """The graph of a domain's corpus, in pieces. There are none unless the domain is open."""
        files = self.manifest.domains[domain].entries if domain in self.manifest.domains else []
        return [entry for file in files for entry in read_table(self.store, file, World)]

    def shards(self) -> Iterator[tuple[list[World], list[Question]]]:
        """Typed records, a shard at a time: some worlds, and all the questions about them."""
        for worlds, questions in zip(self._worlds, self._questions, strict=True):
            yield read_table(self.store, worlds, World), read_table(self.store, questions, Question)

    def samples(self) -> Iterator[Sample]:
        """Every question with its world, as typed records."""
        read_image = partial(_read_image, self.store)
        for worlds, questions in self.shards():
            by_id = {world.id: world for world in worlds}
            for question in questions:
                yield Sample(by_id[question.world_id], question, read_image)

    def image(self, image: Image | str) -> bytes:
        """The file of an image, given as its record or its `path`."""
        return _read_image(self.store, image if isinstance(image, str) else image.path)

    def missing_images(self) -> list[str]:
        """The paths of the images that a world or the corpus shows and the dataset lacks."""
        return sorted(self._shown_images().keys() - self._stored_images())

    def damaged_images(self) -> list[str]:
        """The paths of the images whose content is not what was stored. It reads every one."""
        stored = self._stored_images()
        # An image's id is the digest that it is stored under, unless the dataset was made elsewhere.
        paths = sorted(path for path, id in self._shown_images().items() if id in path and path in stored)
        with ThreadPoolExecutor(_READERS) as threads:
            whole = threads.map(lambda path: _is_named_after(path, self.store.read(path)), paths)
            return [path for path, is_whole in zip(paths, whole, strict=True) if not is_whole]

    def history(self) -> list[Manifest]:
        """Every version in the same place, oldest first. One whose manifest is damaged is left out, with a warning."""
        return all_versions(self.store)

    def _shown_images(self) -> dict[str, str]:
        return images_of(self.store, self._worlds, self._images)

    def _stored_images(self) -> set[str]:
        return {f"media/{name}" for name in self.store.names("media")}

    def _frame(self, files: list[TableFile], kind: type[Struct], columns: list[str] | None) -> "pl.DataFrame":
        import polars as pl

        contents = (read_verified(self.store, file) for file in files) if files else [to_parquet([], kind)]
        return pl.concat(to_current_frame(content, kind, columns) for content in contents)


def open_dataset(out: str | os.PathLike[str], version: int | None = None) -> Dataset:
    """The version with this number, or else the latest, in a folder or at an s3:// URL."""
    store = open_store(out)
    return Dataset(store, find_version(store, version))


def images_of(store: Store, worlds: Iterable[TableFile], corpus: Iterable[TableFile]) -> dict[str, str]:
    """The id of each image in these tables, by its path."""
    found: dict[str, str] = {}
    for file in (file for file in worlds if file.rows):
        images = to_frame(read_verified(store, file), ["images"])["images"]
        found.update(images.explode().drop_nulls().struct.unnest().select("path", "id").rows())
    # A corpus image that no question rests on is still there to be searched.
    for file in (file for file in corpus if file.rows):
        found.update(to_frame(read_verified(store, file), ["path", "id"]).select("path", "id").rows())
    return found


def _read_image(store: Store, path: str) -> bytes:
    try:
        content = store.read(path)
    except FileNotFoundError:
        raise DamageError(f"{store.locate(path)} is missing; {REBUILD}") from None
    if not _is_named_after(path, content):
        raise DamageError(f"{store.locate(path)} is damaged; delete it and {REBUILD}")
    return content


def _is_named_after(path: str, content: bytes) -> bool:
    """An image in a dataset from elsewhere may have any name, and then there is nothing to check."""
    named = _MEDIA.fullmatch(path)
    return not named or named[1] == digest_bytes(content)
