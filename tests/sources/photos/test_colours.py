import pytest
from PIL import Image, ImageOps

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


def measured(image, name="bus", attributes=(), outline=(), check_colours=True):
    thing = Thing(id="1", name=name, box=(20, 20, 60, 60), attributes=list(attributes), outline=list(outline))
    annotation = Annotation(id="7", things=[thing], relations=[])
    return load_photo(annotation, encoded(image), check_colours=check_colours).things[0].measured_colour


def by_day(colour, background="gainsboro"):
    image = Image.new("RGB", (100, 100), background)
    image.paste("forestgreen", (0, 90, 100, 100))
    image.paste(colour, (24, 24, 76, 76))
    return image


@pytest.mark.parametrize(("colour", "word"), [("firebrick", "red"), ("royalblue", "blue"), ("gold", "yellow")])
def test_the_colour_of_a_plain_thing_is_measured(colour, word):
    assert measured(by_day(colour)) == word


def test_nothing_is_measured_that_is_in_doubt():
    red = by_day("firebrick")
    halved = red.copy()
    halved.paste("royalblue", (24, 55, 76, 76))
    assert measured(halved) is None
    assert measured(by_day("teal")) is None
    assert measured(by_day("firebrick", background="firebrick")) is None
    assert measured(red, name="bicycle") is None
    assert measured(red, attributes=["striped"]) is None
    assert measured(red, attributes=["blue"]) is None
    assert measured(red, check_colours=False) is None


def test_a_warm_colour_is_not_measured_by_lamplight():
    assert measured(by_day("firebrick", background="burlywood")) is None
    assert measured(by_day("royalblue", background="burlywood")) == "blue"


def test_a_sepia_photo_shows_no_colour():
    sepia = ImageOps.colorize(on_grass("white").convert("L"), "#100800", "#fff4e0")
    assert checked(["white"], sepia) == []


def test_an_outline_says_which_pixels_are_the_things():
    image = by_day("firebrick")
    image.paste("royalblue", (20, 20, 50, 80))
    assert measured(image) is None
    assert measured(image, outline=[[20, 20, 50, 20, 50, 80, 20, 80]]) == "blue"


def test_an_outlined_person_gets_a_top_only_if_it_is_of_one_colour():
    person = Thing(id="1", name="person", box=(35, 5, 30, 80), outline=[[35, 5, 65, 5, 65, 85, 35, 85]])
    annotation = Annotation(id="7", things=[person], relations=[])
    image = by_day("gainsboro")
    image.paste("firebrick", (35, 18, 65, 48))
    image.paste("navy", (35, 48, 65, 85))
    kept, top = load_photo(annotation, encoded(image), check_colours=True).things
    assert (kept.outline, top.name, top.worn_by, top.measured_colour) == ([], "top", "1", "red")
    image.paste("gold", (35, 18, 48, 48))
    assert load_photo(annotation, encoded(image), check_colours=True).things == [kept]
