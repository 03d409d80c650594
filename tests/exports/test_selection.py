import pytest
from typer.testing import CliRunner

from hopweave import SettingsError
from hopweave.cli.main import app
from hopweave.exports.registry import FORMATS
from hopweave.services.versions import add_version
from hopweave.tasks.upkeep.export import export
from tests.exports.samples import lines_of, publish, shards


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"splits": ["test"]}, lambda question: question.split == "test"),
        ({"splits": ["Train, test"], "domains": ["video"]}, lambda question: question.domain == "video"),
        ({"verified": True}, lambda question: question.verified),
    ],
)
def test_only_matching_questions_are_exported_with_only_their_worlds(small_dataset, tmp_path, options, wanted):
    expected = [(world, question) for world, question in small_dataset.samples() if wanted(question)]
    assert sum(export(small_dataset, "jsonl", tmp_path, **options).values()) == len(expected)
    assert [row["id"] for row in lines_of(tmp_path / "questions.jsonl")] == [question.id for _, question in expected]
    assert {row["id"] for row in lines_of(tmp_path / "worlds.jsonl")} == {world.id for world, _ in expected}
    paths = {image.path for world, _ in expected for image in world.images}
    assert {f"media/{file.name}" for file in tmp_path.glob("media/*")} == paths


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("json", {}, 'did you mean "jsonl"'),
        ("hf", {"splits": ["tset"]}, '--split: "tset" is not known; did you mean "test"'),
        ("hf", {"domains": ["paper"]}, "choose from natural, video"),
        ("hf", {"form": "steps"}, "choose from direct, cot, both"),
        ("hf", {"splits": ["validation"]}, r"no questions that match --split validation\..*: train, test"),
    ],
)
def test_a_wrong_choice_is_refused_before_anything_is_written(small_dataset, tmp_path, format, options, message):
    with pytest.raises(SettingsError, match=message):
        export(small_dataset, format, tmp_path / "export", **options)
    assert list(tmp_path.iterdir()) == []


def test_asking_for_verified_questions_before_any_review_says_what_to_do(tmp_path):
    worlds, (_, *unverified) = shards()["natural"][0]
    with pytest.raises(SettingsError, match="import the verdicts and build again"):
        export(publish(tmp_path, {"natural": [(worlds, unverified)]}), "hf", tmp_path / "hf", verified=True)


def test_the_command_passes_on_its_options(tmp_path):
    dataset = publish(tmp_path / "dataset", shards())
    add_version(dataset.store, dataset.manifest)
    options = ["--format", "inspect", "--split", "test", "--domain", "video", "--verified", "--form", "direct"]
    result = CliRunner().invoke(app, ["export", dataset.store.root, "--to", str(tmp_path / "export"), *options])
    assert "(1 test)" in result.output
    assert [file.name for file in tmp_path.glob("export/*.jsonl")] == ["test-direct.jsonl"]


def test_the_help_names_every_format():
    shown = "".join(CliRunner().invoke(app, ["export", "--help"]).output.split())
    assert [name for name in FORMATS if name not in shown] == []
