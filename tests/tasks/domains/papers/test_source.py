import pytest

from hopweave.errors import SourceError
from hopweave.services.inputs import InputFile
from hopweave.tasks.domains.listing import list_files
from hopweave.tasks.domains.papers.ingest import IngestedPaper, IngestPapers
from hopweave.tasks.domains.papers.source import ReadPapers
from tests.articles import settings
from tests.sifting import run_job

ARTICLE = """<article><front><article-meta><article-id pub-id-type="doi">10.1234/{}</article-id>
<title-group><article-title>A study</article-title></title-group></article-meta></front>
<body><p>Some words.</p></body></article>"""


@pytest.fixture
def folder(tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.xml").write_text(ARTICLE.format(name))
    return tmp_path


def reading(folder, path=".", **more):
    chosen = settings(out=str(folder / "out"), sources=[{"domain": "paper", "path": str(folder / path), **more}])
    return ReadPapers(chosen, "paper", "source0", chosen.sources[0])


def ingested(read):
    [entries] = read.run(read.key()).tables.values()
    return run_job(IngestPapers(read.settings, "paper", "all", read.source, entries), arrivals=IngestedPaper)


def test_a_source_pins_its_split_lends_its_licence_and_excludes_by_id(folder):
    [kept], [reject] = ingested(reading(folder, split="test", licence="CC0", exclude=["10.1234/TWO"]))
    assert (kept.paper.id, kept.split, kept.pinned, kept.paper.licence) == ("10.1234/one", "test", True, "CC0")
    assert (reject.unit, reject.id, reject.reason) == ("paper", "10.1234/two", "excluded")


def test_a_path_to_one_article_reads_only_that_one(folder):
    assert [arrival.paper.id for arrival in ingested(reading(folder, "two.xml"))[0]] == ["10.1234/two"]


def test_the_key_opens_no_file_and_follows_the_source_but_not_the_output_inside_it(folder, monkeypatch):
    read = reading(folder)
    key = read.key()
    ingested(read)
    monkeypatch.delattr(InputFile, "open")
    assert read.key() == key
    (folder / "one.xml").write_text(ARTICLE.format("other"))
    assert read.key() != key


def test_a_link_out_of_the_source_is_not_among_its_files(folder):
    (folder / "inner").mkdir()
    (folder / "inner/own.xml").write_text(ARTICLE.format("own"))
    (folder / "inner/link.xml").symlink_to(folder / "one.xml")
    assert list(list_files(reading(folder, "inner").source, "out").files) == ["own.xml"]


def test_a_path_to_nothing_says_what_to_check(folder):
    with pytest.raises(SourceError, match="check `path`"):
        reading(folder, "absent").key()
