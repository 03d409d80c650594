"""A build on top of the release's datasets may ask other questions, but loses nothing and pays for nothing twice."""

import csv
import shutil

import pytest

from tests.release.models import Models, about_sources
from tests.release.project import DATASETS, contents, differences, recorded, unpacked

RECORDED = recorded()
slow = pytest.mark.slow


@pytest.fixture
def models(tmp_path):
    """Its `replies` are those to the requests that the release never sent."""
    return Models(tmp_path)


@pytest.fixture
def project(prefect_server, tmp_path, models):
    with unpacked(tmp_path, models) as project:
        yield project


def forget_finished_tasks(project, name):
    """Every stage then runs again, as it does once its version or its key has changed."""
    markers = list((project.folder / name).glob("stages/*/*.json"))
    assert markers
    for marker in markers:
        marker.unlink()


def as_shown(rows):
    """Each question under all that a reader is shown with it. It uses none of the product's hashes."""
    contexts = {
        world["id"]: (
            *(image["id"] for image in world["images"]),
            *((passage["after_image"], passage["text"]) for passage in world["passages"]),
        )
        for world in rows["worlds"]
    }
    return {(contexts[row["world_id"]], row["question"]): row for row in rows["questions"]}


def in_domain(rows, domain):
    return {row["id"]: row for row in rows["questions"] if row["domain"] == domain}


def check_old_versions_are_whole(project, name):
    for number, expected in RECORDED[name]["versions"].items():
        assert differences(expected["contents"], contents(project.open(name, int(number)))) == []
        assert differences(expected["review"], project.json("review", "status", name, "--version", number)) == []


def check_verdicts_follow_their_questions(project, name):
    """A question that is asked again is treated as the release treated it. A verdict on any other has lapsed."""
    before, after = (as_shown(version["contents"]) for version in RECORDED[name]["versions"].values())
    with (project.folder / f"{name}.csv").open(encoding="utf-8", newline="") as sheet:
        judged = {row["question_id"].removeprefix("q-") for row in csv.DictReader(sheet)}
    rows = contents(project.open(name))
    now, fields = as_shown(rows), ("id", "answer", "answer_origin", "verified")
    assert [row["id"] for shown, row in now.items() if row["verified"] and shown not in after] == []
    applied = {row["id"] for row in rows["rejects"] if (row["stage"], row["unit"]) == ("review", "question")}
    assert applied <= {row["id"] for shown, row in before.items() if shown not in after}
    for shown, old in before.items():
        if old["id"] in judged and (new := now.get(shown)) and (new["verified"] or new["answer"] == old["answer"]):
            assert shown in after, f"{old['id']} was rejected, and is back"
            assert [new[field] for field in fields] == [after[shown][field] for field in fields]
            applied.add(old["id"])
    status = project.json("review", "status", name)
    assert (status["verdicts"], status["lapsed"]) == (len(judged), len(judged - applied))


@pytest.mark.parametrize(
    ("name", "afresh"),
    [
        ("written", True),
        pytest.param("domains", True, marks=slow),
        pytest.param("corpus", True, marks=slow),
        *(pytest.param(name, False, marks=slow) for name in DATASETS),
    ],
)
def test_a_build_on_top_keeps_versions_and_verdicts_and_pays_only_for_new_questions(project, models, name, afresh):
    if afresh:
        forget_finished_tasks(project, name)
    report = project.build(name)
    sent = project.take_requests()
    assert set(sent) & set(RECORDED[name]["requests"]) == set()
    assert about_sources(models.replies) == set()
    assert sum(usage.requests for usage in report.spent) == len(sent)

    old, new = RECORDED[name]["versions"]["2"]["contents"], contents(project.open(name))
    assert (report.version.number, report.failures) == (3, {})
    assert {row["domain"] for row in new["questions"]} == set(old["manifest"]["domains"])
    assert [row["id"] for row in new["questions"] if row["kind"] is None] == []
    assert project.json("audit", name)["passed"]
    check_old_versions_are_whole(project, name)
    check_verdicts_follow_their_questions(project, name)


@pytest.mark.parametrize("name", ["written", pytest.param("domains", marks=slow)])
def test_a_build_of_one_domain_carries_the_old_tables_and_rulings_of_the_others(project, models, name):
    forget_finished_tasks(project, name)
    project.run("build", f"{name}.toml", "--domain", "paper")
    assert set(project.take_requests()) & set(RECORDED[name]["requests"]) == set()
    assert about_sources(models.replies) == set()

    expected, new = RECORDED[name]["versions"]["2"], contents(project.open(name))
    rulings = project.json("review", "status", name)["domains"]
    for domain in expected["contents"]["manifest"]["domains"].keys() - {"paper"}:
        old, now = in_domain(expected["contents"], domain), in_domain(new, domain)
        assert (differences(old, now), len(now)) == ([], len(old))
        assert differences(expected["review"]["domains"][domain], rulings[domain]) == []
    assert {row["domain"] for row in new["questions"] if row["kind"]} == {"paper"}
    assert project.json("audit", name)["passed"]
    check_verdicts_follow_their_questions(project, name)


@slow
@pytest.mark.parametrize("name", ["domains", "written"])
def test_without_the_reply_cache_the_sources_are_read_with_the_requests_of_the_release(project, models, name):
    forget_finished_tasks(project, name)
    shutil.rmtree(project.folder / name / "replies")
    project.build(name)
    replies = RECORDED["replies"] | models.replies
    sent, expected = (
        about_sources({digest: replies[digest] for digest in digests})
        for digests in (project.take_requests(), RECORDED[name]["requests"])
    )
    assert sent == expected != set()
