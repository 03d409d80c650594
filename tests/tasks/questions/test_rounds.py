from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopweave.settings import QuestionSettings
from hopweave.tasks.questions.rounds import Progress, quotas
from hopweave.tasks.questions.shortfall import shortfall


def after(*yields, has_rounds=True, **wanted):
    """A round that is a bare number has added that many to train."""
    rounds = [Counter(one if isinstance(one, dict) else {"train": one}) for one in yields]
    return Progress(QuestionSettings(**wanted), has_rounds, rounds)


@pytest.mark.parametrize(
    ("yields", "count", "more"),
    [
        ([], None, True),
        ([0], None, False),
        ([9], 10, True),
        ([9, 1], 10, False),
        ([9, 0, 0], 10, True),
        ([9, 0, 0, 0], 10, False),
        ([100, 9, 6, 4], 500, True),
        ([100, 9, 6, 4, 3], 500, False),
        ([100, 9, 6, 4, 3], 125, True),
        ([{"train": 50, "test": 4}], {"train": 10, "test": 5}, True),
        ([{"train": 10, "test": 5}], {"train": 10, "test": 5}, False),
        ([{"train": 50}] * 3, {"train": 150, "test": 5}, False),
        ([{"train": 50}] * 3, {"train": 151, "test": 5}, True),
    ],
)
def test_rounds_go_on_until_the_count_is_reached_or_they_add_next_to_nothing(yields, count, more):
    assert after(*yields, count=count).needs_another_round() == more


@given(st.lists(st.integers(0, 50)).filter(any), st.data())
def test_quotas_add_up_and_fit_their_shards(sizes, data):
    total = data.draw(st.integers(0, sum(sizes)))
    shares = quotas(sizes, total)
    assert sum(shares) == total
    assert all(0 <= share <= size for share, size in zip(shares, sizes, strict=True))


def test_a_shortfall_says_how_many_why_and_what_would_give_more():
    why = shortfall(after(900, 20, 10, 0, count=2000), {"train": 120}, "photo")
    for part in (
        "only 930 of the 2,000",
        "120 distinct visual facts",
        "8 end on each and 32 come by it",
        "added 30",
        "add photos",
    ):
        assert part in why
    assert shortfall(after(900, count=900), {"train": 120}, "photo") is None


def test_only_rounds_that_were_cut_off_are_advised_more_rounds():
    assert "max_rounds is 2" in shortfall(after(3, 3, count=10, max_rounds=2), {"train": 3}, "photo")
    corpus = after(3, count=10, has_rounds=False)
    assert not corpus.needs_another_round()
    assert "round" not in shortfall(corpus, {"train": 3}, "article")


def test_a_shortfall_is_told_by_split():
    progress = after({"train": 10, "test": 3}, count={"train": 10, "validation": 4, "test": 5}, max_rounds=1)
    validation, test = shortfall(progress, {"train": 9, "test": 2}, "photo").splitlines()
    assert validation.startswith("only 0 of the 4 validation questions wanted: no photo of that split gave any")
    assert test.startswith("only 3 of the 5 test questions wanted: the sources gave 2 distinct visual facts")
