"""A whole build with a model as its writer."""

import subprocess

import pytest

import hopweave
from hopweave.tasks.dry_run.estimate import estimate
from hopweave.tasks.dry_run.preview import preview
from hopweave.tasks.preflight import prepare
from hopweave.tasks.upkeep.audit_report import audit_dataset
from tests.authors import Author
from tests.builds import COMMAND, settings_for
from tests.scripted import ScriptedServer, prompt_of


def test_a_build_sends_about_what_was_estimated_and_then_nothing(prefect_server, gallery, tmp_path):
    with ScriptedServer(Author()) as server:
        settings = prepare(settings_for(tmp_path, gallery, writer={"model": "openai/author", "api_base": server.url}))
        predicted = estimate(settings)
        assert server.requests == []

        report = hopweave.build(settings)
        sent = list(server.requests)
        assert not hopweave.build(settings).is_new
        assert server.requests == sent

    assert audit_dataset(hopweave.open_dataset(tmp_path)).passed
    assert server.url not in str(report.version.settings)
    assert len(sent) <= report.version.question_count
    assert 0.8 < predicted.questions / report.version.question_count < 1.25
    assert 0.8 < sum(line.requests for line in predicted.lines) / len(sent) < 1.25
    assert 0.7 < sum(line.input_tokens for line in predicted.lines) / sum(len(prompt_of(b)) / 4 for b in sent) < 1.4


def test_a_preview_shows_the_models_words(gallery, tmp_path):
    with ScriptedServer(Author()) as server:
        settings = settings_for(tmp_path, gallery, writer={"model": "openai/author", "api_base": server.url})
        samples = preview(prepare(settings), 2)
    assert [question.writer for _, question in samples] == ["openai/author+builtin"] * 2
    assert all("gladly" in passage.text for world, _ in samples for passage in world.passages)


@pytest.mark.slow
def test_the_estimate_is_printed_in_dollars_without_a_key(gallery, tmp_path):
    config = tmp_path / "hopweave.toml"
    config.write_text(f"[[sources]]\npath = '{gallery}'\n[writer]\nmodel = 'gpt-4o-mini'\n")
    printed = subprocess.run(
        [COMMAND, "build", config, "--estimate"], capture_output=True, text=True, check=True
    ).stdout
    assert "$0." in printed
    assert not (tmp_path / "dataset").exists()
