import msgspec
import pytest

from hopweave.errors import DatasetError
from hopweave.manifest import DomainTables, Tally
from hopweave.records import Question, World
from hopweave.services import versions
from hopweave.services.leases import safe_from_clean_up
from hopweave.services.tables import write_table
from hopweave.tasks.preflight import prepare
from hopweave.tasks.publishing import publish as stage
from hopweave.tasks.publishing.briefing import briefing
from hopweave.tasks.publishing.notices import notices
from hopweave.tasks.publishing.publish import publish
from hopweave.tasks.upkeep.backfill import unfinished_domains
from hopweave.tasks.upkeep.compare import compare
from hopweave.tasks.upkeep.versions import list_versions, roll_back
from tests.builds import settings_for

WORLD = World(id="w", domain="natural", split="train", images=[], passages=[], nodes=[], facts=[])
BLANK = {"world_id": "w", "domain": "natural", "split": "train", "mode": "t2v", "hops": 1, "question": "?"}
BLANK |= {"answer_items": [], "aliases": [], "steps": [], "program": [], "guess_rate": 0.5, "writer": "builtin"}


@pytest.fixture
def settings(store):
    return settings_for(store.root, "/data/photos.json", {"domain": "video", "path": "/data/clips"})


@pytest.fixture
def domain(store):
    def make(ids, answer="red"):
        questions = [Question(id=str(id), answer=answer, **BLANK) for id in ids]
        file = write_table(store, f"stages/filter/{answer}{ids}.parquet", questions, Question)
        worlds = write_table(store, "stages/filter/worlds.parquet", [WORLD], World)
        return DomainTables(worlds=[worlds], questions=[file], rejects=[], funnel=[], rounds=1)

    return make


@pytest.fixture
def first(settings, domain):
    return publish(settings, {"natural": domain(range(10)), "video": domain(range(10, 20))}, {}).version


def test_a_failed_domain_keeps_its_data_as_stale_until_it_is_backfilled(settings, domain, first):
    failed = publish(settings, {"natural": domain(range(9))}, {"video": "/data/clips: gone\n  details"}).version
    assert failed.domains["video"] == msgspec.structs.replace(first.domains["video"], stale=True)
    assert failed.failures == {"video": "sources[1].path: gone"}
    assert unfinished_domains(settings) == ["video"]
    assert not publish(settings, {"natural": domain(range(9))}, {"video": "other words"}).is_new
    assert not publish(settings, {"natural": domain(range(9))}, {}).is_new

    mended = publish(settings, {"video": domain(range(10, 20))}, {}).version
    assert [(one.question_count, one.stale) for one in mended.domains.values()] == [(9, False), (10, False)]
    assert unfinished_domains(settings) == []


def test_a_backfill_takes_up_what_was_never_published_and_what_a_dead_build_left(settings, store, domain):
    assert publish(settings, {}, {"natural": "no", "video": "no"}).version is None
    assert unfinished_domains(settings) == ["natural", "video"]
    publish(settings, {"natural": domain(range(2)), "video": domain(range(3))}, {})
    with pytest.raises(KeyboardInterrupt), safe_from_clean_up(store, ["natural"]):
        raise KeyboardInterrupt
    assert unfinished_domains(settings) == ["natural"]
    with safe_from_clean_up(store, ["natural"]):
        pass
    assert unfinished_domains(settings) == []


def test_a_run_in_which_nothing_worked_drops_no_domain(store, first):
    wrong = settings_for(store.root, {"domain": "paper", "path": "x"})
    assert publish(wrong, {}, {"paper": "missing"}).version.domains == first.domains


def test_a_collapse_is_held_back_until_it_is_accepted(settings, domain, first):
    held = publish(settings, {"natural": domain(range(5)), "video": domain(range(4))}, {})
    assert list(held.failures) == unfinished_domains(settings) == ["video"]
    assert "fell from 10 to 4" in held.failures["video"]
    assert held.version.question_count == 15
    assert publish(settings, {"video": domain(range(4))}, {}, accept=["video"]).version.question_count == 9


@pytest.mark.parametrize(
    ("limit", "photos", "questions", "is_held"),
    [(None, 20, 2, False), (None, 19, 2, True), (None, 19, 5, False), (None, 40, 0, True), (8, 40, 2, True)],
)
def test_fewer_questions_than_the_first_release_asked_are_a_collapse_only_if_the_sources_shrank(
    settings, store, domain, limit, photos, questions, is_held
):
    def tables(limit, photos, questions):
        kept = {("read", "photo"): 40, ("ingest", "photo"): photos, ("graph", "ring"): questions}
        funnel = [Tally(stage=stage, unit=unit, kept=count, rejected={}) for (stage, unit), count in kept.items()]
        return {"natural": msgspec.structs.replace(domain(range(questions)), funnel=funnel, max_per_fact=limit)}

    publish(settings, tables(limit, 40, 10), {})
    result = publish(settings, tables(8, photos, questions), {})
    assert ("fell from 10" in result.failures.get("natural", "")) == is_held
    told = f"natural has {questions} questions where the earlier release asked 10"
    assert any(told in notice for notice in notices(store, result)) != is_held


def test_a_lower_count_is_no_collapse(store, domain, first):
    assert not publish(
        settings_for(store.root, "x", questions={"count": 2}), {"natural": domain(range(2))}, {}
    ).failures


def test_a_rollback_outlasts_a_night_that_gives_the_same_but_not_one_that_gives_more(settings, store, domain, first):
    bad = {"natural": domain(range(10), "wrong"), "video": domain(range(10, 20))}
    publish(settings, bad, {})
    assert roll_back(store, 1).domains == first.domains
    night = publish(settings, bad, {})
    assert (night.is_new, night.withheld, night.failures) == (False, ["natural"], {})
    assert publish(settings, {"natural": domain(range(11))}, {}).version.question_count == 21
    assert [(version.number, version.restores) for version in list_versions(store)][1:] == [
        (2, None),
        (3, 1),
        (4, None),
    ]


def test_a_version_that_has_lost_a_table_is_not_restored(settings, store, domain, first):
    publish(settings, {"natural": domain(range(11))}, {})
    store.delete(first.domains["natural"].questions[0].path)
    with pytest.raises(DatasetError, match="has lost files"):
        roll_back(store, 1)
    with pytest.raises(DatasetError, match="has no version 7"):
        roll_back(store, 7)


@pytest.mark.parametrize("size", range(11, 15))
def test_two_builds_that_take_one_number_both_get_published(size, settings, store, domain, first, monkeypatch):
    """Which manifest wins depends on the content, hence the sizes."""
    publish(settings, {"video": domain(range(30))}, {})
    answers = iter([first])
    monkeypatch.setattr(stage, "latest_version", lambda store: next(answers, None) or versions.latest_version(store))
    result = publish(settings, {"natural": domain(range(size))}, {})
    assert result.version.question_count == versions.latest_version(store).question_count == size + 30


def test_a_comparison_counts_questions_by_id_and_content(store, domain, first):
    settings = settings_for(store.root, "x", {"domain": "video", "path": "y"}, seed=3)
    second = publish(settings, {"natural": domain(range(2, 13)), "video": domain(range(10, 19), "blue")}, {}).version
    found = compare(store, first, second)
    assert msgspec.structs.astuple(found.domains["natural"]) == (10, 11, 3, 2, 0, 8)
    assert msgspec.structs.astuple(found.domains["video"]) == (10, 9, 0, 1, 9, 0)
    assert found.settings == {"seed": (0, 3)}


def test_a_briefing_keeps_text_from_becoming_markup(settings, store, domain):
    result = publish(settings, {"natural": domain(range(2), "<b>|![x](y)")}, {"video": "<script>"})
    pages = briefing(store, result, [])
    assert r"\<b\>\|\!\[x\]\(y\)" in pages["samples"]
    assert r"**video failed:** \<script\>" in pages["changes"]


def test_a_dropped_domain_is_named_with_the_way_back(store, domain, first):
    result = publish(settings_for(store.root, "x"), {"natural": domain(range(10))}, {})
    assert (list(result.version.domains), result.dropped) == (["natural"], ["video"])
    (notice,) = notices(store, result)
    assert "version 2 drops the video domain (10 questions)" in notice
    assert f"`hopweave versions rollback {store.root} 1`" in notice
    assert "drops the video domain" in briefing(store, result, [])["changes"]
    assert notices(store, publish(settings_for(store.root, "x"), {"natural": domain(range(10))}, {})) == []


def test_a_dropped_corpus_is_named(settings, store, domain):
    closed = domain(range(10))
    publish(settings, {"natural": msgspec.structs.replace(closed, entries=closed.worlds)}, {})
    (notice,) = notices(store, publish(settings, {"natural": closed}, {}))
    assert "drops the natural domain's corpus" in notice


def test_a_domain_that_a_rollback_brought_back_stays_until_its_loss_is_accepted(store, domain, first):
    photos, built = settings_for(store.root, "x"), {"natural": domain(range(10))}
    publish(photos, built, {})
    roll_back(store, 1)
    night = publish(photos, built, {})
    assert (night.is_new, night.version.question_count) == (False, 20)
    assert "`--accept video` drops it" in notices(store, night)[0]
    assert prepare(photos, accept=["video"]).domains == ("natural",)
    assert publish(photos, built, {}, accept=["video"]).dropped == ["video"]


def test_a_backfill_leaves_out_a_domain_that_a_rollback_took_out(settings, store, domain):
    publish(settings_for(store.root, "x"), {"natural": domain(range(10))}, {})
    publish(settings, {"video": domain(range(10, 20))}, {})
    roll_back(store, 1)
    assert unfinished_domains(settings) == []


def test_a_second_rollback_still_holds_off_what_the_first_took_back(settings, store, domain, first):
    nights = [{"natural": domain(range(10), answer)} for answer in ("wrong", "worse")]
    for built in nights:
        publish(settings, built, {})
    roll_back(store, 2)
    roll_back(store, 1)
    assert [publish(settings, built, {}).withheld for built in nights] == [["natural"], ["natural"]]


def test_a_version_with_an_overwritten_table_is_not_restored(settings, store, domain, first):
    publish(settings, {"natural": domain(range(11))}, {})
    file = first.domains["natural"].questions[0]
    store.write(file.path, bytes(file.size))
    with pytest.raises(DatasetError, match=r"cannot be restored: .* is damaged"):
        roll_back(store, 1)


def test_damage_to_the_version_before_does_not_stop_a_briefing(settings, store, domain, first):
    store.write(first.domains["natural"].questions[0].path, b"")
    result = publish(settings, {"natural": domain(range(11))}, {})
    assert "cannot be compared with the version before" in briefing(store, result, [])["changes"]
