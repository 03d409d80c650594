from io import BytesIO

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from hopweave.sources.pictures import decode
from tests.sources.samples import blotches, encoded

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
# With the tags of two primaries exchanged, what is stored as red is shown as blue.
SWAPPED = SRGB.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def assert_shows(picture, colour):
    """The preview, and the stored file when it is read with no regard for profiles or transparency."""
    stored = Image.open(BytesIO(picture.content))
    assert (stored.mode, stored.size, stored.info.get("icc_profile")) == ("RGB", picture.size, None)
    for image in (stored, picture.preview):
        assert np.abs(np.asarray(image, int) - colour).max() <= 4


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_profile_that_changes_the_colours_is_applied(format):
    assert_shows(decode(encoded(Image.new("RGB", (800, 400), (200, 0, 0)), format, icc_profile=SWAPPED)), (0, 0, 200))


def test_a_photo_is_both_recoloured_and_turned():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture = decode(encoded(Image.new("RGB", (80, 40), (200, 0, 0)), "JPEG", icc_profile=SWAPPED, exif=exif))
    assert picture.size == (40, 80)
    assert_shows(picture, (0, 0, 200))


@pytest.mark.parametrize(("mode", "profile"), [("RGB", SRGB), ("RGBA", SRGB), ("L", SRGB), ("RGB", b"damaged")])
def test_a_profile_that_changes_nothing_leaves_the_file_as_it_is(mode, profile):
    content = encoded(blotches().convert(mode), icc_profile=profile)
    assert decode(content).content == content


def test_cmyk_is_stored_as_rgb():
    assert_shows(decode(encoded(Image.new("CMYK", (80, 40), (0, 255, 255, 0)), "JPEG")), (255, 0, 0))


def test_sixteen_bit_greys_are_stored_in_eight():
    assert_shows(decode(encoded(Image.new("I;16", (80, 40), 100 * 257))), (100, 100, 100))


@pytest.mark.parametrize(
    "content",
    [
        encoded(Image.new("RGBA", (80, 40), (200, 0, 0, 0))),
        encoded(Image.new("LA", (80, 40), (9, 0))),
        encoded(Image.new("P", (80, 40)), "GIF", transparency=0),
    ],
    ids=["RGBA", "LA", "GIF"],
)
def test_what_is_transparent_is_white(content):
    assert_shows(decode(content), (255, 255, 255))
