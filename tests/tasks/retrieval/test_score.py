import json
import random
from statistics import fmean

import pytest
import pytrec_eval
from typer.testing import CliRunner

from hopweave.cli.main import app
from hopweave.errors import SettingsError, SourceError
from hopweave.tasks.retrieval.questions import choose
from hopweave.tasks.retrieval.score import score_run
from hopweave.tasks.upkeep.export import export
from tests.corpora import publish_corpus
from tests.exports.samples import lines_of

THEIRS = {"recall": "recall", "precision": "P", "hit": "success", "ndcg": "ndcg_cut"}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return publish_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def trec(dataset, tmp_path_factory):
    export(dataset, "trec", folder := tmp_path_factory.mktemp("trec"))
    return folder


@pytest.fixture
def score(dataset, tmp_path):
    def command(results, *options):
        (file := tmp_path / "mine.txt").write_text("".join(f"{q} Q0 {id} 1 {s} mine\n" for q, id, s in results))
        arguments = ["score", str(file), "--references", dataset.store.root, *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return command


def by_trec_eval(qrels_file, run):
    """Its binding leaves out a query with no results, which `trec_eval -c` scores 0."""
    qrels = pytrec_eval.parse_qrel(qrels_file.read_text().splitlines())
    rows = pytrec_eval.RelevanceEvaluator(qrels, {f"{name}.1,3,10,50" for name in THEIRS.values()}).evaluate(run)
    scores = {"questions": len(qrels)}
    for k in 1, 3, 10, 50:
        for ours, theirs in THEIRS.items():
            scores[f"{ours}@{k}"] = fmean(rows.get(query, {}).get(f"{theirs}_{k}", 0) for query in qrels)
        scores[f"chain@{k}"] = fmean(rows.get(query, {}).get(f"recall_{k}") == 1 for query in qrels)
    return scores


@pytest.mark.parametrize("seed", range(20))
def test_the_metrics_equal_trec_evals_on_runs_with_ties_gaps_and_unknown_ids(dataset, trec, tmp_path, seed):
    draw = random.Random(seed)
    modality = {row["id"]: row["modality"] for row in lines_of(trec / "collection/corpus.jsonl")}
    ids, scores = [*modality, "Zed", "élan"], [-1, 0, 0.5, 1, 1 + 1e-9, 1.001, 7e3]
    lines = [
        f"{query} Q0 {id} {draw.randrange(9)} {draw.choice(scores)} mine"
        for query in [*draw.sample(["q1", "q2", "q3", "q4", "q5"], draw.randint(3, 5)), "q0", "q99"]
        for id in draw.sample(ids, draw.randint(1, len(ids)))
    ]
    draw.shuffle(lines)
    (file := tmp_path / "mine.run").write_text("\n".join(lines), encoding="utf-8")
    ours, run = score_run(file, choose(dataset, ["test"]), [1, 3, 10, 50]), pytrec_eval.parse_run(lines)
    assert ours.scores == pytest.approx(by_trec_eval(trec / "qrels-test.txt", run), abs=1e-12)
    for name in "text", "image":
        own = {query: {id: s for id, s in row.items() if modality.get(id, name) == name} for query, row in run.items()}
        assert ours.by_modality[name] == pytest.approx(by_trec_eval(trec / f"qrels-test-{name}.txt", own), abs=1e-12)


def test_whatever_is_odd_about_a_run_is_named_and_modes_are_scored_apart(score):
    whole = [("q1", "pupil%201", 3), ("q1", "work-1", 2), ("q1", "picture-1", 1)]
    odd = [("q2", "work-2", 1), ("q2", "zebra", 1), ("q0", "work-0", 1), ("q99", "work-0", 1)]
    shown = score(whole + odd, "--split", "test", "--k", "3,1", "--json")
    summary = json.loads(shown.stdout)
    named = {"missing": ["q3", "q4", "q5"], "tied": ["q2"], "unknown": ["q99"], "excluded": ["q0"]}
    assert summary.items() >= (named | {"unknown_documents": ["zebra"]}).items()
    assert all(id in shown.stderr for id in ("q3", "q2", "q99", "q0", "zebra"))
    assert summary["by_mode"]["v2t"]["chain@3"] == pytest.approx(1 / 3)
    assert [summary["by_mode"]["t2v"][name] for name in ("hit@1", "hit@3", "chain@3")] == [0, 0.5, 0]
    assert "Whole chain" in score(whole).stdout


@pytest.mark.parametrize(
    ("query", "options", "error", "message"),
    [
        ("7", [], SourceError, "The run has 7; the questions have q0"),
        ("q1", ["--k", "0"], SettingsError, '--k: "0"'),
        ("q1", ["--split", "validation"], SettingsError, "choose from are: train, test"),
        ("q1", ["--report", "a.html"], SettingsError, "--report is for answers"),
    ],
)
def test_what_cannot_be_scored_says_why(score, query, options, error, message):
    with pytest.raises(error, match=message):
        score([(query, "work-1", 1)], *options)
