"""This module makes one PNG or JPEG of a figure's panels, whatever they came as."""

from collections.abc import Sequence
from io import BytesIO

import pypdfium2
from PIL import Image

from hopweave.errors import ItemError
from hopweave.sources.pictures import MAX_PHOTO_PIXELS, pillow_faults

MAX_SIDE = 1600
MAX_PANELS = 16
SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".webp", ".bmp", ".pdf")
_FORMATS = ["PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP"]
_MAX_ZOOM = 4
_GAP = 16


def is_picture(name: str) -> bool:
    # PLOS puts the size after the type, as in .PNG_M.
    return name.lower().endswith((*SUFFIXES, ".png_s", ".png_m", ".png_l"))


def compose(panels: Sequence[bytes]) -> tuple[bytes, str, tuple[int, int]]:
    """Returns the picture's content, suffix and size."""
    if len(panels) > MAX_PANELS:
        raise too_many_panels()
    with pillow_faults("corrupt picture", f"{', '.join(_FORMATS)} or PDF", _too_many_pixels(), pypdfium2.PdfiumError):
        images = [_draw(panel) if panel.startswith(b"%PDF") else _decode(panel) for panel in panels]
    image = images[0] if len(images) == 1 else _join(images)
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    if all(panel.startswith(b"\xff\xd8") for panel in panels):
        return encode(image, "JPEG"), ".jpg", image.size
    return encode(image, "PNG"), ".png", image.size


def encode(image: Image.Image, format: str) -> bytes:
    buffer = BytesIO()
    image.save(buffer, format, quality=92, compress_level=3)
    return buffer.getvalue()


def _decode(content: bytes) -> Image.Image:
    image: Image.Image = Image.open(BytesIO(content), formats=_FORMATS)
    if image.width * image.height > MAX_PHOTO_PIXELS:
        raise _too_many_pixels()
    if image.mode == "I;16":  # converting would clip 16-bit greys to white
        image = image.point(lambda level: level / 256)
    image = image.convert("RGBA")
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    # Plots are often black lines on nothing, meant for white paper.
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def _draw(content: bytes) -> Image.Image:
    with pypdfium2.PdfDocument(content) as document:
        page = document[0]
        image: Image.Image = page.render(scale=min(_MAX_ZOOM, MAX_SIDE / max(page.get_size()))).to_pil()
        return image.convert("RGB")


def _join(images: Sequence[Image.Image]) -> Image.Image:
    """Joins panels side by side or one above the other, whichever is nearer to a square."""
    widths, heights = [image.width for image in images], [image.height for image in images]
    gaps = _GAP * (len(images) - 1)
    across, down = (sum(widths) + gaps, max(heights)), (max(widths), sum(heights) + gaps)
    in_a_row = max(across) <= max(down)
    sheet = Image.new("RGB", across if in_a_row else down, "white")
    offset = 0
    for image in images:
        sheet.paste(image, (offset, 0) if in_a_row else (0, offset))
        offset += _GAP + (image.width if in_a_row else image.height)
    return sheet


def too_many_panels() -> ItemError:
    return ItemError("picture too large", f"the limit is {MAX_PANELS} panels")


def _too_many_pixels() -> ItemError:
    return ItemError("picture too large", f"the limit is {MAX_PHOTO_PIXELS // 10**6} megapixels")
