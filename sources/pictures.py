"""This module decodes a photo's bytes, within limits, and makes it upright and true in colour."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from hopweave.errors import ItemError
from hopweave.sources.colour_space import as_shown, misleads
from hopweave.sources.photos.boxes import Size

MAX_PHOTO_BYTES = 50 * 2**20
MAX_PHOTO_PIXELS = 64_000_000

_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp", "GIF": ".gif", "BMP": ".bmp"}
_PREVIEW_SIDE = 160


@dataclass(frozen=True)
class DecodedImage:
    """Here `content`, `size` and the RGB `preview` are upright. `stored_size` and `orientation` are as they came."""

    content: bytes
    suffix: str
    size: Size
    preview: Image.Image
    stored_size: Size
    orientation: int


def decode(content: bytes) -> DecodedImage:
    """Decodes a photo to its last pixel, as nothing less shows that it is whole."""
    if len(content) > MAX_PHOTO_BYTES:
        raise ItemError("photo too large", f"the limit is {MAX_PHOTO_BYTES // 2**20} MB")
    with pillow_faults("corrupt photo", ", ".join(_SUFFIXES), _too_many_pixels()):
        return _decode(content)


@contextmanager
def pillow_faults(reason: str, formats: str, too_large: ItemError, *others: type[Exception]) -> Iterator[None]:
    """Turns the many errors by which Pillow reports a bad picture, and any `others`, into `ItemError`."""
    damage: tuple[type[Exception], ...] = (OSError, SyntaxError, ValueError, EOFError, struct.error, *others)
    try:
        # Pillow warns of damaged metadata, which does no harm, and of great sizes, which have a limit here.
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise ItemError(reason, f"it is none of {formats}") from error
    except damage as error:
        raise ItemError(reason, str(error)) from error


def _decode(content: bytes) -> DecodedImage:
    image: Image.Image = Image.open(BytesIO(content), formats=list(_SUFFIXES))
    stored_size = image.size
    if image.width * image.height > MAX_PHOTO_PIXELS:
        raise _too_many_pixels()
    # Many cameras write JPEG files with a second picture inside, which Pillow calls MPO.
    format = image.format if image.format in _SUFFIXES else "JPEG"
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    if orientation in range(2, 9):
        image = ImageOps.exif_transpose(image)
    else:
        orientation = 1
    size = image.size
    # Until its pixels are needed, a JPEG can be decoded straight to a half, a quarter or an eighth, for much less work.
    image.draft("RGB", (_PREVIEW_SIDE, _PREVIEW_SIDE))
    if misleads(image):
        image = as_shown(ImageOps.exif_transpose(Image.open(BytesIO(content), formats=list(_SUFFIXES))))
        format = "JPEG" if format == "JPEG" else "PNG"
        content = _encode(image, format)
    elif orientation != 1:
        content = _encode(image, format)
    preview = image.convert("RGB").reduce(max(1, min(image.size) // _PREVIEW_SIDE))
    return DecodedImage(content, _SUFFIXES[format], size, preview, stored_size, int(orientation))


def _encode(image: Image.Image, format: str) -> bytes:
    buffer = BytesIO()
    image.save(buffer, format, quality=95, icc_profile=image.info.get("icc_profile"))
    return buffer.getvalue()


def _too_many_pixels() -> ItemError:
    return ItemError("photo too large", f"the limit is {MAX_PHOTO_PIXELS // 10**6} megapixels")
