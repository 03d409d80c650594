import pytest
from PIL import Image

from hopweave.items import Annotation, Thing
from hopweave.sources.photos.checks import load_photo
from tests.sources.samples import encoded


def checked(attributes, image, check_colours=True):
    thing = Thing(id="1", name="bus", box=(20, 20, 60, 60), attributes=attributes)
    annotation = Annotation(id="7", things=[thing], relations=[])
    return load_photo(annotation, encoded(image), check_colours=check_colours).things[0].attributes


def on_grass(colour):
    image = Image.new("RGB", (100, 100), "forestgreen")
    image.paste(colour, (28, 28, 72, 72))
    return image


@pytest.mark.parametrize(
    ("word", "colour"),
    [
        ("red", "firebrick"),
        ("dark blue", "navy"),
        ("grey", "gray"),
        ("white", "gainsboro"),
        ("black", "black"),
        ("brown", "saddlebrown"),
        ("pink", "pink"),
    ],
)
def test_a_colour_is_kept_only_where_it_is_seen(word, colour):
    assert checked([word, "parked"], on_grass(colour)) == [word, "parked"]
    assert checked([word, "parked"], on_grass("yellow")) == ["parked"]


def test_a_stripe_does_not_colour_the_whole_thing():
    image = on_grass("red")
    image.paste("white", (28, 45, 72, 55))
    assert (checked(["white"], image), checked(["red"], image)) == ([], ["red"])


def test_a_black_and_white_photo_shows_no_colour():
    assert checked(["white"], on_grass("white").convert("L")) == []


def test_two_colours_are_left_alone_but_two_spellings_are_one_colour():
    assert checked(["blue", "white"], on_grass("red")) == ["blue", "white"]
    assert checked(["gray", "grey"], on_grass("red")) == []


def test_the_check_can_be_turned_off():
    assert checked(["blue"], on_grass("red"), check_colours=False) == ["blue"]
