"""Verdicts that are given before and after a rollback."""

import pytest
from msgspec.structs import replace

from hopweave.errors import DatasetError
from hopweave.services.verdicts import add_verdicts
from hopweave.services.versions import add_version
from hopweave.tasks.review.status import review_status
from hopweave.tasks.upkeep.clean import clean
from hopweave.tasks.upkeep.versions import count_rejected, roll_back
from tests.reviews import Nights, verdict


class Grown(Nights):
    """Version 1 has two shards, whose questions are `first`, and version 2 has a third, with the questions `later`."""

    def __init__(self, out):
        self.first = None
        super().__init__(out)
        self.first = dict(self.samples)
        self.shards.append(self._last)
        self.build()
        self.later = {id: sample for id, sample in self.samples.items() if id not in self.first}

    def build(self):
        if self.first is None:
            self._last = self.shards.pop()
        return super().build()

    def judge(self, id, **marks):
        add_verdicts(self.store, [verdict((self.first | self.later)[id], **marks)])


@pytest.fixture
def nights(tmp_path):
    return Grown(tmp_path)


def test_each_verdict_after_a_rollback_is_applied_to_the_restored_data(nights):
    roll_back(nights.store, 1)
    expected = set(nights.first)
    for id in list(nights.first)[:2]:
        nights.judge(id, valid=False)
        expected.remove(id)
        number = nights.build().manifest.number
        assert set(nights.samples) == expected
        assert nights.build().manifest.number == number
    assert review_status(nights.dataset).total.rejected == 2


@pytest.mark.parametrize(("marks", "answer"), [({}, None), ({"valid": False, "correction": "teal"}, "teal")])
def test_a_pass_or_a_correction_does_not_undo_a_rollback(nights, marks, answer):
    roll_back(nights.store, 1)
    id, (_, before) = next(iter(nights.first.items()))
    nights.judge(id, **marks)
    nights.build()
    _, after = nights.samples[id]
    assert (set(nights.samples), after.verified, after.answer) == (set(nights.first), True, answer or before.answer)


def test_a_verdict_on_what_was_rolled_back_changes_nothing(nights):
    restored = roll_back(nights.store, 1)
    nights.judge(next(iter(nights.later)), valid=False)
    assert nights.build().manifest == restored


def test_a_verdict_from_before_the_rollback_is_counted_and_applied(nights):
    id = next(iter(nights.first))
    nights.judge(id, valid=False)
    nights.build()
    assert count_rejected(nights.store, roll_back(nights.store, 1)) == 1
    nights.build()
    assert set(nights.samples) == nights.first.keys() - {id}


def test_a_verdict_on_restored_data_can_be_taken_back_even_after_a_clean_up(nights):
    roll_back(nights.store, 1)
    id = next(iter(nights.first))
    nights.judge(id, valid=False, created="2025-01-01T00:00:00Z")
    nights.build()
    clean(nights.store, keep=1)
    nights.judge(id, created="2025-01-02T00:00:00Z")
    nights.build()
    assert set(nights.samples) == set(nights.first)


def test_a_rollback_of_verdicts_alone_holds_until_there_is_a_new_one(nights):
    every, (one, other, *_) = set(nights.samples), nights.first
    nights.judge(one, valid=False)
    nights.build()
    restored = roll_back(nights.store, 2)
    assert nights.build().manifest == restored
    nights.judge(other, valid=False)
    nights.build()
    assert set(nights.samples) == every - {one, other}


def test_other_data_ends_a_rollback_and_keeps_the_verdicts(nights):
    roll_back(nights.store, 1)
    id = next(iter(nights.first))
    nights.judge(id, valid=False)
    nights.build()
    del nights.shards[1]
    manifest = nights.build().manifest
    assert id not in nights.samples
    assert nights.later.keys() <= nights.samples.keys()
    assert not manifest.taken_back("natural")


def test_damage_to_restored_data_fails_its_domain_and_names_the_way_out(nights):
    worlds, questions = nights.shards[0]
    nights.shards[0] = (worlds, questions[1:])
    nights.build()
    nights.store.write(roll_back(nights.store, 1).domains["natural"].questions[0].path, b"")
    with pytest.raises(DatasetError, match="is damaged"):
        nights.build()
    assert "--accept natural" in nights.dataset.manifest.failures["natural"]


@pytest.mark.parametrize("is_mended", [False, True])
def test_a_rollback_of_a_reviewed_version_from_an_earlier_release_holds_too(nights, is_mended):
    """Its manifest does not say what the domain was before review."""
    one, other, *_ = nights.first
    nights.judge(one, valid=False, correction="teal")
    manifest = nights.build().manifest
    add_version(
        nights.store, replace(manifest, domains={"natural": replace(manifest.domains["natural"], unreviewed=None)})
    )
    roll_back(nights.store, 1)
    nights.judge(other, valid=False)
    left_out = {nights.shards[-1][1].pop().id} if is_mended else nights.later.keys()
    nights.build()
    assert set(nights.samples) == {*nights.first, *nights.later} - {other, *left_out}
