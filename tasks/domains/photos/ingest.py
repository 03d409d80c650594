"""The ingest stage opens each photo, stores it by content, and gives it a split."""

from dataclasses import dataclass

from msgspec import Struct

from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.hashing import digest_bytes
from hopweave.items import Photo
from hopweave.settings import SourceSettings, SplitSettings
from hopweave.sources.photos.checks import MAX_PHOTO_BYTES, load_photo
from hopweave.splits import split_of
from hopweave.tasks.domains.jobs import IngestJob
from hopweave.tasks.domains.photos.source import ListedPhoto
from hopweave.tasks.job import Workspace


class IngestedPhoto(Struct):
    """This photo may yet prove to be a duplicate. `fingerprint` is in hex, as Parquet's integers are signed."""

    photo: Photo
    fingerprint: str | None
    pinned: bool


@dataclass(frozen=True)
class IngestPhotos(IngestJob):
    version = 5

    def depends_on(self) -> object:
        source = self.source.values_of("split", "licence", "check_colours", "complete", "model")
        return self.listed.digest, source, self.settings.values_of("splits")

    def work(self, space: Workspace) -> None:
        arrivals = []
        for entry in space.read(self.listed, ListedPhoto):
            try:
                arrivals.append(ingest_photo(entry, self.source, self.settings.splits, space.write_media))
            except ItemError as error:
                space.reject("photo", entry.annotation.id, ItemError(error.reason, f"{entry.name}: {error.detail}"))
        space.write("arrivals", arrivals, IngestedPhoto)
        space.keep(photo=len(arrivals))


def ingest_photo(entry: ListedPhoto, source: SourceSettings, splits: SplitSettings, save: Save) -> IngestedPhoto:
    annotation = entry.annotation
    loaded = load_photo(annotation, _content(entry), check_colours=source.check_colours)
    complete = annotation.complete if source.complete is None else source.complete
    photo = Photo(
        id=annotation.id,
        image_id=digest_bytes(loaded.content),
        path=save(loaded.content, loaded.suffix),
        width=loaded.width,
        height=loaded.height,
        licence=annotation.licence or source.licence,
        split=source.split or split_of(annotation.id, splits),
        things=loaded.things,
        relations=loaded.relations,
        origin=annotation.origin,
        annotator=source.model,
        complete=complete,
        classes=annotation.classes if complete else (),
    )
    fingerprint = None if loaded.fingerprint is None else f"{loaded.fingerprint:016x}"
    return IngestedPhoto(photo, fingerprint, pinned=source.split is not None)


def _content(entry: ListedPhoto) -> bytes:
    if entry.file.size > MAX_PHOTO_BYTES:
        raise ItemError("photo too large", f"the limit is {MAX_PHOTO_BYTES >> 20} MiB")
    # A failure to read may pass, so it fails the job instead of being cached as a reject.
    with entry.file.open() as stream:
        return stream.read()
