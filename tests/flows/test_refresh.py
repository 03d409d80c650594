import asyncio
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from typer.testing import CliRunner

import hopweave
from hopweave.cli.main import app
from hopweave.services.store import Store
from hopweave.services.versions import add_version
from hopweave.tasks.job import Job
from hopweave.tasks.publishing.publish import new_version
from hopweave.tasks.upkeep.audit_report import audit_dataset
from tests.builds import rows, settings_for, write_gallery
from tests.damage import altered

pytestmark = pytest.mark.usefixtures("prefect_server")


def markers(out):
    return set(Path(out).glob("stages/*/*.json"))


def stages_run(settings):
    """The stage of each job that a build had to run."""
    before = markers(settings.out)
    hopweave.build(settings)
    return sorted(marker.parent.name for marker in markers(settings.out) - before)


def test_everything_that_went_in_is_kept_or_in_the_rejects_table(first_build):
    dataset = hopweave.open_dataset(first_build.out)
    funnel = {(tally.stage, tally.unit): tally for tally in dataset.manifest.domains["natural"].funnel}
    assert funnel["read", "photo"].entered == 40
    assert funnel["read", "photo"].rejected == {"missing photo": 1}
    for unit, stages in {"photo": ["read", "ingest", "dedupe", "graph"], "question": ["sample", "filter"]}.items():
        assert [funnel[s, unit].kept for s in stages[:-1]] == [funnel[s, unit].entered for s in stages[1:]]
    assert funnel["filter", "question"].kept == dataset.questions().height > 0
    assert funnel["filter", "world"].kept == dataset.worlds().height
    assert sum(tally.entered - tally.kept for tally in funnel.values()) == dataset.rejects().height


def test_a_second_run_does_nothing_and_makes_no_version(first_build, built, gallery):
    again = hopweave.build(settings_for(built, gallery, shard_size=24, workers=1))
    assert (again.tasks_run, again.tasks_cached, again.is_new) == (0, first_build.tasks_run, False)
    assert again.version == first_build.version


def test_a_build_works_where_an_event_loop_is_running(first_build, built, gallery):
    async def notebook_cell():
        return hopweave.build(settings_for(built, gallery, shard_size=24))

    assert asyncio.run(notebook_cell()).version == first_build.version


def test_a_setting_redoes_only_the_stages_that_depend_on_it(built, gallery):
    assert set(
        stages_run(settings_for(built, gallery, shard_size=24, questions={"per_world": 1}, gate={"max_drop": 1}))
    ) == {
        "sample",
        "filter",
        "facts",
    }
    assert hopweave.open_dataset(built).manifest.number == 2


def test_a_touched_photo_is_read_again_with_its_shard_and_changes_nothing(built, gallery, tmp_path):
    copy = Path(shutil.copytree(gallery.parent, tmp_path / "copy"))
    settings = settings_for(built, copy, shard_size=24)
    hopweave.build(settings)
    os.utime(copy / "images" / "1.jpg", (0, 0))
    assert stages_run(settings) == ["ingest", "read"]
    assert hopweave.open_dataset(built).manifest.number == 1


def test_a_truncated_table_and_a_lost_image_are_made_again(first_build, built, gallery):
    (built / first_build.version.domains["natural"].questions[0].path).write_bytes(b"PAR1")
    next(built.glob("media/*")).unlink()
    assert hopweave.build(settings_for(built, gallery, shard_size=24)).tasks_run == 2
    assert rows(built) == rows(first_build.out)
    assert len(list(built.glob("media/*"))) == 39


def test_the_order_of_the_annotations_makes_no_difference(first_build, gallery, tmp_path):
    backwards = tmp_path / "graphs.json"
    backwards.write_text(json.dumps(dict(reversed(json.loads(gallery.read_text()).items()))))
    source = {"path": str(backwards), "media": str(gallery.parent / "images")}
    hopweave.build(settings_for(tmp_path / "out", source, shard_size=24))
    assert rows(tmp_path / "out") == rows(first_build.out)


def test_a_count_is_met_exactly_by_more_rounds(first_build, built, gallery):
    count = first_build.version.question_count + 3
    domain = hopweave.build(settings_for(built, gallery, shard_size=24, questions={"count": count})).version.domains
    dataset = hopweave.open_dataset(built)
    assert domain["natural"].rounds > 1
    assert dataset.questions()["id"].n_unique() == dataset.questions().height == count
    assert set(dataset.questions()["world_id"]) == set(dataset.worlds()["id"])
    assert [t.kept for t in domain["natural"].funnel if (t.stage, t.unit) == ("trim", "question")] == [count]
    assert "surplus" in dataset.rejects()["reason"]


def test_a_count_out_of_reach_is_explained(built, gallery):
    report = hopweave.build(settings_for(built, gallery, shard_size=24, questions={"count": 10**6, "max_rounds": 1}))
    assert "max_rounds is 1" in report.version.domains["natural"].shortfall


def test_a_photo_in_two_sources_is_kept_once_in_the_pinned_split(built, gallery, tmp_path):
    held_out = {"path": str(write_gallery(tmp_path / "test", range(25, 40))), "split": "test", "licence": "CC0"}
    hopweave.build(settings_for(built, gallery, held_out, shard_size=24))
    dataset = hopweave.open_dataset(built)
    placed = {(w.split, image.licence) for w, _ in dataset.samples() for image in w.images if int(image.source) >= 25}
    assert placed == {("test", "CC0")}
    assert dataset.rejects().filter(reason="duplicate photo").height == 15


def test_a_source_that_yields_nothing_says_why_and_leaves_the_last_good_data(first_build, built, tmp_path):
    graphs = write_gallery(tmp_path / "broken", range(3))
    for photo in graphs.parent.glob("images/*"):
        photo.write_bytes(b"not a photo")
    with pytest.raises(hopweave.BuildError, match=r"natural: .*graphs\.json yields no photos\n  3 x .*\.jpg"):
        hopweave.build(settings_for(built, graphs))
    assert rows(built) == rows(first_build.out)
    assert hopweave.open_dataset(built).manifest.domains["natural"].stale


@dataclass(frozen=True)
class FailsOnce(Job):
    stage = "test"
    version = 1

    error: Exception

    def depends_on(self):
        tried = Path(self.settings.out, "tried")
        if not tried.exists():
            tried.touch()
            raise self.error

    def recall(self, key):
        return self.run(key)

    def work(self, space):
        space.keep(photo=1)


class InThread(Job):
    stage = "test"
    version = 1
    uses_models = True

    def depends_on(self):
        return None

    def work(self, space):
        space.keep(photo=1)


def run_alone(job):
    from prefect import flow

    from hopweave.flows.runner import running

    with running(job.settings) as runner:
        return flow(lambda: runner.run([job]), name="test")()


def test_shards_that_are_looked_up_together_give_the_same_rows(first_build, built, gallery, monkeypatch):
    monkeypatch.setattr("hopweave.flows.runner.MANY_JOBS", 2)
    (built / first_build.version.domains["natural"].questions[-1].path).unlink()
    again = hopweave.build(settings_for(built, gallery, shard_size=24))
    assert (again.tasks_run, again.tasks_cached, again.is_new) == (1, first_build.tasks_run - 1, False)
    assert rows(built) == rows(first_build.out)


def test_prefect_skips_a_finished_job_until_its_table_goes_and_keeps_no_copy(tmp_path, gallery, monkeypatch):
    from prefect import flow, task
    from prefect.settings import PREFECT_LOCAL_STORAGE_PATH, temporary_settings

    from hopweave.flows import runner

    states, calls, work = [], [], runner.run_job.fn
    watched = runner.run_job.with_options(on_completion=[lambda _task, _run, state: states.append(state.name)])
    watched.fn = lambda lookup, job: calls.append(job) or work(lookup, job)
    monkeypatch.setattr(runner, "run_job", watched)
    job = InThread(settings_for(tmp_path / "out", gallery), "natural", "all")
    with temporary_settings({PREFECT_LOCAL_STORAGE_PATH: tmp_path / "results"}):
        (first,) = run_alone(job)
        assert run_alone(job) == flow(lambda: task(lambda: run_alone(job), name="inner")(), name="outer")() == [first]
        (tmp_path / "out" / first.rejects.path).unlink()
        assert run_alone(job) == [first]
    assert (states, len(calls)) == (["Completed", "Cached", "Cached", "Completed"], 2)
    assert not (tmp_path / "results").exists()


def test_a_passing_fault_is_tried_again(tmp_path):
    (outcome,) = run_alone(FailsOnce(settings_for(tmp_path, "x"), "natural", "all", TimeoutError()))
    assert outcome.tallies[0].kept == 1


def test_a_lasting_fault_is_not(tmp_path):
    with pytest.raises(hopweave.SourceError):
        run_alone(FailsOnce(settings_for(tmp_path, "x"), "natural", "all", hopweave.SourceError("gone")))


def test_a_job_whose_marker_was_altered_is_run_again(first_build, built, gallery):
    marker = min(built.glob("stages/filter/*.json"))
    marker.write_text(marker.read_text().replace('"kept":', '"kept":1', 1))
    report = hopweave.build(settings_for(built, gallery, shard_size=24))
    assert (report.tasks_run, report.version) == (1, first_build.version)


def test_an_overwritten_image_is_refused_to_readers_and_fails_the_audit(built):
    dataset = hopweave.open_dataset(built)
    path = next(dataset.samples())[0].images[0].path
    altered(built / path)
    with pytest.raises(hopweave.DatasetError, match="is damaged; delete it and build again"):
        dataset.image(path)
    report = audit_dataset(dataset)
    assert (report.passed, report.damaged_images) == (False, [path])


def test_a_build_says_that_it_dropped_a_domain_and_its_advice_brings_it_back(first_build, built, gallery, tmp_path):
    photos = first_build.version.domains["natural"]
    add_version(Store(str(built)), new_version(2, first_build.version.settings, {"video": photos}, {}))
    config = tmp_path / "photos.toml"
    config.write_text(f"out = '{built}'\nshard_size = 24\n[[sources]]\npath = '{gallery}'\n")
    result = CliRunner().invoke(app, ["build", str(config)])
    said = " ".join(result.output.split())
    assert (result.exit_code, "version 3 drops the video domain" in said) == (0, True)
    assert CliRunner().invoke(app, said.partition("run `hopweave ")[2].partition("`")[0]).exit_code == 0
    assert hopweave.open_dataset(built).manifest.domains == {"video": photos}
