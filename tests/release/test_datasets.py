"""What the release stored still opens, passes its audit, and gives the same results."""

import shutil

import pytest

from tests.release.project import DATASETS, EVALUATE, contents, differences, recorded, unpacked

RECORDED = recorded()
each_dataset = pytest.mark.parametrize("name", DATASETS)
each_version = pytest.mark.parametrize("version", ["1", "2"])


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Tests must not change it."""
    with unpacked(tmp_path_factory.mktemp("release")) as project:
        yield project


@pytest.fixture
def project(prefect_server, tmp_path):
    with unpacked(tmp_path) as project:
        yield project


def questions_by_id(rows):
    return {row["id"]: row for row in rows["questions"]}


def test_the_fixtures_hold_every_domain_and_mode_and_each_outcome_of_a_review():
    latest = {name: RECORDED[name]["versions"]["2"] for name in DATASETS}
    assert set(latest["domains"]["audit"]["domains"]) == {"natural", "video", "paper", "encyclopedia"}
    for name in ("domains", "corpus"):
        assert len(latest[name]["audit"]["domains"]["natural"]["modes"]) == 5
        assert latest[name]["contents"]["documents"]
    for version in latest.values():
        for rulings in version["review"]["domains"].values():
            assert min(rulings["passed"], rulings["corrected"], rulings["rejected"]) > 0


def test_a_changed_or_missing_value_is_a_difference_and_a_new_field_is_not():
    old = {"rows": [{"id": "a", "rate": 0.5}]}
    assert differences(old, {"rows": [{"id": "a", "rate": 0.5, "kind": "new"}]}) == []
    for rows in ([], [{"id": "a"}], [{"id": "b", "rate": 0.5}], [{"id": "a", "rate": 0.51}], old["rows"] * 2):
        assert differences(old, {"rows": rows})


@each_dataset
@each_version
def test_every_row_and_image_is_read_as_the_release_read_it(stored, name, version):
    expected = RECORDED[name]["versions"][version]["contents"]
    dataset = stored.open(name, int(version))
    assert differences(expected, contents(dataset)) == []
    assert [question.id for _, question in dataset.samples()] == list(questions_by_id(expected))
    assert [manifest.number for manifest in dataset.history()] == [1, 2]
    assert dataset.missing_images() == []


@each_dataset
@each_version
def test_every_question_is_proven_and_the_audit_gives_the_same_figures(stored, name, version):
    audit = stored.json("audit", name, "--version", version)
    assert differences(RECORDED[name]["versions"][version]["audit"], audit) == []
    assert audit["passed"]


@each_dataset
@each_version
def test_the_stored_verdicts_give_the_same_rulings(stored, name, version):
    status = stored.json("review", "status", name, "--version", version)
    assert differences(RECORDED[name]["versions"][version]["review"], status) == []


@each_dataset
def test_a_sheet_that_the_release_exported_is_known_to_be_imported(stored, name):
    intake = stored.json("review", "import", name, f"{name}.csv", "--reviewer", "script")
    assert (intake["added"], intake["known"]) == (0, RECORDED[name]["versions"]["2"]["review"]["verdicts"])


@pytest.mark.slow
def test_an_evaluation_pays_again_only_without_its_reply_cache(project):
    project.run(*EVALUATE, "--api-base", project.server.url)
    assert project.take_requests() == []
    shutil.rmtree(project.folder / "evaluation")
    project.run(*EVALUATE, "--api-base", project.server.url)
    assert set(project.take_requests()) == set(RECORDED["evaluation"]["requests"]) != set()
