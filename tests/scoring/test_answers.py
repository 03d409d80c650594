import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hopweave.scoring import Key, is_right, token_f1
from hopweave.scoring.answers import choices_in, item_counts

PETS = Key("cat, dog", type="set", items=["cat", "dog"])
CHOICES = ["a cat", "a dog", "5 kg"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The Red.", "red"),
        ("Sao Paulo", "São Paulo"),
        ("1,000", "1000"),
        ("1000.0", "1,000"),
        ("5.41", "5,41"),
        ("20.4", "20·4"),
        (".50", "0.5"),
        ("+3", "3"),
        ("-0.5", "\u22120.5"),
        ("three", "3"),
        ("5.0-8.5", "5,0 - 8,5"),
        ("2.55±1.52", "2.55 ± 1.52"),
        ("69.9 per cent", "69.9%"),
        ("69.9", "69.9%"),
        ("5 kilograms", "5kg"),
        ("5 kg", "5"),
        ("5 dollars", "$5"),
        ("<= .01", "≤0.01"),
        ("10^2", "10²"),
        ("True", "yes"),
        ("Incorrect", "no"),
        ("Yes, it is.", "yes"),
        ("(B)", "B"),
        ("✓", "✓"),
        *(("2500", spelt) for spelt in ("2 500", "2\u2009500", "2\u202f500", "2'500", "2.5e3", "2.5 thousand")),
        *((spelt, "2500") for spelt in ("2{,}500", "$2\\,500$", "two thousand five hundred", "twenty-five hundred")),
        *(
            ("0.0012", spelt)
            for spelt in ("1.2e-3", "1.2E\u221203", "1.2 \u00d7 10^-3", "1.2\u00d710⁻³", "1,2·10^(-3)")
        ),
        *((spelt, "1.2e-3") for spelt in ("1.2 \\times 10^{-3}", "1.2 x 10\u22123", "12*10**-4")),
        *((spelt, "0.5") for spelt in ("1/2", "½", "\\frac{1}{2}", "\\dfrac12", "one half", "half", "zero point five")),
        *((spelt, "-1.5") for spelt in ("\u2212 1.5", "\u20111.5", "-1½", "-\\frac{3}{2}", "minus one point five")),
        ("0.75", "three quarters"),
        ("1.234,5", "1 234.5"),
        ("0.001", "10⁻³"),
        ("twenty-one", "21"),
        ("a hundred and five", "105"),
        ("1.5 million", "1,500,000"),
        ("2 500 ± 1 200", "2500 \\pm 1200"),
        ("<1e-3", "<0.001"),
        ("45^\\circ", "45°"),
        ("5\\,\\mu\\text{m}", "5 µm"),
        ("\\$5", "$5"),
    ],
)
def test_another_spelling_of_the_answer_is_right(answer, expected):
    assert is_right(answer, Key(expected))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (None, "red"),
        ("", "red"),
        ("?", "red"),
        ("not red", "red"),
        ("red or blue", "red"),
        ("a woman", "man"),
        ("a dog", "a cat"),
        ("1800", "2023"),
        ("0.51", "0.5"),
        ("15", "1.5"),
        ("0.5", "-0.5"),
        ("0.01", "<0.01"),
        (">0.01", "<0.01"),
        ("102", "10²"),
        ("5 km", "5 kg"),
        ("€5", "$5"),
        ("5 million", "5"),
        ("1990", "1990s"),
        ("3 or 4", "3"),
        ("incorrect", "yes"),
        ("Yes, or no", "yes"),
        ("no idea", "no"),
        ("Group", "Group A"),
        ("CD4-", "CD4+"),
        ("काम", "कीमा"),
        ("✗", "✓"),
        ("1.2e3", "1.2e-3"),
        ("BAC2E10", "BAC20E09"),
        ("1.2", "1.2 \u00d7 10⁻³"),
        ("0.5", "\u2212 0.5"),
        ("2, 500", "2500"),
        ("2.500", "2500"),
        ("1/2", "12/24"),
        ("1.5", "120/80"),
        ("0.33", "1/3"),
        ("5.5", "1½"),
        ("1/0", "0"),
        ("twenty, one", "21"),
    ],
)
def test_another_answer_is_wrong(answer, expected):
    assert not is_right(answer, Key(expected))


def test_an_alias_is_as_good_as_the_answer():
    key = Key("grey", aliases=["light gray"])
    assert is_right("Light gray", key)
    assert token_f1("light gray fur", key) == pytest.approx(0.8)


@pytest.mark.parametrize("expected", ["B", "a dog"])
@pytest.mark.parametrize(
    ("answer", "right"),
    [("b", True), ("Option B", True), ("(B) a dog", True), ("dog", True)]
    + [(wrong, False) for wrong in ("A", "a cat", "B) a cat", "B) or C)", "D")],
)
def test_a_choice_goes_by_its_letter_or_its_words(expected, answer, right):
    assert is_right(answer, Key(expected, choices=CHOICES)) is right


@pytest.mark.parametrize(
    "question", ["Which?\nA) a cat\nB) a dog\nC) 5 kg\nBe brief.", "Which? (A) a cat, (B) a dog, (C) 5 kg"]
)
def test_choices_are_found_in_the_question(question):
    assert choices_in(question) == CHOICES
    assert choices_in("What does panel (A) show, by A. Smith?") == []


@pytest.mark.parametrize(
    ("answer", "key", "counts"),
    [
        ("a dog and a cat", PETS, (2, 0, 0)),
        ("dog,fox, and hen", PETS, (1, 2, 1)),
        (None, PETS, (0, 0, 2)),
        ("red", Key("red"), (1, 0, 0)),
        ("red and blue", Key("red"), (0, 1, 1)),
        (None, Key("red"), (0, 0, 1)),
    ],
)
def test_items_are_counted(answer, key, counts):
    assert item_counts(answer, key) == counts
    assert is_right(answer, key) is (counts[1:] == (0, 0))


def test_the_crit_option_keeps_its_ways_even_where_they_are_wrong():
    assert is_right("15", Key("1.5"), "crit")
    assert is_right("The 64!", Key("64 (28.8%)"), "crit")
    assert not is_right("gray", Key("grey", aliases=["gray"]), "crit")
    assert not is_right("three", Key("3"), "crit")
    assert (is_right("the", Key("A"), "crit"), token_f1("the", Key("A"), "crit")) == (True, 0)
    assert token_f1("red red car", Key("a red bus"), "crit") == pytest.approx(0.4)


@settings(max_examples=200)
@given(st.text().filter(str.strip), st.text())
def test_any_text_is_right_for_itself_and_scores_within_bounds(text, other):
    assert is_right(text, Key(text))
    assert 0 <= token_f1(other, Key(text, choices=CHOICES)) <= 1
