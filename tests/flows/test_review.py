import csv
import json
from pathlib import Path

from typer.testing import CliRunner

import hopweave
from hopweave.cli.main import app
from tests.builds import settings_for


def run(*arguments):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def sheet_of(report):
    with Path(report.review_export, "review.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_builds_sheet_is_filled_in_and_the_next_build_applies_it(first_build, built, gallery, tmp_path):
    passed, rejected, corrected = (row["question_id"] for row in sheet_of(first_build)[:3])
    (tmp_path / "filled.csv").write_text(
        "question_id,valid,unambiguous,cross_modal,correction\n"
        f"{passed},yes,yes,yes,\n{rejected},no,yes,yes,\n{corrected},no,yes,yes,teal\n"
    )
    assert "3 new" in run("review", "import", built, tmp_path / "filled.csv", "--reviewer", "ann")

    report = hopweave.build(settings_for(built, gallery, shard_size=24, review={"size": 4}))
    assert report.version.question_count == first_build.version.question_count - 1
    assert 1 <= report.tasks_run <= 3
    assert {row["question_id"] for row in sheet_of(report)}.isdisjoint({passed, rejected, corrected})
    assert "33.3% (6.1% to 79.2%)" in run("review", "status", built)
    assert "proven but for the 1 that reviewers corrected" in run("audit", built)
    run("clean", built, "--keep", "1")
    assert json.loads(run("review", "status", built, "--json"))["total"]["rejected"] == 1
    run("clean", built, "--verdicts")
    assert "no verdicts yet" in run("review", "status", built)


def test_a_verdict_after_a_rollback_leaves_the_rollback_in_force(built, gallery, tmp_path):
    few, more = (settings_for(built, gallery, shard_size=24, questions={"count": count}) for count in (40, 60))
    number = hopweave.build(few).version.number
    restored = set(hopweave.open_dataset(built).questions()["id"])
    hopweave.build(more)
    rejected = min(restored.intersection(hopweave.open_dataset(built).questions()["id"]))
    run("versions", "rollback", built, number)
    (tmp_path / "filled.csv").write_text(f"question_id,valid,unambiguous,cross_modal\n{rejected},no,yes,yes\n")
    run("review", "import", built, tmp_path / "filled.csv", "--reviewer", "ann")

    report = hopweave.build(more)
    assert (report.version.question_count, report.withheld) == (39, ["natural"])
    assert set(hopweave.open_dataset(built).questions()["id"]) == restored - {rejected}
    assert hopweave.build(more, accept=["natural"]).version.question_count == 59
