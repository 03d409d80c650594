import pytest

from hopweave.graphs import lexicon
from hopweave.graphs.encyclopedia import subjects
from hopweave.graphs.videos.phrases import chunk
from hopweave.graphs.videos.vocabulary import THINGS
from hopweave.graphs.words import counted, indefinite, plural, singular


def test_the_plural_of_every_known_thing_leads_back_to_it():
    names = {*THINGS, *(name for names in lexicon.NAMES.values() for name in names)}
    countable = {name for name in names if singular(name) == name}
    assert len(countable) > 400
    # "Axes" is the plural of both spellings.
    assert {name for name in countable if singular(plural(name)) != name} <= {"ax"}


@pytest.mark.parametrize(
    ("name", "lemma"),
    [("parked buses", "bus"), ("young women", "woman"), ("knives", "knife"), ("scarves", "scarf"), ("ponies", "pony")],
)
def test_a_plural_has_the_sense_of_its_singular(name, lemma):
    assert lexicon.sense(name).lemma == lemma


@pytest.mark.parametrize("name", ["board", "train tracks", "panes", "torso", "guard"])
def test_a_word_that_only_begins_like_a_known_one_is_not_its_plural(name):
    assert lexicon.sense(name).type == lexicon.UNKNOWN_TYPE


def test_only_a_plural_phrase_takes_a_plural_verb():
    plurals = ["men", "people", "feet", "leaves", "glasses", "blue jeans", "parked cars"]
    others = ["man", "bus", "glass", "cactus", "sheep", "water", "jeans", "scissors"]
    assert list(filter(lexicon.is_plural, plurals + others)) == plurals


def test_a_caption_may_hold_an_irregular_plural():
    assert [(one.name, one.plural) for one in chunk(["two", "puppies"])] == [("puppies", True)]


@pytest.mark.parametrize(("subject", "text"), [("calf", "Two calves."), ("fish", "Five fishes."), ("man", "Some men.")])
def test_a_text_names_a_subject_by_any_plural(subject, text):
    assert subjects.tells(text, [subject])


def test_the_article_goes_by_the_sound():
    phrases = ["an umbrella", "a uniform", "a urinal", "an uninhabited island", "a one way sign", "an onion", "an heir"]
    phrases += ["a honeybee", "an hourglass", "a ewe", "an SUV", "a utility pole", "an urn"]
    assert [indefinite(phrase.partition(" ")[2]) for phrase in phrases] == phrases


def test_a_count_agrees_with_its_noun():
    assert [counted(count, "reply") for count in (0, 1, 1200)] == ["0 replies", "1 reply", "1,200 replies"]
