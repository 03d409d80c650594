"""This module computes a perceptual hash, by which a photo is known again after it was resized or re-encoded."""

import numpy as np
from PIL import Image

_SIDE = 64
# The cosine transform's frequencies 1 to 8. Frequency 0 is left out: it is mostly sky above ground, which photos share.
_WAVES = np.cos(np.pi * np.outer(np.arange(1, 9), np.arange(_SIDE) + 0.5) / _SIDE) / _SIDE
# In grey levels. Below this the bits would follow the encoder's noise, not the picture.
_MIN_CONTRAST = 0.05


def fingerprint(image: Image.Image) -> int | None:
    """Returns 64 bits, one for each coarse pattern of light and dark, or None for a photo that is too flat."""
    grey = np.asarray(image.convert("F").resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
    strengths = _WAVES @ grey @ _WAVES.T
    if np.median(np.abs(strengths)) < _MIN_CONTRAST:
        return None
    return int.from_bytes(np.packbits(strengths > 0).tobytes())
