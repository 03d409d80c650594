import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from hopweave.cli.main import main
from hopweave.prompts.asking import reply_of
from hopweave.scoring import MetricSettings
from hopweave.services.sentences import load_encoder
from hopweave.services.versions import add_version
from hopweave.tasks.evaluation import score as task
from hopweave.tasks.upkeep.export import export
from tests.exports.samples import publish, samples_in, shards

REFERENCES = {
    "a": {"answer": "red", "reference_steps": ["One.", "Two."]},
    "b": {"answer": ["cat", "dog"], "reference_steps": ["One."]},
    "c": {"answer": "B", "question": "Which?", "choices": ["cat", "dog"], "reference_steps": ["One."]},
    "d": {"answer": 1000, "reference_steps": ["One."]},
    "e": {"answer": "red", "reference_steps": ["One."]},
}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    dataset = publish(tmp_path_factory.mktemp("dataset"), shards())
    add_version(dataset.store, dataset.manifest)
    return dataset


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    """Gives the exit status, the output and the errors. Its encoder matches a step with itself alone."""
    monkeypatch.chdir(tmp_path)
    encoder = SimpleNamespace(embed=lambda texts: np.eye(len(texts)))
    monkeypatch.setattr("hopweave.scoring.steps.load_encoder", lambda name: encoder)
    Path("references.json").write_text(json.dumps(REFERENCES))

    def run(predictions, *options, references="references.json"):
        Path("model.json").write_text(json.dumps(predictions))
        monkeypatch.setattr(sys, "argv", ["hopweave", "score", "model.json", "--references", references, *options])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


def test_every_id_is_accounted_for_and_what_is_not_answered_is_wrong(score):
    replies = [
        ("a", "Two.\nOne.\nAnswer: red"),
        ("b", "cat"),
        ("c", "dog"),
        ("c", "dog"),
        ("d", "I\ngive up"),
        ("z", "?"),
    ]
    status, output, errors = score([{"id": id, "completion": text} for id, text in replies], "--json")
    summary = json.loads(output)
    assert status == 0
    assert [summary[name] for name in ("missing", "unparsable", "duplicate", "unknown")] == [["e"], ["d"], ["c"], ["z"]]
    assert [line[-1] for line in errors.splitlines()[:4]] == ["e", "d", "c", "z"]
    expected = {"exact_match": 2 / 5, "micro_f1": 2 / 3, "match_f1": 1 / 5, "ordered_match_f1": 0.85 / 5}
    assert {name: summary[name] for name in expected} == pytest.approx(expected)
    assert summary["grounded"] is None


@pytest.mark.parametrize("layout", ["dataset", "jsonl", "crit", "crystal"])
def test_the_reference_replies_score_one_against_every_layout(score, dataset, layout):
    if layout != "dataset":
        export(dataset, layout, Path(layout), splits=["test"])
    replies = {question.id: reply_of(question, "cot") for _, question in samples_in(dataset, "test")}
    references = dataset.store.root if layout == "dataset" else layout
    status, output, errors = score(replies, "--json", "--split", "test", references=references)
    summary = json.loads(output)
    assert (status, errors, summary["questions"]) == (0, "", len(replies))
    assert {summary[name] for name in ("exact_match", "token_f1", "micro_f1", "match_f1", "ordered_match_f1")} == {1}
    assert summary["grounded"] == (1 if layout in ("dataset", "jsonl") else None)


def test_wrong_answers_are_diagnosed_and_reported(score, dataset):
    _, question = samples_in(dataset, "test")[0]
    reply = {"reasoning_steps": [step.text for step in question.steps], "answer": "a unicorn"}
    status, output, errors = score({question.id: reply}, "--report", "report.html", references=dataset.store.root)
    assert status == 0
    assert "answer generation" in output
    assert "nothing in train has a prediction" in errors
    assert "a unicorn" in Path("report.html").read_text()


@pytest.mark.parametrize(
    ("predictions", "options", "status", "cause"),
    [
        ({"z": "red"}, [], 1, "The predictions have z; the questions have a, b, c and 2 more"),
        ({"a": "red"}, ["--split", "tset"], 2, '"tset" is not in references.json, which has test'),
        ({"a": "red"}, ["--matching", "best"], 2, "choose greedy or optimal"),
        ({"a": "red"}, ["--answer-pattern", "(.+"], 2, "is not a regular expression"),
        ({"a": "red"}, ["--report", "model.html"], 2, "would be written over model.json"),
    ],
)
def test_a_mistake_is_named(score, predictions, options, status, cause):
    code, output, errors = score(predictions, *options)
    assert (code, output) == (status, "")
    assert cause in errors


def test_an_encoder_that_does_not_load_costs_only_its_own_scores(score, monkeypatch, tmp_path):
    monkeypatch.setattr("hopweave.scoring.steps.load_encoder", load_encoder)
    replies = {"a": "One.\nAnswer: red"}
    status, output, errors = score(replies, "--encoder", str(tmp_path), "--json", "--report", "report.html")
    summary = json.loads(output)
    assert (status, summary["exact_match"], summary["match_f1"]) == (0, 1 / 5, None)
    for text in (errors, summary["warnings"][0], Path("report.html").read_text(encoding="utf-8")):
        assert "Ordered Match F1 are missing, because the encoder" in text
    assert "F1 are missing" not in score(replies, "--encoder", "none")[2]


def test_many_unread_replies_are_shown_and_a_pattern_reads_them(score):
    replies = {"a": "One.\nResult => red", "e": "All in all, Result => red"}
    errors = score(replies)[2]
    assert "no short answer was found in 2 of 2 replies" in errors
    assert '  a: "Result => red"\n  e: "All in all, Result => red"' in errors
    _, output, errors = score(replies, "--answer-pattern", "=> (.+)", "--json")
    assert (json.loads(output)["exact_match"], "no short answer" in errors) == (2 / 5, False)


def test_a_hedge_earns_no_part_of_a_score(score):
    summary = json.loads(score({"a": "Answer: Red or Blue", "e": "The answer is not red."}, "--json")[1])
    assert (summary["token_f1"], summary["unparsable"]) == (0, ["a", "e"])


@pytest.mark.parametrize(
    ("case", "exact_match"), [("boxed", 1), ("in-think", 0), ("is", 1), ("spaced-number", 1), ("tags", 1)]
)
def test_the_shared_cases(shared_data, case, exact_match):
    folder = shared_data.with_name("cases") / f"answer-{case}"
    scored = task.score(folder / "predictions.jsonl", str(folder / "references.jsonl"), MetricSettings(encoder=None))
    assert (scored.summary()["exact_match"], scored.summary()["unparsable"], scored.warnings) == (exact_match, [], [])


def test_references_with_one_id_twice_are_refused(score):
    Path("twice.csv").write_text("id,answer\na,red\na,blue\n")
    assert "twice.csv has duplicate ids: a." in score({"a": "red"}, references="twice.csv")[2]


def test_answers_alone_load_no_encoder_and_no_slow_library(tmp_path):
    (tmp_path / "answers.csv").write_text("id,answer\na,red\n")
    (tmp_path / "references.json").write_text(json.dumps(REFERENCES))
    code = (
        "import sys, pathlib; from hopweave.tasks.evaluation.score import *;"
        "summary = score(pathlib.Path('answers.csv'), 'references.json', MetricSettings()).summary();"
        "assert (summary['exact_match'], summary['match_f1']) == (0.2, None); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path).split()
    assert {"onnxruntime", "huggingface_hub", "prefect", "litellm", "pyarrow", "scipy"}.isdisjoint(loaded)
