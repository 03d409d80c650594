"""This module encodes images as data URLs, which load with no server, credentials or link that expires."""

import base64
import io
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import PIL.Image
from PIL import ImageDraw

from hopweave.records import Box, Image

_LIGHT_BYTES = 150_000
_WHOLE_SIDE, _MARKED_SIDE = 1600, 900
_AS_THEY_ARE = {"JPEG": "image/jpeg", "PNG": "image/png"}


class DataUrls:
    """Encodes images as data URLs. The samples of a world share its images, so each is read only once."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = lru_cache(maxsize=64)(read)
        self.whole = cache(self._whole)

    def marked(self, image: Image, boxes: Iterable[Box]) -> str:
        picture = _fitted(self._read(image.path), _MARKED_SIDE)
        scale, pen = picture.width / image.width, ImageDraw.Draw(picture)
        for x, y, width, height in sorted(boxes):
            left, top, right, bottom = (edge * scale for edge in (x, y, x + width, y + height))
            # Two tones, so that the box shows on any ground.
            pen.rectangle((left - 4, top - 4, right + 4, bottom + 4), outline="white", width=5)
            pen.rectangle((left - 3, top - 3, right + 3, bottom + 3), outline="#e6007e", width=3)
        return _encoded(picture)

    def _whole(self, path: str) -> str:
        content = self._read(path)
        kind = _AS_THEY_ARE.get(PIL.Image.open(io.BytesIO(content)).format or "")
        return _url(kind, content) if kind and len(content) <= _LIGHT_BYTES else _encoded(_fitted(content, _WHOLE_SIDE))


def _fitted(content: bytes, side: int) -> PIL.Image.Image:
    picture = PIL.Image.open(io.BytesIO(content))
    picture.thumbnail((side, side))
    ground = PIL.Image.new("RGBA", picture.size, "white")
    return PIL.Image.alpha_composite(ground, picture.convert("RGBA")).convert("RGB")


def _encoded(picture: PIL.Image.Image) -> str:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=85)
    return _url("image/jpeg", file.getvalue())


def _url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
