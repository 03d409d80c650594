import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopweave.settings import QuestionSettings
from hopweave.tasks.questions.rounds import needs_another_round, quotas, shortfall


@pytest.mark.parametrize(
    ("yields", "count", "more"),
    [([], None, True), ([0], None, False), ([9], 10, True), ([9, 1], 10, False), ([9, 0, 0], 10, True)],
)
def test_rounds_go_on_until_the_count_is_reached(yields, count, more):
    assert needs_another_round(yields, QuestionSettings(count=count)) == more


@pytest.mark.parametrize(("yields", "why"), [([9, 0, 0, 0], "yielded none"), ([1] * 5, "max_rounds is 5")])
def test_rounds_that_stop_short_say_why(yields, why):
    wanted = QuestionSettings(count=10, max_rounds=5)
    assert not needs_another_round(yields, wanted)
    assert why in shortfall(yields, wanted)


@given(st.lists(st.integers(0, 50)).filter(any), st.data())
def test_quotas_add_up_and_fit_their_shards(sizes, data):
    total = data.draw(st.integers(0, sum(sizes)))
    shares = quotas(sizes, total)
    assert sum(shares) == total
    assert all(0 <= share <= size for share, size in zip(shares, sizes, strict=True))


def test_a_corpus_that_falls_short_is_not_advised_more_rounds():
    why = shortfall([3], QuestionSettings(count=10), has_rounds=False)
    assert why == "only 3 of the 10 questions wanted: the corpus gave no more; add to it"
