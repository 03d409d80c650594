import json

import pytest
from typer.testing import CliRunner

import hopweave
from hopweave.cli.main import app
from hopweave.errors import SettingsError
from hopweave.prompts.asking import reply_of
from tests.damage import emptied, truncated
from tests.exports.samples import files_in, lines_of
from tests.scripted import ScriptedServer, completion, failure, prompt_of

ASKED = 6


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def server(built):
    """The model "sage" is right if it is shown images. Any other refuses to reason, and is cut off if it need not."""
    questions = list(hopweave.open_dataset(built).samples())

    def reply(body):
        prompt = prompt_of(body)
        if body["model"] != "sage":
            return completion(None, refusal="No.") if "step" in prompt else completion("Well,\nthe", finish="length")
        if isinstance(body["messages"][0]["content"], str):
            return "Answer: who knows"
        asked = next(one for world, one in questions if one.question in prompt and world.passages[0].text in prompt)
        return reply_of(asked, "cot")

    with ScriptedServer(reply) as server:
        yield server


@pytest.fixture
def evaluate(built, server, tmp_path):
    def command(*options, source=built, limit=ASKED):
        fixed = "--api-base", server.url, "--split", "train", "--encoder", "none", "--to", tmp_path / "out"
        return run("eval", source, "--limit", limit, *fixed, *options)

    return command


def scores_in(folder):
    runs = json.loads((folder / "report.json").read_bytes())["runs"]
    return {" ".join(one["name"].values()): one["scores"]["exact_match"]["value"] for one in runs}


def test_a_second_model_goes_beside_the_first_with_its_faults_and_the_dataset_is_untouched(
    evaluate, built, server, tmp_path
):
    before, out = files_in(built), tmp_path / "out"
    assert evaluate("--model", "sage", "--setting", "both,text-only").exit_code == 0
    second = evaluate("--model", "mute{}", "--form", "both")
    assert scores_in(out) == {
        "sage both cot": 1,
        "sage text-only cot": 0,
        "mute{} both cot": 0,
        "mute{} both direct": 0,
    }
    assert len(server.requests) == len(lines_of(out / "results.jsonl")) == 4 * ASKED
    assert f"model refused ({ASKED})" in second.output
    assert f"reply cut off ({ASKED})" in second.output
    record = json.loads((out / "evaluation.json").read_bytes())
    assert record["dataset"]["version_id"] == hopweave.open_dataset(built).manifest.id
    assert (record["metrics"]["alpha"], record["runs"][0]["run"]["max_tokens"]) == (0.3, 1024)
    assert files_in(built) == before
    again = run("score", out / record["runs"][0]["predictions"], "--references", out, "--encoder", "none", "--json")
    assert json.loads(again.stdout)["exact_match"] == 1

    with pytest.raises(SettingsError, match="on other questions"):
        evaluate("--model", "sage", limit=ASKED + 1)


def test_a_run_that_reaches_its_cap_reports_what_finished_and_goes_on_without_paying_twice(evaluate, server, tmp_path):
    options = "--model", "sage", "--setting", "closed-book,both", "--max-tokens", "10"
    stopped = evaluate(*options, "--cap-tokens", "1500")
    assert stopped.exit_code == 1
    assert "cap_tokens = 1500 is reached" in stopped.output
    assert scores_in(tmp_path / "out") == {"sage closed-book cot": 0}
    assert evaluate(*options).exit_code == 0
    assert len(server.requests) == 2 * ASKED
    assert scores_in(tmp_path / "out")["sage both cot"] == 1


def test_an_encoder_that_cannot_be_loaded_costs_only_its_own_scores(evaluate, tmp_path):
    result = evaluate("--model", "sage", "--encoder", tmp_path / "nothing")
    assert (result.exit_code, scores_in(tmp_path / "out")) == (0, {"sage both cot": 1})
    assert "Match F1 are missing, because the encoder" in result.output


def test_a_run_keeps_its_own_instruction_and_pattern(evaluate, server, tmp_path):
    own = "--instruction", "End with an arrow.", "--answer-pattern", "=> (.+)"
    result = evaluate("--model", "sage", *own)
    assert all(prompt_of(body).endswith("\nEnd with an arrow.") for body in server.requests)
    assert f"sage, both, cot: no short answer was found in {ASKED} of {ASKED} replies" in result.output
    assert evaluate("--model", "sage", "--form", "direct").exit_code == 0
    assert scores_in(tmp_path / "out") == {"sage both cot": 0, "sage both direct": 1}


def test_predictions_outlast_a_failure_to_score_them(evaluate, tmp_path):
    assert evaluate("--model", "sage").exit_code == 0
    [earlier] = (tmp_path / "out" / "predictions").iterdir()
    earlier.unlink()
    stopped = evaluate("--model", "sage", "--form", "direct")
    assert stopped.exit_code == 1
    assert "The predictions are saved" in stopped.output
    assert [len(lines_of(file)) for file in (tmp_path / "out" / "predictions").iterdir()] == [ASKED]


def test_a_crit_export_is_evaluated_as_its_dataset_is(evaluate, built, tmp_path):
    run("export", built, "--format", "crit", "--to", tmp_path / "crit")
    assert evaluate("--model", "sage", source=tmp_path / "crit").exit_code == 0
    assert scores_in(tmp_path / "out") == {"sage both cot": 1}


def test_a_folder_of_the_users_is_left_alone(evaluate, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "report.html").write_text("mine")
    with pytest.raises(SettingsError, match="neither an empty folder nor an evaluation's"):
        evaluate("--model", "sage")
    assert files_in(tmp_path / "out") == {"report.html": b"mine"}


@pytest.mark.parametrize("damage", [emptied, truncated])
def test_lost_predictions_are_not_scored_as_wrong_answers(damage, evaluate, server, tmp_path):
    evaluate("--model", "sage")
    damage(*(tmp_path / "out/predictions").iterdir())
    result = evaluate("--model", "mute")
    assert result.exit_code == 1
    assert "of its predictions; run sage again" in " ".join(result.output.split())
    assert evaluate("--model", "sage").exit_code == 0
    assert (scores_in(tmp_path / "out")["sage both cot"], len(server.requests)) == (1, 2 * ASKED)


def test_a_model_whose_requests_are_mostly_refused_gets_no_score(built, tmp_path):
    with ScriptedServer(lambda _: failure(400, "maximum context length is 2048")) as server:
        options = "--model", "small", "--api-base", server.url, "--split", "train", "--encoder", "none"
        result = run("eval", built, *options, "--limit", ASKED, "--to", tmp_path / "out")
    assert result.exit_code == 1
    assert "maximum context length is 2048" in " ".join(result.output.split())
    assert not (tmp_path / "out/report.json").exists()
