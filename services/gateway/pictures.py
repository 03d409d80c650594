"""This module encodes a request's images within the tightest limits of the large providers."""

import base64
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import PurePosixPath

from PIL import Image, ImageOps

from hopweave.errors import DatasetError
from hopweave.requests import Request, RequestImage, Size
from hopweave.services.store import Store

MAX_SIDE = 2000
"""Anthropic's limit in a request with many pictures. OpenAI scales anything larger down to 2,048."""
MAX_PICTURE_BYTES = 3_700_000
"""In base64 this is Anthropic's 5 MB."""
MAX_REQUEST_BYTES = 14_000_000
"""In base64, and with the text, this is Gemini's 20 MB."""
_TYPES = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp"}
_SHRINK = 0.8
_REMEMBERED = 32


class RequestImages:
    """Encodes images as data URLs, and remembers the last few, which a world's requests share. It is thread-safe."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._url = lru_cache(_REMEMBERED)(self._encode)

    def data_urls(self, request: Request) -> dict[RequestImage, str]:
        pictures = request.pictures
        most_bytes = min(MAX_PICTURE_BYTES, MAX_REQUEST_BYTES // len(pictures))
        return {picture: self._url(picture, most_bytes) for picture in pictures}

    def _encode(self, picture: RequestImage, most_bytes: int) -> str:
        try:
            content = self._store.read(picture.path)
        except FileNotFoundError:
            raise DatasetError(f"{self._store.locate(picture.path)} is missing; build again to restore it") from None
        type = f"image/{PurePosixPath(picture.path).suffix[1:].lower().replace('jpg', 'jpeg')}"
        # Of what Pillow cannot read, the provider is the judge.
        with suppress(OSError, SyntaxError, Image.DecompressionBombError):
            content, type = _fitted(content, picture, most_bytes)
        return f"data:{type};base64,{base64.b64encode(content).decode()}"


def sent_size(picture: RequestImage) -> Size:
    """Gives the size at which an image is sent. One whose size is not known is taken for the largest."""
    size = picture.size if picture.size and min(picture.size) > 0 else (MAX_SIDE, MAX_SIDE)
    return scaled(size, MAX_SIDE / max(size))


def scaled(size: Size, factor: float) -> Size:
    """Scales a size down by a factor, and never up."""
    return size if factor >= 1 else (max(1, round(size[0] * factor)), max(1, round(size[1] * factor)))


def _fitted(content: bytes, picture: RequestImage, most_bytes: int) -> tuple[bytes, str]:
    image: Image.Image = Image.open(BytesIO(content))
    format = "JPEG" if image.format == "MPO" else image.format
    exact = picture.size if picture.is_exact else None
    fits = image.size == exact if exact else max(image.size) <= MAX_SIDE
    if fits and format in _TYPES and len(content) <= most_bytes:
        return content, _TYPES[format]
    image.draft("RGB", (MAX_SIDE, MAX_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    image = upright.resize(exact or scaled(upright.size, MAX_SIDE / max(upright.size)), Image.Resampling.LANCZOS)
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    # Drawings and tables stay sharp, if there is room.
    if format != "JPEG" and len(content := _saved(image, "PNG")) <= most_bytes:
        return content, _TYPES["PNG"]
    while len(content := _saved(image, "JPEG")) > most_bytes and min(image.size) > 2:
        image = image.resize(scaled(image.size, _SHRINK), Image.Resampling.LANCZOS)
    return content, _TYPES["JPEG"]


def _saved(image: Image.Image, format: str) -> bytes:
    buffer = BytesIO()
    image.save(buffer, format, quality=90)
    return buffer.getvalue()
