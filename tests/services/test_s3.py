"""Sources, versions and clean-up on a real S3 server."""

import os
import subprocess

import pytest

import hopweave
from hopweave.services.store import Store
from hopweave.tasks.upkeep.clean import clean
from hopweave.tasks.upkeep.versions import list_versions, pin, roll_back
from tests.builds import COMMAND, settings_for
from tests.faults import content, copy, polled

pytestmark = pytest.mark.slow


def everything(store):
    return {path for folder in ("versions", "stages", "media", "replies") for path in store.files_under(folder)}


def test_a_source_on_s3_gives_the_same_questions_and_a_quiet_night_reads_no_media(night, built, s3_server, monkeypatch):
    source = copy(night.graphs.parent / "images", "s3://datasets/photos/images").removesuffix("/images")
    Store(source).write("graphs.json", night.graphs.read_bytes())
    settings = settings_for("s3://datasets/quiet", f"{source}/graphs.json", shard_size=24, workers=1)
    hopweave.build(settings)
    assert content(settings.out) == night.after

    client, requests = type(s3_server.files()), []
    call = client._call_s3

    def noting(self, method, *arguments, **request):
        requests.append((method, request.get("Key", "")))
        return call(self, method, *arguments, **request)

    monkeypatch.setattr(client, "_call_s3", noting)
    report = hopweave.build(settings)
    # No job ran, so no other process can have read anything.
    assert (report.tasks_run, report.is_new) == (0, False)
    read = [key for method, key in requests if method == "get_object"]
    assert read
    assert [key for key in read if key.startswith(("photos/images", "quiet/media"))] == []


def test_versions_are_pinned_rolled_back_and_cleaned_up(night, first_build, s3_server):
    out = copy(first_build.out, "s3://datasets/versions")
    store = Store(out)
    store.write("replies/v1/paid.segment", b"paid")
    store.write(f"media/{'a' * 32}.jpg", b"left by a killed build")
    hopweave.build(night.settings(out))
    with polled(out, night.before, night.after):
        pin(store, 1)
        swept = clean(store, keep=1)
        assert (swept.removed_versions, swept.files["media"]) == ([], 1)
        roll_back(store, 1)
        assert content(out) == night.before
        assert [(v.number, v.pinned, v.restores) for v in list_versions(store)] == [
            (1, True, None),
            (2, False, None),
            (3, False, 1),
        ]

        pin(store, 1, pinned=False)
        before = everything(store)
        planned = clean(store, keep=1, dry_run=True)
        assert (everything(store), planned.removed_versions) == (before, [1, 2])
        assert clean(store, keep=1).files == planned.files
        assert len(before - everything(store)) == sum(planned.files.values()) == 2
    assert (content(out), store.read("replies/v1/paid.segment")) == (night.before, b"paid")
    report = hopweave.build(night.settings(out))
    assert (report.tasks_run, report.is_new, report.withheld) == (0, False, ["natural"])


@pytest.mark.parametrize(
    ("bucket", "keys", "message"),
    [
        ("datasets", {"AWS_SECRET_ACCESS_KEY": "hunter2"}, "S3 refuses access"),
        ("datasets", {"AWS_ACCESS_KEY_ID": "nobody"}, "check AWS_ACCESS_KEY_ID"),
        ("misspelt", {}, "the bucket does not exist"),
    ],
)
def test_wrong_keys_and_a_missing_bucket_stop_a_build_before_any_work(bucket, keys, message, s3_server, tmp_path):
    config = tmp_path / "hopweave.toml"
    config.write_text(f"out = 's3://{bucket}/out'\n[[sources]]\npath = 'x'\n")
    environment = os.environ | keys
    result = subprocess.run([COMMAND, "build", config], env=environment, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert line.startswith(f"error: s3://{bucket}/out cannot be read: ")
    assert message in line
    assert environment["AWS_SECRET_ACCESS_KEY"] not in line


def test_a_source_in_a_missing_bucket_fails_its_domain(prefect_server, s3_server, tmp_path):
    with pytest.raises(hopweave.BuildError, match=r"natural: .*s3://misspelt/graphs\.json"):
        hopweave.build(settings_for(tmp_path, "s3://misspelt/graphs.json"))
