import json
import subprocess
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

import hopweave
from hopweave.cli.main import app
from hopweave.services import leases
from hopweave.services.store import Store
from hopweave.tasks.upkeep.clean import clean
from hopweave.tasks.upkeep.versions import pin
from tests.builds import COMMAND, rows, settings_for, write_gallery
from tests.damage import altered, deleted, emptied, every_damage, truncated
from tests.reviews import Nights


def files(out):
    return {file for file in Path(out).rglob("*") if file.is_file()}


def test_clean_up_keeps_what_kept_versions_and_the_next_night_need(built, tmp_path):
    store, first = Store(str(built)), rows(built)
    settings = settings_for(built, write_gallery(tmp_path / "others", range(100, 112)))
    hopweave.build(settings, accept=["natural"])
    spared = ["media/holiday.jpg", "stages/notes.txt", "replies/v1/paid.segment"]
    for path in spared:
        store.write(path, b"mine")

    pin(store, 1)
    assert clean(store, keep=1).files["stages"] > 0
    pinned = hopweave.open_dataset(built, version=1)
    assert (pinned.questions().to_dicts(), pinned.missing_images()) == (first[1], [])

    pin(store, 1, pinned=False)
    before = files(built)
    planned = clean(store, keep=1, dry_run=True)
    assert (files(built), planned.removed_versions) == (before, [1])
    assert clean(store, keep=1).files == planned.files
    assert len(before - files(built)) == sum(planned.files.values())
    assert len(list(built.glob("media/*"))) == 12 + 1
    assert store.holds(dict.fromkeys(spared, 4))
    night = hopweave.build(settings)
    assert (night.tasks_run, night.is_new) == (0, False)

    subprocess.run([COMMAND, "clean", built, "--replies"], check=True, capture_output=True)
    assert not store.names("replies/v1")


def test_nothing_is_removed_beside_a_running_build_but_a_dead_one_does_not_count(built, monkeypatch):
    store, fresh = Store(str(built)), f"media/{'a' * 32}.jpg"
    store.write(fresh, b"just ingested")
    with leases.safe_from_clean_up(store, ["natural"]) as build:
        assert clean(store, keep=1).builds_running == 1
        assert (built / fresh).exists()
        later = leases.time.time() + leases.LIFETIME_SECONDS + 1
        monkeypatch.setattr(leases.time, "time", lambda: later)
        assert clean(store, keep=1).files["media"] == 1
        with pytest.raises(hopweave.BuildError, match="lost its lease"):
            build.check()


def test_a_build_waits_for_a_clean_up(store, monkeypatch):
    monkeypatch.setattr(leases, "POLL_SECONDS", 0.01)
    started = threading.Event()

    def build():
        with leases.safe_from_clean_up(store):
            started.set()

    with leases.holding(store, "clean"):
        threading.Thread(target=build).start()
        assert not started.wait(0.2)
    assert started.wait(30)


@pytest.fixture
def spare(built):
    """An image that nothing needs."""
    file = built / "media" / f"{'a' * 32}.jpg"
    file.write_bytes(b"left by a killed build")
    return file


@pytest.mark.parametrize("damage", [emptied, truncated, altered])
def test_a_damaged_note_of_jobs_keeps_every_table_until_a_build_restores_it(damage, built, gallery, spare):
    damage(built / "jobs/natural.json")
    before = files(built)
    result = CliRunner().invoke(app, ["clean", str(built)], catch_exceptions=False)
    assert "natural.json is damaged" in " ".join(result.output.split())
    assert files(built) == before
    assert hopweave.build(settings_for(built, gallery, shard_size=24)).tasks_run == 0
    assert clean(Store(str(built)), keep=1).damage == []
    assert not spare.exists()


def test_a_note_of_jobs_that_is_a_bare_list_is_read(built, spare):
    """Earlier releases wrote them so."""
    note, before = built / "jobs/natural.json", files(built)
    note.write_text(json.dumps(json.loads(note.read_text())["markers"]))
    clean(Store(str(built)), keep=1)
    assert before - files(built) == {spare}


@every_damage
@pytest.mark.parametrize("way_out", ["delete the manifest", "keep fewer"])
def test_the_advice_on_a_damaged_table_of_an_older_version_works(damage, way_out, tmp_path):
    nights = Nights(tmp_path)
    old = nights.dataset.manifest
    del nights.shards[0]
    nights.build()
    current = nights.dataset.manifest.domains["natural"].worlds
    (table,) = (file.path for file in old.domains["natural"].worlds if file not in current)
    damage(tmp_path / table)

    (advice,) = clean(nights.store, keep=2).damage
    assert advice.startswith(f"in version 1, {tmp_path / table} is ")
    if way_out == "delete the manifest":
        deleted(advice.rpartition("delete ")[2])
    sweep = clean(nights.store, keep=1 if way_out == "keep fewer" else 2)
    assert (sweep.damage, sweep.kept_versions, (tmp_path / table).exists()) == ([], [2], False)
    assert len(list(hopweave.open_dataset(tmp_path).samples())) == len(nights.samples)


def test_a_pinned_version_whose_manifest_is_damaged_keeps_its_files_until_it_is_unpinned(tmp_path):
    nights = Nights(tmp_path)
    pin(nights.store, 1)
    del nights.shards[0]
    nights.build()
    emptied(min(tmp_path.glob("versions/*")))
    before = files(tmp_path)
    assert len(clean(nights.store, keep=1).damage) == 1
    assert files(tmp_path) == before
    pin(nights.store, 1, pinned=False)
    assert clean(nights.store, keep=1).removed_versions == [1]
