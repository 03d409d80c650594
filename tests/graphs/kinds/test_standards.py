import pytest

from hopweave.graphs.encyclopedia.subjects import hints_at
from tests.galleries import painting, settings
from tests.stages import ask

BY, HELD, GENRE = "was painted by", "is held by", "belongs to the genre"
SUBJECTS = ["dog", "horse", "lion", "sheep", "cat", "deer", "bear", "owl"]


def gallery(*links, title=lambda number: f"Work {number}"):
    """Eight paintings. Each of `links` gives a relation for a painting's number."""
    return [
        painting(f"P{n}", [subject], (BY, f"Artist{n}"), *(link(n) for link in links), title=title(n))
        for n, subject in enumerate(SUBJECTS)
    ]


def asked(entries, **questions):
    return ask(entries, settings(**questions))[1]


def in_pairs(number):
    return HELD, f"Museum{number // 2}"


def test_a_real_fact_one_hop_from_a_picture_is_asked_only_if_the_settings_want_that_length():
    assert asked(gallery()) == []
    assert {one.answer for one in asked(gallery(), hops={2: 1}) if one.mode == "v2t"} == {
        f"Artist{n}" for n in range(8)
    }


def test_a_path_goes_through_a_museum_but_not_through_a_genre():
    assert {one.mode for one in asked(gallery(in_pairs))} == {"t2v", "v2t", "v2t2v"}
    assert asked(gallery(lambda number: (GENRE, f"Genre{number // 2}"))) == []


def test_a_painting_with_two_museums_leads_on_if_it_shares_them_with_one_other_painting():
    def from_the_dog(second):
        questions = asked(gallery(in_pairs, lambda number: (HELD, second(number))), modes={"v2t": 1})
        return {one.answer for one in questions if one.program[0].look[0].value == "dog"}

    assert from_the_dog(lambda number: f"Museum{number + 10}") == {"Work 1", "Artist1"}
    assert from_the_dog(lambda number: f"Museum{number % 4 + 10}") == set()


def test_what_a_title_hints_at_is_neither_described_nor_asked():
    entries = gallery(in_pairs, title=lambda number: "The Hunters" if number == 0 else f"Work {number}")
    said = " ".join(f"{one.question} {one.answer}" for one in asked(entries))
    assert "horse" in said
    assert "dog" not in said


@pytest.mark.parametrize(
    ("title", "subject", "hints"),
    [
        ("The Milkmaid", "milk", True),
        ("Rainy Day", "rain", True),
        ("Barges", "ship", True),
        ("Roman Ruins", "man", False),
    ],
)
def test_a_title_hints_by_a_part_of_a_word_or_by_what_it_suggests(title, subject, hints):
    assert hints_at(title, subject) == hints
