"""What is settled before torch is loaded."""

import sys

import pytest
from msgspec.structs import replace

from hopweave.cli.main import main
from hopweave.errors import SettingsError
from hopweave.tasks.training.folder import TrainingFolder, TrainingOutcome, TrainingRecord
from hopweave.tasks.training.settings import settings_from

RECORD = TrainingRecord(settings={"rank": 8}, version_id="a")
TRAINED = TrainingOutcome(steps=1, rows=1, general_rows=0, weight_change=0.1, dtype="float32", seconds=1, log=[])


@pytest.fixture
def refused(source, tmp_path, monkeypatch, capsys):
    """Runs a command that should stop with status 2 and write nothing, and gives its error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hopweave.tasks.training.machine.find_spec", lambda name: None if name == "trl" else name)

    def run(recipe, *options):
        monkeypatch.setattr(sys, "argv", ["hopweave", "train", recipe, source, *options])
        with pytest.raises(SystemExit) as exit:
            main()
        assert (exit.value.code, list(tmp_path.iterdir())) == (2, [])
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("recipe", ["sft", "grpo"])
def test_a_missing_extra_gets_its_install_command(refused, recipe):
    assert "training needs trl. Run `pip install '.[train]'` in a clone" in refused(recipe)


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("sft --preset cpus", '--preset: "cpus" is not known; did you mean "cpu"'),
        ("sft --form steps", '--form: "steps" is not known'),
        ("sft --steps 0", "--steps: must be greater than or equal to 1"),
        ("sft --learning-rate nan", "--learning-rate: must be"),
        ("sft --general-share 0.2", "name it with --general"),
        ("sft --general chat.jsonl --general-share 1", "--general-share: must be less than 1"),
        ("sft --trainer hub_token=hf_secret", "set HF_TOKEN instead"),
        ("sft --trainer weight_decay", "--trainer: must be KEY=VALUE"),
        ("sft --to s3://bucket/model", "--to: must be a local folder"),
        ("grpo --generations 1", "--generations: must be greater than or equal to 2"),
        ("grpo --reward length", "--reward: must be 'grounded_process'"),
    ],
)
def test_a_wrong_option_is_named(refused, command, error):
    assert error in refused(*command.split())


def test_the_dataset_is_only_read(refused, source):
    assert "which is only read" in refused("sft", "--to", f"{source}/model")


def test_options_go_over_the_preset():
    trainer = ["weight_decay=0.01", "bf16=False", "optim = adafactor"]
    settings = settings_from("sft", " CPU", source="dataset", to="model", rank=4, steps=None, trainer=trainer)
    assert (settings.rank, settings.steps) == (4, 40)
    assert settings.trainer == {"weight_decay": 0.01, "bf16": False, "optim": "adafactor"}


def test_a_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(SettingsError, match="is in use"):
        TrainingFolder(str(tmp_path)).finished(RECORD)


def test_a_trained_model_is_kept(tmp_path):
    folder = TrainingFolder(str(tmp_path))
    folder.write(replace(RECORD, trained=TRAINED))
    assert folder.finished(RECORD) == TRAINED
    with pytest.raises(SettingsError, match="differs in rank, the dataset's version"):
        folder.finished(TrainingRecord(settings={"rank": 4}, version_id="b"))


def test_a_stopped_run_may_change_until_it_has_a_whole_checkpoint(tmp_path):
    folder, changed = TrainingFolder(str(tmp_path)), replace(RECORD, settings={"rank": 4})
    folder.write(RECORD)
    for step in 90, 100, 110:
        (folder.checkpoints / f"checkpoint-{step}").mkdir(parents=True)
    assert folder.finished(changed) is None
    for step in 90, 100:
        (folder.checkpoints / f"checkpoint-{step}/trainer_state.json").touch()
    assert folder.last_checkpoint().name == "checkpoint-100"
    assert folder.finished(RECORD) is None
    with pytest.raises(SettingsError, match="differs in rank"):
        folder.finished(changed)
