import pytest

from hopweave.graphs.photos.pointers import Album, landmark_phrase
from hopweave.graphs.weaving.scene import build_scene
from tests.scenes import LEFT, MIDDLE, RIGHT, photo

SPECK = (300, 10, 4, 4)
BENCH = photo("bench", ("bench", LEFT, "red"), ("dog", RIGHT))


def landmarks(subject, *rivals, spared=()):
    """Those of the first thing of the first photo, or None if it cannot be pointed at."""
    scenes = [build_scene(one) for one in (subject, *rivals)]
    (thing,) = [node for node in scenes[0].view.things if node.name == subject.things[0].name]
    pointer = Album(scene.view for scene in scenes).point(scenes[0], thing, spared)
    return pointer and tuple(map(landmark_phrase, pointer.landmarks))


def test_what_else_a_photo_shows_tells_namesakes_apart():
    assert landmarks(BENCH, photo("other", ("bench", LEFT), ("cat", RIGHT))) == ("a dog",)


@pytest.mark.parametrize(
    "things",
    [
        [("bench", LEFT), ("dog", RIGHT)],
        [("bench", LEFT, "green"), ("dog", RIGHT)],
        [("benches", LEFT), ("puppy", RIGHT)],
        [("park bench", LEFT), ("animal", RIGHT)],
        [("furniture", LEFT), ("dog", SPECK)],
    ],
)
def test_a_photo_that_might_fit_is_a_rival(things):
    assert landmarks(BENCH, photo("rival", *things)) is None


def test_scenery_has_rivals_under_other_names():
    lawn = photo("lawn", ("bench", LEFT), ("lawn", RIGHT))
    assert landmarks(lawn, photo("winter", ("bench", LEFT), ("snow", RIGHT))) == ("grass",)
    assert landmarks(lawn, photo("field", ("bench", LEFT), ("field", RIGHT))) is None


@pytest.mark.parametrize("other", [("orange", RIGHT), ("picture", RIGHT), ("sky", RIGHT), ("dog", SPECK)])
def test_a_photo_is_not_known_by_what_is_vague_or_tiny_or_sounds_like_a_colour(other):
    assert landmarks(photo("one", ("bench", LEFT), other)) == ()


def test_an_animal_on_a_screen_is_no_landmark():
    assert landmarks(photo("one", ("bench", LEFT), ("laptop", RIGHT), ("sheep", (390, 150, 70, 70)))) == ("a laptop",)


def test_a_landmark_does_not_hint_at_a_pose():
    assert landmarks(photo("one", ("man", LEFT, "sitting"), ("bench", MIDDLE), ("dog", RIGHT))) == ("a dog",)


def test_the_words_of_a_look_are_spared():
    assert landmarks(BENCH, spared=["puppy"]) == ()
    assert landmarks(BENCH, spared=["bench"]) is None
