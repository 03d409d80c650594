import pytest
from msgspec.structs import replace

from hopweave.manifest import DomainTables
from hopweave.records import Question, World
from hopweave.services.tables import write_table
from hopweave.tasks.publishing import cheat_gate
from hopweave.tasks.publishing.publish import publish
from tests.builds import settings_for
from tests.scenes import COLOURS, NAMES, make, random_photo


def typecast(photo):
    """The same photo, but that each thing has the one colour that things of its name always have, or none."""
    colours = dict(zip(NAMES, COLOURS * 3, strict=False))
    things = [replace(one, attributes=[colours[one.name]] if one.name in colours else []) for one in photo.things]
    return replace(photo, things=things)


@pytest.fixture(scope="module")
def made():
    photos = [random_photo(n) for n in range(70)]
    sources = {"fair": photos, "redrawn": photos, "easy": [typecast(photo) for photo in photos]}
    return {
        name: make(chosen, seed=seed, questions={"kinds": {"attribute": 1}})
        for seed, (name, chosen) in enumerate(sources.items())
    }


@pytest.fixture
def night(store, made):
    """Publishes one of the datasets, or its first questions, and gives the gate's objection."""

    def run(name, size=None, accept=(), **gate):
        worlds, questions = made[name]
        assert len(questions) > cheat_gate.MIN_TO_COMPARE
        tables = DomainTables(
            worlds=[write_table(store, f"stages/filter/{name}-worlds.parquet", worlds, World)],
            questions=[write_table(store, f"stages/filter/{name}{size}.parquet", questions[:size], Question)],
            rejects=[],
            funnel=[],
            rounds=1,
        )
        settings = settings_for(store.root, "/data/photos.json", gate={"max_drop": 1, **gate})
        return publish(settings, {"natural": tables}, {}, accept).failures.get("natural")

    return run


def test_a_refresh_that_is_much_easier_to_cheat_on_is_held_back_until_it_is_accepted(night):
    assert night("fair") is None
    assert night("redrawn") is None
    why = night("easy")
    assert "the cheat '" in why
    assert "of kind 'attribute'" in why
    assert "points on the published version" in why
    assert "`hopweave backfill --accept natural`" in why
    assert night("easy", accept=["natural"]) is None
    assert night("easy") is None


def test_a_rise_can_be_allowed_and_is_not_judged_on_few_questions(night):
    assert [night("fair"), night("easy", size=60), night("fair"), night("easy", max_cheat_rise=1)] == [None] * 4


def test_a_limit_holds_back_a_first_build_too(night):
    assert "above `gate.max_cheat` (80%)" in night("easy", max_cheat=0.8)
    assert night("fair", max_cheat=0.8) is None


def test_a_damaged_published_version_does_not_hold_back_the_build_that_replaces_it(night, store):
    night("fair")
    store.write("stages/filter/fair-worlds.parquet", b"cut short")
    assert night("easy") is None


def test_a_first_build_and_an_unchanged_night_are_not_audited(night, monkeypatch):
    monkeypatch.setattr(cheat_gate, "audit", lambda *_: pytest.fail("the gate audited"))
    assert night("easy") is None
    assert night("easy", max_cheat=0.1) is None
