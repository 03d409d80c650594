import numpy as np
import pytest

from hopweave.exports.report.bootstrap import estimate
from hopweave.exports.report.records import ReportMethod

TRIALS = 400


def sample(generator, worlds, accuracy):
    """Worlds of 1 to 19 questions, each with an accuracy of its own, so that its questions correlate at 1/3."""
    members = np.repeat(np.arange(worlds), generator.integers(1, 20, worlds))
    chances = generator.beta(2 * accuracy, 2 * (1 - accuracy), worlds)[members]
    return members, generator.random(len(members)) < chances


def ratios(*scores):
    return np.column_stack([column for score in scores for column in (score, np.ones(len(score)))])


def coverage(trial, truth):
    generator = np.random.default_rng(0)
    estimates = [estimate(*trial(generator), ReportMethod()) for _ in range(TRIALS)]
    return np.mean([one.low <= truth <= one.high for one in estimates])


@pytest.mark.parametrize(("worlds", "accuracy"), [(5, 0.5), (5, 0.95), (10, 0.3), (30, 0.05), (30, 0.5), (100, 0.7)])
def test_intervals_cover_the_true_accuracy(worlds, accuracy):
    def trial(generator):
        members, right = sample(generator, worlds, accuracy)
        return members, ratios(right)

    assert coverage(trial, accuracy) >= 0.92


def test_intervals_are_no_wider_than_they_need_be_and_resampling_questions_would_be_too_narrow():
    def trial(generator, by_world=True):
        members, right = sample(generator, 30, 0.5)
        return (members, ratios(right)) if by_world else (np.arange(150), ratios(right[:150]))

    assert coverage(trial, 0.5) <= 0.98
    assert coverage(lambda generator: trial(generator, by_world=False), 0.5) < 0.75


@pytest.mark.parametrize("worlds", [5, 30])
def test_intervals_cover_a_true_paired_difference(worlds):
    def trial(generator):
        members, right = sample(generator, worlds, 0.6)
        slips = generator.random(len(right)) < generator.beta(1, 3, worlds)[members]
        return members, ratios(right, right & ~slips)

    assert coverage(trial, 0.6 / 4) >= 0.92


def test_too_few_worlds_get_no_interval_however_many_questions_they_have():
    found = estimate(np.arange(400) % 4, ratios(np.arange(400) < 100), ReportMethod())
    assert (found.value, found.low, found.high, found.worlds) == (0.25, None, None, 4)


def test_a_perfect_score_on_a_few_worlds_is_not_called_certain():
    found = estimate(np.arange(10), ratios(np.ones(10)), ReportMethod())
    assert (found.low, found.high) == (pytest.approx(0.05**0.1), 1)
