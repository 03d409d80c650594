"""This module gives the colours that a viewer shows for a photo, which its bare values may not be."""

from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms

_SAMPLE_SIDE = 48
_MISLEADING_LEVELS = 48
_MISLEADING_SHARE = 0.1


def as_shown(image: Image.Image) -> Image.Image:
    """Returns the photo in 8-bit sRGB, on white where it is transparent."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # converting would clip 16-bit greys to white
        image = image.point(lambda level: level / 256).convert("L")
    opaque = image.convert({"CMYK": "CMYK", "L": "L", "LA": "L"}.get(image.mode, "RGB"))
    shown = opaque.convert("RGB")
    if profile:
        # Viewers pass over a profile that is damaged, or that is for another kind of picture.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            shown = ImageCms.profileToProfile(opaque, BytesIO(profile), srgb, outputMode="RGB") or shown
    if image.has_transparency_data:
        shown = Image.composite(shown, Image.new("RGB", shown.size, "white"), image.convert("RGBA"))
    shown.info = {}
    return shown


def misleads(image: Image.Image) -> bool:
    """Says whether a program that takes the bare values for RGB, as most loaders do, would see another picture."""
    if image.mode == "CMYK" or image.mode.startswith("I"):
        return True
    if image.has_transparency_data and image.convert("RGBA").getchannel("A").getextrema() != (255, 255):
        return True
    if not image.info.get("icc_profile"):
        return False
    sample = image.resize((_SAMPLE_SIDE, _SAMPLE_SIDE), Image.Resampling.NEAREST)
    shift = np.abs(np.asarray(sample.convert("RGB"), np.int16) - np.asarray(as_shown(sample), np.int16)).max(axis=2)
    return bool((shift > _MISLEADING_LEVELS).mean() > _MISLEADING_SHARE)
