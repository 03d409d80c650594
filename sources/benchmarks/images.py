"""This module finds a benchmark's images, checks them and has them stored."""

import os
from collections.abc import Sequence
from pathlib import Path

from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.hashing import digest_bytes
from hopweave.records import Image
from hopweave.sources.pictures import MAX_PHOTO_BYTES, decode


class Images:
    """This finds the images under some folders. Each file is read once, however many questions show it."""

    def __init__(self, folders: Sequence[Path], save: Save) -> None:
        self.folders = folders
        self._save = save
        self._known: dict[str, Image] = {}

    def named(self, name: str) -> Image:
        if name not in self._known:
            with self._find(name).open("rb") as stream:
                self._known[name] = self.holding(stream.read(MAX_PHOTO_BYTES + 1), name)
        return self._known[name]

    def holding(self, content: bytes, name: str) -> Image:
        try:
            picture = decode(content)
        except ItemError as error:
            raise ItemError("bad image", f"the image {name} cannot be used ({error})") from None
        path, (width, height) = self._save(picture.content, picture.suffix), picture.size
        return Image(id=digest_bytes(picture.content), path=path, source=name, width=width, height=height)

    def _find(self, name: str) -> Path:
        for folder in self.folders:
            file = Path(os.path.normpath(folder / name.replace("\\", "/")))
            # Images are sent to a provider, so a record that someone else wrote must not name just any file.
            if file.is_relative_to(folder) and file.is_file():
                return file
        where = " or ".join(map(str, self.folders))
        raise ItemError("missing image", f"the image {name} is not under {where}; give its folder with --media")
