"""Each fault strikes a build that is to replace a version. Readers see one or the other, and the next run heals."""

import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import hopweave
from hopweave.flows.launch import launch
from hopweave.services.store import Store
from hopweave.tasks.preflight import prepare
from hopweave.tasks.upkeep.backfill import unfinished_domains
from hopweave.tasks.upkeep.clean import clean
from tests.builds import settings_for
from tests.faults import build_apart, content, copy, polled, progress
from tests.servers import DUMMY_KEYS, wait_for

pytestmark = pytest.mark.slow

KILLS = 10
SEED = int(os.environ.get("HOPWEAVE_KILL_SEED", "0"))


@pytest.mark.parametrize("tenth", range(KILLS))
def test_a_build_that_is_killed_is_finished_by_the_next(tenth, night, built, prefect_server):
    """Moments are counted in files written, so that each tenth of the work gets one on a machine of any speed."""
    rng = random.Random(f"{SEED} {tenth}")
    step = 1 + int((tenth + rng.random()) / KILLS * night.steps)
    # The workers of a build that dies alone go on writing for a moment.
    kill = rng.choice([os.kill, os.killpg])
    print(f"HOPWEAVE_KILL_SEED={SEED}: {kill.__name__} at file {step} of {night.steps}")
    settings, moment = night.settings(built), progress(built) + step
    with polled(built, night.before, night.after):
        with build_apart(night.settings(built, workers=2), prefect_server) as build:
            while progress(built) < moment:
                assert build.is_alive(), build.error()
                time.sleep(0.003)
            kill(build.pid, signal.SIGKILL)
            build.join()
        assert build.exitcode == -signal.SIGKILL
        assert content(built) == night.after or unfinished_domains(settings) == ["natural"]
        report = hopweave.build(settings)
    assert (content(built), report.version.number) == (night.after, 2)
    assert report.tasks_cached > 0 or tenth < 2


def test_s3_goes_away_in_the_middle_of_a_build(night, first_build, s3_server, caplog):
    out = copy(first_build.out, "s3://datasets/outage")
    settings, stopped = prepare(night.settings(out)), []

    def stop_s3(step, done, total):
        if (step, done) == ("natural: text", 1):
            stopped.append(s3_server.kill())

    with polled(out, night.before, night.after):
        try:
            with pytest.raises(hopweave.BuildError, match=f"{out} cannot be .*: S3 does not answer") as failure:
                launch(settings, listener=stop_s3, verbose=True)
        finally:
            if stopped:
                s3_server.start()
        said = f"{failure.value} {caplog.text}"
        assert "natural failed" in said
        assert "botocore" not in said
        assert DUMMY_KEYS["AWS_SECRET_ACCESS_KEY"] not in said
        assert content(out) == night.before
        assert unfinished_domains(settings) == ["natural"]
        assert hopweave.build(settings).tasks_cached > 0
    assert content(out) == night.after


@pytest.fixture
def small_disk(tmp_path):
    """A tmpfs that is mounted in a namespace of its own, which needs no privilege, and is reached through /proc."""
    script = 'mount -t tmpfs -o size=48m tmpfs "$0" && echo mounted && exec cat'
    if not shutil.which("unshare"):
        pytest.skip("needs `unshare` to mount a tmpfs; the test with a limit on file size stands in")
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("may not mount a tmpfs here; the test with a limit on file size stands in")
        yield Path(f"/proc/{holder.pid}/root{tmp_path}")


def test_the_disk_fills_up(night, first_build, small_disk):
    out, ballast = copy(first_build.out, small_disk / "dataset"), small_disk / "ballast"
    settings = prepare(night.settings(out))

    def fill_disk(step, done, total):
        if (step, done) == ("natural: text", total):
            ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free))

    with polled(out, night.before, night.after):
        with pytest.raises(hopweave.BuildError, match=r"cannot be written: the disk is full \(No space left"):
            launch(settings, listener=fill_disk)
        assert (content(out), list(Path(out).rglob("*.tmp"))) == (night.before, [])
        assert unfinished_domains(settings) == ["natural"]

        assert shutil.disk_usage(small_disk).free == 0
        clean(Store(out), keep=1)
        assert shutil.disk_usage(small_disk).free > 0
        ballast.unlink()
        hopweave.build(settings)
    assert content(out) == night.after


def test_the_system_cuts_writes_short(night, built, prefect_server):
    """Not a full disk, but the nearest thing that needs no mount: a write fails partway, with EFBIG."""
    with polled(built, night.before, night.after):
        with build_apart(night.settings(built), prefect_server, largest_file=16_000) as build:
            build.join()
            assert "File too large" in build.error()
        assert (content(built), list(built.rglob("*.tmp"))) == (night.before, [])
        hopweave.build(night.settings(built))
    assert content(built) == night.after


@pytest.mark.parametrize(
    "damage", [lambda table: table[: len(table) // 2], lambda table: table[::-1]], ids=["cut", "full"]
)
def test_a_damaged_shard_is_refused_to_readers_and_made_again(damage, night, first_build, built, gallery):
    """The unpublished tables are damaged too, so that making the shard again trips over its inputs."""
    for table in [*built.glob("stages/text/*.worlds.*.parquet"), *built.glob("stages/filter/*.questions.*.parquet")]:
        table.write_bytes(damage(table.read_bytes()))
    with pytest.raises(hopweave.DatasetError, match=r"\.parquet is damaged"):
        content(built)
    report = hopweave.build(settings_for(built, gallery, shard_size=24))
    assert (content(built), report.is_new) == (night.before, False)


def test_a_damaged_input_of_a_job_is_made_again(night, built):
    hopweave.build(night.settings(built, seed=1))
    for table in built.glob("stages/dedupe/*.parquet"):
        table.write_bytes(table.read_bytes()[::-1])
    hopweave.build(night.settings(built))
    assert content(built) == night.after


@pytest.mark.parametrize("place", ["disk", "s3"])
def test_two_builds_at_once_publish_one_version(place, night, first_build, prefect_server, tmp_path, request):
    if place == "s3":
        request.getfixturevalue("s3_server")
    out = copy(first_build.out, "s3://datasets/twice" if place == "s3" else tmp_path)
    store, settings = Store(out), night.settings(out)
    with (
        polled(out, night.before, night.after),
        build_apart(settings, prefect_server) as one,
        build_apart(settings, prefect_server) as other,
    ):
        wait_for(lambda: len(store.names("leases")) >= 2, seconds=60)
        assert clean(store, keep=1).builds_running == 2
        for build in (one, other):
            build.join()
            assert (build.exitcode, build.error()) == (0, None)
    assert (content(out), len(store.names("versions")), store.names("leases")) == (night.after, 2, [])
