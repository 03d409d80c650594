"""This module holds the writers' helpers: it copies images, renders templates and streams JSON to files."""

from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import jinja2
import msgspec

from hopweave.records import World
from hopweave.services.dataset import Dataset
from hopweave.services.store import Store

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def copy_images(dataset: Dataset, world: World, folder: Path) -> list[str]:
    """Stores those of the world's images that are not in the folder yet, and gives the relative paths of all."""
    target = Store(str(folder))
    for image in world.images:
        if not Path(target.locate(image.path)).exists():
            target.write(image.path, dataset.image(image))
    return [image.path for image in world.images]


def render(template: str, file: Path, /, **values: object) -> None:
    file.write_bytes(_TEMPLATES.get_template(f"{template}.j2").render(values).encode())


def write_json(file: Path, value: object) -> None:
    file.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


class JsonFiles(ExitStack):
    """A set of JSON files, each of which is opened by its first entry and completed on exit."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._files: dict[str, BinaryIO] = {}

    def add_line(self, name: str, value: object) -> None:
        """Adds to a file of JSON Lines."""
        self._add(name, msgspec.json.encode(value), b"", b"\n", b"\n")

    def add_item(self, name: str, value: object) -> None:
        """Adds to a file that is one array."""
        self._add(name, msgspec.json.encode(value), b"[\n", b",\n", b"\n]\n")

    def add_member(self, name: str, key: str, value: object) -> None:
        """Adds to a file that is one object."""
        self._add(name, msgspec.json.encode({key: value})[1:-1], b"{\n", b",\n", b"\n}\n")

    def _add(self, name: str, entry: bytes, opening: bytes, between: bytes, closing: bytes) -> None:
        if name in self._files:
            self._files[name].write(between + entry)
            return
        path = self._folder / name
        path.parent.mkdir(exist_ok=True)
        file = self._files[name] = self.enter_context(path.open("wb"))
        self.callback(file.write, closing)
        file.write(opening + entry)
