"""Tables of the release work beside today's, which have more columns, in one version."""

import io
import json

import polars as pl
import pyarrow.parquet
import pytest
from msgspec.structs import replace

from hopweave import Dataset, Image, Question, Settings, World, load_settings
from hopweave.exports.registry import FORMATS
from hopweave.exports.viewer.index import DatasetIndex, QuestionSearch
from hopweave.identity import lasting_digest
from hopweave.manifest import FORMAT
from hopweave.schemas import schema_of
from hopweave.services.checksums import decode_checked
from hopweave.services.tables import read_table, write_table
from hopweave.services.versions import add_version
from hopweave.tasks.domains.registry import pipeline_of
from hopweave.tasks.job import Outcome
from hopweave.tasks.publishing.publish import new_version
from hopweave.tasks.review.restored import is_taken_back, review_again
from tests.release.project import DATASETS, TABLES, contents, differences, plain, recorded, unpacked

EXPECTED = recorded()["domains"]["versions"]["2"]
REBUILT = ("paper", "encyclopedia")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Tests must not change it."""
    with unpacked(tmp_path_factory.mktemp("release")) as project:
        yield project


def rebuilt(store, domain):
    """The domain's very rows in today's columns, with values in some of the new ones."""

    def again(files, kind, /, **changes):
        tables = ([replace(row, **changes) for row in read_table(store, file, kind)] for file in files)
        return [
            write_table(store, file.path.replace(".parquet", ".*.parquet"), rows, kind)
            for file, rows in zip(files, tables, strict=True)
        ]

    return replace(
        domain,
        worlds=again(domain.worlds, World),
        questions=again(domain.questions, Question, kind="table", distractors=["mauve"]),
        images=again(domain.images, Image),
        unreviewed=domain.unreviewed and rebuilt(store, domain.unreviewed),
    )


@pytest.fixture
def mixed(tmp_path):
    """Version 3 of `domains` has two domains in today's columns, and carries the other two over."""
    with unpacked(tmp_path) as project:
        old = project.open("domains")
        domains = {name: rebuilt(old.store, old.manifest.domains[name]) for name in REBUILT}
        add_version(old.store, new_version(3, old.manifest.settings, old.manifest.domains | domains, {}))
        yield project


@pytest.mark.parametrize("name", DATASETS)
def test_old_tables_give_frames_with_the_columns_of_today_and_their_defaults(stored, name):
    dataset = stored.open(name)
    worlds, questions = ([row for rows in shards for row in rows] for shards in zip(*dataset.shards(), strict=True))
    for frame, records, kind in (dataset.worlds(), worlds, World), (dataset.questions(), questions, Question):
        assert frame.schema == pl.DataFrame(schema_of(kind).empty_table()).schema
        assert frame.to_dicts() == plain(records)
    added = dataset.questions(["distractors", "pair", "kind"])
    assert added.rows() == [([], None, None)] * len(questions)
    with pytest.raises(pl.exceptions.ColumnNotFoundError, match="colour"):
        dataset.questions(["id", "colour"])


@pytest.mark.parametrize("name", ["domains", "corpus"])
def test_an_open_domain_program_still_hashes_to_the_id_that_its_verdicts_name(stored, name):
    dataset = stored.open(name, 1)
    asked = [one for _, one in dataset.samples() if dataset.manifest.domains[one.domain].entries]
    assert any(operation.look for one in asked for operation in one.program)
    assert [lasting_digest(one.domain, one.program, one.answer_items) for one in asked] == [one.id for one in asked]


def test_a_mixed_version_gives_all_its_rows_its_audit_and_its_rulings(mixed):
    dataset = mixed.open("domains")
    assert [version.format for version in dataset.history()] == [1, 1, FORMAT]
    rows = contents(dataset)
    assert differences({table: EXPECTED["contents"][table] for table in (*TABLES, "media")}, rows) == []
    assert set(dataset.questions(["kind", "domain"]).rows()) == {
        ("table" if domain in REBUILT else None, domain) for domain in dataset.manifest.domains
    }
    assert differences(EXPECTED["audit"]["domains"], mixed.json("audit", "domains")["domains"]) == []
    assert differences(EXPECTED["review"] | {"version": 3}, mixed.json("review", "status", "domains")) == []
    changes = mixed.json("versions", "compare", "domains", 2, 3)["domains"].values()
    assert sum(domain["unchanged"] for domain in changes) == len(rows["questions"])
    assert mixed.json("review", "import", "domains", "domains.csv", "--reviewer", "other")["lapsed"] == 0


def exported(folder):
    """The files' names, and the number of rows in each table."""
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
    return {name: rows_in(file.suffix, file.read_bytes()) for name, file in files.items()}


def rows_in(suffix, content):
    if suffix == ".parquet":
        return pyarrow.parquet.read_metadata(io.BytesIO(content)).num_rows
    if suffix == ".json":
        return len(json.loads(content))
    return content.count(b"\n") if suffix in (".jsonl", ".csv", ".tsv") else None


def test_a_mixed_version_is_exported_as_fully_as_the_old_one(mixed):
    for format in FORMATS:
        for version in (2, 3):
            mixed.run("export", "domains", "--format", format, "--to", f"{format}{version}", "--version", version)
        assert exported(mixed.folder / f"{format}3") == exported(mixed.folder / f"{format}2") != {}
    for version in (2, 3):
        mixed.run("review", "export", "domains", "--to", f"sheets{version}", "--version", version, "--size", 20)
    assert exported(mixed.folder / "sheets3") == exported(mixed.folder / "sheets2") != {}


def test_the_viewer_lists_and_opens_every_question_of_a_mixed_version(mixed):
    dataset = mixed.open("domains")
    index = DatasetIndex(dataset)
    assert index.questions(QuestionSearch())["total"] == len(EXPECTED["contents"]["questions"])
    assert all(index.sample(question.id) == (world, question) for world, question in dataset.samples())


def test_a_clean_up_keeps_the_old_tables_and_images_that_a_mixed_version_carries(mixed):
    before = contents(mixed.open("domains"))
    assert mixed.json("clean", "domains", "--keep", 1)["kept_versions"] == [3]
    assert contents(mixed.open("domains")) == before
    assert differences(EXPECTED["review"] | {"version": 3}, mixed.json("review", "status", "domains")) == []


def test_what_a_rollback_took_back_is_recognised_in_the_columns_of_today(mixed):
    old, new = mixed.open("domains", 2), mixed.open("domains").manifest.domains["paper"]
    taken_back = {old.manifest.domains["paper"].content}
    assert new.content not in taken_back
    assert is_taken_back(old.store, "paper", new, taken_back)
    fewer = replace(new, worlds=new.worlds[1:], questions=new.questions[1:], unreviewed=None)
    assert not is_taken_back(old.store, "paper", fewer, taken_back)


def run_jobs(jobs):
    return [job.run(job.key()) for job in jobs]


@pytest.mark.parametrize("domain", ["natural", "video", "paper"])
def test_the_stages_of_today_ask_questions_of_the_items_that_the_release_stored(mixed, domain):
    folder = mixed.folder / "domains"
    markers = json.loads((folder / f"jobs/{domain}.json").read_text())
    (marker,) = (path for path in markers if path.startswith("stages/dedupe/"))
    items = decode_checked((folder / marker).read_bytes(), Outcome).tables
    settings = Settings(out=str(folder), sources=[{"domain": domain, "path": "unread"}])
    shards = pipeline_of(domain)(settings, domain, run_jobs).weave(items, round=0)
    assert sum(shard.tables["questions"].rows for shard in shards) > 0


def test_the_review_stage_of_today_gives_the_rulings_of_the_release_on_its_tables(mixed):
    first, settings = mixed.open("domains", 1), load_settings(mixed.folder / "domains.toml")
    domains = {name: review_again(settings, name, domain) for name, domain in first.manifest.domains.items()}
    rows = contents(Dataset(first.store, replace(first.manifest, domains=domains)))
    assert differences({table: EXPECTED["contents"][table] for table in ("worlds", "questions")}, rows) == []
