import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from msgspec.structs import replace

from hopweave import Question, open_dataset
from hopweave.cli.main import app, main
from hopweave.cli.terminal import say, show_table
from hopweave.services.store import Store
from hopweave.services.tables import read_table, write_table
from hopweave.services.versions import add_version
from tests.builds import COMMAND


@pytest.fixture
def hopweave(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and gives its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hopweave", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def config(tmp_path, gallery):
    file = tmp_path / "hopweave.toml"
    file.write_text(f"shard_size = 24\n[[sources]]\npath = '{gallery}'\n")
    return file


def test_version(hopweave):
    status, out, _ = hopweave("--version")
    assert (status, out.split()[0]) == (0, "hopweave")


@pytest.mark.parametrize("group", [(), ("review",), ("train",), ("versions",)])
def test_help_lists_every_command_with_all_of_its_summary(hopweave, group):
    commands = typer.main.get_command(app).commands
    shown = " ".join(hopweave(*group, "--help")[1].split())
    for name, command in (commands[group[0]].commands if group else commands).items():
        assert f"{name} {command.help}" in shown


def test_init_suggests_building_the_file_that_it_wrote(hopweave):
    assert "hopweave build 'my photos.toml' --preview" in hopweave("init", "my photos.toml")[1]


def test_a_suggested_command_goes_through_uv_only_if_this_one_did(hopweave, monkeypatch):
    monkeypatch.setenv("UV_RUN_RECURSION_DEPTH", "1")
    assert "try: uv run hopweave build" in hopweave("init", "one.toml")[1]
    monkeypatch.delenv("UV_RUN_RECURSION_DEPTH")
    assert "try: hopweave build" in hopweave("init", "two.toml")[1]


def test_init_never_overwrites(hopweave):
    assert hopweave("init")[0] == 0
    Path("hopweave.toml").write_text("mine")
    assert hopweave("init")[0] == 2
    assert Path("hopweave.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "expected", "message"),
    [
        (["build", "other.toml"], 2, "`hopweave init` writes one"),
        (["build", "--domain", "naturel"], 2, 'did you mean "natural"'),
        (["build", "--preview", "0"], 2, "--preview"),
        (["build", "--preview", "2", "--estimate"], 2, "give one of them"),
        (["mix", "."], 2, "give one that `hopweave eval` wrote"),
        (["demo", "--out", "hopweave.toml"], 2, "is not a folder"),
        (["demo", "--out", "s3://key:secret@bucket"], 2, "must not hold credentials"),
        (["status", "s3://key:secret@bucket"], 2, "must not hold credentials"),
        (["status", "hopweave.toml"], 2, "give the dataset that its `out` names"),
        (["eval", "hopweave.toml", "--model", "m"], 2, "is a settings file"),
        (["review", "export", "dataset", "--to", "s3://bucket/review"], 2, "--to: must be on this machine"),
        (["view", "dataset", "--sample", "1", "--to", "s3://bucket/a.html"], 2, "--to: must be on this machine"),
        (["retrieve", "dataset", "--to", "s3://bucket/run"], 2, "--to: must be on this machine"),
        (["score", "p.json", "--references", "r", "--report", "s3://b/r.html"], 2, "--report: must be on this machine"),
        (["status", "dataset"], 1, "holds no dataset"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(hopweave, config, arguments, expected, message):
    status, _, errors = hopweave(*arguments)
    assert status == expected
    assert message in errors
    assert list(config.parent.iterdir()) == [config]


def test_a_preview_neither_imports_prefect_nor_writes(config):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", COMMAND, "build", config, "--preview", "3"], capture_output=True, text=True
    )
    assert done.stdout.count("\nAnswer: ") == 3
    assert "[image 1: " in done.stdout
    assert "prefect" not in done.stderr
    assert list(config.parent.iterdir()) == [config]


def test_a_second_build_says_that_it_did_nothing(hopweave, config, built):
    status, out, errors = hopweave("build")
    assert status == 0
    assert "1 missing photo" in out
    assert "No stage was run again" in out
    assert "Nothing has changed since version 1" in out
    assert "Flow run" not in errors


def test_an_evaluation_with_no_questions_says_what_to_do(hopweave, built):
    status, _, errors = hopweave("eval", built, "--model", "m", "--verified", "--split", "train")
    assert (status, "leave out --verified" in errors) == (2, True)


def test_a_missing_source_fails_its_domain(hopweave, prefect_server):
    hopweave("init")
    status, _, errors = hopweave("build")
    assert status == 1
    assert "the natural domain failed" in errors
    assert "scene_graphs.json: no annotation file is there" in errors


def test_a_configured_server_that_does_not_answer_is_named(config):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/api"
        done = subprocess.run(
            [COMMAND, "build", config], capture_output=True, text=True, env=os.environ | {"PREFECT_API_URL": url}
        )
    assert done.returncode == 1
    assert f"error: the Prefect server at {url}" in done.stderr
    assert "Traceback" not in done.stderr


def test_status_counts_what_was_published(hopweave, built):
    natural = json.loads(hopweave("status", built, "--json")[1])["domains"]["natural"]
    assert natural["questions"] == sum(natural["splits"].values()) == open_dataset(built).questions().height
    assert natural["visual_facts"] == open_dataset(built).manifest.visual_facts > 0
    assert "1 missing photo" in hopweave("status", built)[1]


def test_audit_fails_once_an_image_is_missing(hopweave, built):
    assert hopweave("audit", built)[0] == 0
    path = next(open_dataset(built).samples())[0].images[0].path
    (built / path).unlink()
    status, out, _ = hopweave("audit", built, "--json")
    assert (status, json.loads(out)["missing_images"]) == (1, [path])


def test_audit_fails_a_wrong_answer(hopweave, built):
    store, manifest = Store(str(built)), open_dataset(built).manifest
    files = manifest.domains["natural"].questions
    first, *rest = read_table(store, files[0], Question)
    wrong = replace(first, answer="plaid", answer_items=["plaid"])
    files[0] = write_table(store, "changed.parquet", [wrong, *rest], Question)
    add_version(store, replace(manifest, number=2))
    status, _, errors = hopweave("audit", built)
    assert status == 1
    assert f"{first.id} fails the proof" in errors


def test_export_writes_the_folder(hopweave, built):
    assert hopweave("export", built, "--format", "jsonl", "--to", "a/b")[0] == 0
    assert {file.name for file in Path("a/b").iterdir()} >= {"media", "questions.jsonl", "worlds.jsonl"}


def test_text_from_data_is_neither_markup_nor_an_escape(capsys):
    text = "[/red] :smile: \x1b[2J"
    say(text)
    show_table("title", ["column"], [[text]])
    assert capsys.readouterr().out.count("[/red] :smile: \\x1b[2J") == 2
