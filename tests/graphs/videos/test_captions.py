from random import Random

import pytest

from hopweave.graphs.videos.captions import captions_at, read_captions, with_company
from hopweave.graphs.videos.claims import claims_of, keep_only
from hopweave.videos import Cue


def read(*texts):
    return read_captions([Cue(number, number + 1, text) for number, text in enumerate(texts)])


def facts(caption):
    return {claim.statement.replace("the ", "").replace(" is ", " ") for claim in claims_of(caption)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "A man in a red shirt is sitting on a bench.",
            {"man wearing shirt", "shirt red", "man sitting", "man sitting on bench"},
        ),
        ("A lady stands on a stage holding an umbrella.", {"woman standing", "woman holding umbrella"}),
        ("A man next to a woman is kneeling.", set()),
        ("A girl at a desk is typing.", {"girl typing"}),
        ("A dog walks while a boy rides a bike.", {"dog walking", "boy riding", "boy riding bike"}),
        ("A man and a woman are dancing.", {"man dancing", "woman dancing"}),
        ("A male gymnast plays a set of drums.", {"man playing music", "man playing drums"}),
        ("A surfer is surfing.", {"person surfing"}),
        ("A man holds a guitar case.", set()),
        ("A man holds a cup and a book.", set()),
        ("A black and white dog is shown.", set()),
        ("A woman runs a comb through her hair.", set()),
        ("A man runs paint along the wall.", set()),
        ("A boy stands up.", set()),
        ("A woman walks out of the room.", set()),
        ("A man explains how a woman is riding a horse.", set()),
        ("A man talks about holding a knife.", set()),
        ("A man is not sitting.", set()),
        ("The boy stops playing the violin.", set()),
        ("Two men are dancing.", {"group dancing"}),
        ("A large group of people play beach volleyball.", {"group playing a sport"}),
        ("Two men sit holding a guitar.", set()),
        ("They are dancing.", set()),
        ("The men stop playing the drums.", set()),
        ("People walk in and out of frame.", set()),
        ("A man is water skiing.", {"man water skiing"}),
        ("A woman works out on a mat.", {"woman exercising"}),
        ("A boy is practicing karate moves.", {"boy doing martial arts"}),
        ("A man is laying it down on a wall.", set()),
        ("chop the onions and garlic", {"person cutting"}),
        ("A girl waves a flag before an arm is shown holding a ball.", set()),
        ("Cut it out!", set()),
        ("add the onions", set()),
    ],
)
def test_only_what_is_stated_and_lasts_becomes_a_fact(text, expected):
    assert facts(read(text)[0]) == expected


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("A man sits and then dances.", "several events"),
        ("A man holds a ball before throwing it.", "several events"),
        ("A man holds a ball and drops it.", "several events"),
        ("A man is sitting and running.", "several events"),
        ("Two girls run and jump.", "several events"),
        ("chop the onions and garlic and fry them", "several events"),
        ("slice the onions and chop the garlic", None),
        ("A man sits. A dog runs.", "several events"),
        ("A woman is heard playing the piano.", "said, not seen"),
        ("I think the man is sitting.", "said, not seen"),
        ("Then a man sits before a mirror and smiles.", None),
        ("Scene changes. A woman sits.", None),
    ],
)
def test_a_cue_that_no_one_frame_shows_is_in_doubt(text, doubt):
    assert read(text)[0].doubt == doubt


def test_pronouns_and_definite_names_refer_back():
    first, second, third = read("A man and a woman are standing.", "She is sitting.", "The guy is walking.")
    assert [second.sights[0].key, third.sights[0].key] == [first.sights[1].key, first.sights[0].key]
    assert facts(second) == {"woman sitting"}


@pytest.mark.parametrize(
    "texts",
    [
        ("A man sits.", "A man walks."),
        ("A man sits.", "The other man walks."),
        ("A man sits beside another man.", "He walks."),
        ("Two men sit.", "The man walks."),
        ("A woman holds a baby.", "She eats."),
    ],
)
def test_a_doubtful_reference_is_someone_new(texts):
    first, second = read(*texts)
    assert second.sights[0].key not in {sight.key for sight in first.sights}


def test_two_of_a_kind_in_one_sentence_stay_apart():
    _, caption = read("A cat is shown.", "The black cat is sitting while the brown cat is walking.")
    traits = [[trait.value for trait in sight.traits] for sight in caption.sights if sight.traits]
    assert traits == [["black", "sitting"], ["brown", "walking"]]


def test_those_whom_an_overlapping_cue_names_are_rivals_without_facts():
    cues = [Cue(0, 9, "A boy is running."), Cue(2, 4, "A man sits."), Cue(5, 9, "A girl sits.")]
    captions = read_captions(cues)
    joined = with_company(captions[1], captions, time=3)
    assert [sight.name for sight in joined.sights] == ["man", "boy"]
    assert facts(joined) == {"man sitting"}


def test_the_rivals_of_a_claim_are_false_but_not_absurd(monkeypatch):
    monkeypatch.setattr("hopweave.graphs.videos.claims.MAX_RIVALS", 100)
    dog, man = claims_of(read("A dog is walking while a man is surfing.")[0])
    assert set(dog.rivals) == {"the dog is eating", "the dog is sleeping"}
    assert "the man is swimming" in man.rivals
    assert "the man is riding" not in man.rivals


def test_an_unconfirmed_fact_goes_and_its_sight_stays():
    (caption,) = read("A man is sitting and holding a cup.")
    sitting, holding = claims_of(caption)
    kept = keep_only(caption, [sitting])
    assert (facts(kept), len(kept.sights)) == ({"man sitting"}, 2)
    assert holding.statement not in holding.rivals


@pytest.mark.parametrize("seed", range(5))
def test_one_sweep_finds_the_captions_that_a_search_would(seed):
    rng = Random(seed)
    starts = [rng.randrange(30) for _ in range(40)]
    captions = read_captions(Cue(start, start + rng.randrange(9), "A man sits.") for start in starts)
    times = sorted(rng.randrange(80) / 2 for _ in range(60))
    expected = [[caption for caption in captions if caption.cue.start < time < caption.cue.end] for time in times]
    assert list(captions_at(captions, times)) == expected
