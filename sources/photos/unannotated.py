"""This module reads photos that have no annotations. A model annotates them in a later stage."""

from collections.abc import Iterator, Sequence

from hopweave.items import Annotation
from hopweave.settings import IMAGES
from hopweave.sources.base import Files, Reader

PHOTO_SUFFIXES = (".avif", ".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".mpo", ".png", ".tif", ".tiff", ".webp")


class UnannotatedReader(Reader[Annotation]):
    name, domain, version, suffixes = IMAGES, "natural", 1, PHOTO_SUFFIXES

    def read(self, names: Sequence[str], files: Files) -> Iterator[Annotation]:
        return (Annotation(id=name, file=name, things=[], relations=[], origin="model") for name in names)
