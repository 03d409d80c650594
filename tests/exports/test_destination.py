import json
import shutil

import pytest

from hopweave import Dataset, DatasetError, HopweaveError, SettingsError
from hopweave.exports.destination import LEDGER
from hopweave.services.store import Store
from hopweave.tasks.upkeep.export import export
from tests.exports.samples import files_in


@pytest.fixture
def copy(small_dataset, tmp_path):
    return Dataset(Store(shutil.copytree(small_dataset.store.root, f"{tmp_path}/copy")), small_dataset.manifest)


def test_nothing_of_an_earlier_export_is_left_and_nothing_of_the_users_is_lost(small_dataset, tmp_path):
    used, fresh = tmp_path / "used", tmp_path / "fresh"
    export(small_dataset, "trl-sft", used)
    theirs = {"notes.txt": b"mine", "test/media/mine.jpg": b"mine", "test/metadata.parquet": b"edited"}
    for name, content in theirs.items():
        (used / name).write_bytes(content)
    for folder in used, fresh:
        export(small_dataset, "jsonl", folder, verified=True)
    assert files_in(used) == files_in(fresh) | theirs
    assert not (used / "train").exists()


@pytest.mark.parametrize("name", ["README.md", "data"])
def test_a_file_of_the_users_is_never_overwritten(small_dataset, tmp_path, name):
    export(small_dataset, "jsonl", tmp_path)
    (tmp_path / name).write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(SettingsError, match=f"{name} is not as an export left it"):
        export(small_dataset, "hf", tmp_path, verified=True)
    assert files_in(tmp_path) == before


def test_an_export_that_fails_leaves_the_earlier_one_whole(copy, tmp_path):
    export(copy, "crit", tmp_path / "export")
    before = files_in(tmp_path / "export")
    *_, (world, _) = copy.samples()
    copy.store.delete(world.images[0].path)
    with pytest.raises(DatasetError, match="is missing"):
        export(copy, "jsonl", tmp_path / "export")
    assert files_in(tmp_path / "export") == before


def test_an_export_that_fails_leaves_no_new_folder(small_dataset, tmp_path):
    with pytest.raises(HopweaveError, match="no corpus"):
        export(small_dataset, "beir", tmp_path / "export")
    assert not (tmp_path / "export").exists()


def test_exporting_into_the_dataset_itself_never_takes_its_images(copy, tmp_path):
    export(copy, "jsonl", tmp_path / "copy")
    export(copy, "trl-sft", tmp_path / "copy", verified=True)
    assert copy.missing_images() == []


def test_a_ledger_cannot_name_a_file_outside_its_folder(small_dataset, tmp_path):
    export(small_dataset, "jsonl", tmp_path / "export")
    ledger = tmp_path / "export" / LEDGER
    shutil.copy(tmp_path / "export" / "worlds.jsonl", tmp_path)
    ledger.write_text(json.dumps({"../worlds.jsonl": json.loads(ledger.read_text())["worlds.jsonl"]}))
    with pytest.raises(DatasetError, match="leads outside"):
        export(small_dataset, "crit", tmp_path / "export")
    assert (tmp_path / "worlds.jsonl").exists()
