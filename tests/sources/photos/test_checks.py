from io import BytesIO

import pytest
from PIL import ExifTags, Image

from hopweave.errors import ItemError
from hopweave.items import Annotation, Thing, ThingRelation
from hopweave.sources.photos.checks import MAX_PHOTO_BYTES, load_photo, media_candidates
from tests.sources.samples import blotches, encoded, triples

BOX = (20, 30, 60, 40)
# For each EXIF orientation, how a camera would have stored an upright picture.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def load(content, boxes=(BOX,), size=(240, 160), predicates=()):
    things = [Thing(id=str(n), name="cup", box=box) for n, box in enumerate(boxes)]
    relations = [ThingRelation(subject="0", predicate=predicate, object="1") for predicate in predicates]
    annotation = Annotation(id="7", width=size[0], height=size[1], things=things, relations=relations)
    return load_photo(annotation, content, check_colours=False)


def as_a_camera_stores(image, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return encoded(image.transpose(STORED[orientation]), exif=exif)


def candidates(id, file=None):
    return media_candidates(Annotation(id=id, file=file, things=[], relations=[]))


def test_a_photo_is_sought_by_its_file_name_or_else_its_id():
    assert candidates("7", "./val/a..b.jpg") == ["val/a..b.jpg"]
    assert candidates("7", ".\\val\\\\a.jpg") == candidates("val\\a.jpg") == ["val/a.jpg"]
    assert candidates("7") == ["7.jpg", "7.jpeg", "7.png", "7.webp"]


@pytest.mark.parametrize("slash", ["/", "\\"])
@pytest.mark.parametrize("name", ["/a.jpg", "../a.jpg", "a/../../b.jpg", "C:a.jpg", "s3://b/a.jpg", "//b/a", "a\0"])
def test_a_name_cannot_reach_outside_the_folder(name, slash):
    name = name.replace("/", slash)
    for arguments in ([name], ["7", name]):
        with pytest.raises(ItemError, match="unsafe media name"):
            candidates(*arguments)


@pytest.mark.parametrize(("format", "suffix"), [("JPEG", ".jpg"), ("PNG", ".png"), ("WEBP", ".webp")])
def test_an_upright_photo_is_stored_unchanged(format, suffix):
    content = encoded(blotches(), format)
    photo = load(content)
    assert (photo.content, photo.suffix, photo.width, photo.height) == (content, suffix, 240, 160)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("share", [0, 0.01, 0.9])
def test_a_truncated_photo_is_corrupt(format, share):
    content = encoded(blotches(), format)
    with pytest.raises(ItemError, match="corrupt photo"):
        load(content[: int(len(content) * share)])


def test_a_photo_past_a_limit_is_refused():
    for content in (bytes(MAX_PHOTO_BYTES + 1), encoded(Image.new("1", (9000, 8000)))):
        with pytest.raises(ItemError, match="photo too large"):
            load(content)


@pytest.mark.parametrize("orientation", STORED)
def test_exif_rotation_makes_no_difference(orientation):
    photo, plain = load(as_a_camera_stores(blotches(), orientation)), load(encoded(blotches()))
    stored = Image.open(BytesIO(photo.content))
    assert stored.tobytes() == blotches().tobytes()
    assert ExifTags.Base.Orientation not in stored.getexif()
    assert (photo.things, photo.fingerprint) == (plain.things, plain.fingerprint)


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_drawn_on_a_photo_lying_sideways_turn_with_it(orientation):
    image = Image.new("L", (240, 160))
    image.paste(255, (20, 30, 80, 70))
    left, top, right, bottom = image.transpose(STORED[orientation]).getbbox()
    boxes = [(left, top, right - left, bottom - top), (0, 0, 9, 9)]
    photo = load(as_a_camera_stores(image, orientation), boxes, (160, 240), ["on", "to the left of"])
    assert (photo.things[0].box, triples(photo)) == (BOX, [("0", "on", "1")])


@pytest.mark.parametrize(("real", "stated"), [((240, 160), (None, None)), ((240, 238), (238, 240))])
def test_boxes_on_a_sideways_photo_are_known_without_a_size_or_when_it_is_nearly_square(real, stated):
    image = Image.new("L", real)
    image.paste(255, (20, 30, 80, 70))
    left, top, right, bottom = image.transpose(STORED[6]).getbbox()
    photo = load(as_a_camera_stores(image, 6), [(left, top, right - left, bottom - top)], stated)
    assert photo.things[0].box == BOX


def test_boxes_with_no_size_that_fit_the_upright_photo_stay():
    assert load(as_a_camera_stores(blotches(), 6), size=(None, None)).things[0].box == BOX


@pytest.mark.parametrize(("size", "box"), [((120, 81), (10, 15, 30, 20)), ((480, 480), (40, 90, 120, 120))])
def test_boxes_follow_a_resize(size, box):
    assert load(encoded(blotches(size=size))).things[0].box == box


def test_a_photo_of_another_shape_is_refused_with_both_sizes():
    with pytest.raises(ItemError, match="is 160x240, but was annotated as 240x160"):
        load(encoded(blotches(size=(160, 240))))


def test_boxes_are_clipped_and_those_outside_go_with_their_relations():
    photo = load(encoded(blotches()), [(-5, 150, 20, 20), (240, 0, 9, 9)], predicates=["on"])
    assert ([thing.box for thing in photo.things], photo.relations) == ([(0, 150, 15, 10)], [])


@pytest.mark.parametrize("seed", range(5))
def test_a_fingerprint_knows_a_copy_from_another_photo(seed):
    original = load(encoded(blotches(seed))).fingerprint
    copy = load(encoded(blotches(seed).resize((150, 100)), "JPEG", quality=60)).fingerprint
    other = load(encoded(blotches(seed + 100))).fingerprint
    assert 0 <= original < 2**64
    assert (original ^ copy).bit_count() <= 3
    assert (original ^ other).bit_count() > 10


def test_a_flat_photo_has_no_fingerprint():
    assert load(encoded(Image.new("RGB", (240, 160), "teal"))).fingerprint is None


def test_sixteen_bit_greys_are_not_taken_for_white():
    grey = blotches().convert("L")
    deep = grey.convert("I").point(lambda level: level * 256).convert("I;16")
    assert load(encoded(deep)).fingerprint == load(encoded(grey)).fingerprint
