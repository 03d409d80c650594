import gzip

import pytest
from PIL import Image

from hopweave.articles import IngestedArticle
from hopweave.services.store import Store
from hopweave.services.tables import read_table
from hopweave.settings import Settings, SourceSettings
from hopweave.tasks.domains.encyclopedia.ingest import IngestArticles
from hopweave.tasks.domains.encyclopedia.source import ReadArticles


@pytest.fixture
def folder(tmp_path):
    rows = "".join(f"Work {n},Seen beside Work 0.,Work 0,{'a.png' if n < 12 else 'lost.png'}\n" for n in range(14))
    (tmp_path / "articles.csv").write_text(f"title,text,links,image\n{rows}")
    Image.new("RGB", (70, 70)).save(tmp_path / "a.png")
    return tmp_path


def reading(folder, **keys):
    source = SourceSettings(domain="encyclopedia", **{"path": str(folder)} | keys)
    splits = {"train": 0.4, "validation": 0.3, "test": 0.3}
    settings = Settings(out=str(folder / "out"), sources=[source], shard_size=8, splits=splits)
    return ReadArticles(settings, "encyclopedia", "source0", source)


def ingest(job):
    read = job.run(job.key())
    jobs = [IngestArticles(job.settings, job.domain, shard, job.source, file) for shard, file in read.tables.items()]
    tables = [each.run(each.key()).tables["arrivals"] for each in jobs]
    return read, [arrival for file in tables for arrival in read_table(Store(job.settings.out), file, IngestedArticle)]


def test_articles_that_share_a_picture_share_its_file_and_its_split(folder):
    read, arrivals = ingest(reading(folder))
    assert (len(arrivals), len(read.tables) > 1) == (14, True)
    assert len({(each.split, each.article.pictures[0].path) for each in arrivals if each.article.pictures}) == 1
    assert len(list((folder / "out/media").iterdir())) == 1
    assert {link.span for each in arrivals for link in each.article.links} == {(12, 18)}
    assert {tally.unit: (tally.kept, tally.rejected) for tally in read.tallies} == {
        "article": (14, {}),
        "picture": (12, {"missing picture": 2}),
    }


def test_a_source_pins_its_split_excludes_and_lends_its_licence(folder):
    _, arrivals = ingest(reading(folder, split="test", exclude=["work 3"], licence="CC0"))
    assert {f"Work {n}" for n in range(14)} - {each.article.id for each in arrivals} == {"Work 3"}
    assert {(each.split, each.pinned) for each in arrivals} == {("test", True)}
    assert {picture.licence for each in arrivals for picture in each.article.pictures} == {"CC0"}


def test_the_key_follows_the_files_and_the_mapping_but_not_the_output(folder):
    key = reading(folder).key()
    ingest(reading(folder))
    assert reading(folder).key() == key != reading(folder, separator=";").key()
    (folder / "links.csv").write_text("Work 1,Work 2\n")
    assert reading(folder).key() != key


@pytest.mark.slow
def test_a_source_on_s3_reads_as_it_does_on_disk(folder, s3_server):
    Store("s3://datasets/works/tables").write("articles.csv.gz", gzip.compress((folder / "articles.csv").read_bytes()))
    Store("s3://datasets/works/pictures").write("a.png", (folder / "a.png").read_bytes())
    remote = reading(folder, path="s3://datasets/works/tables", media="s3://datasets/works/pictures")
    assert ingest(remote)[1] == ingest(reading(folder))[1]


def test_the_keys_of_articles_are_refused_for_photos():
    with pytest.raises(ValueError, match='set domain = "encyclopedia"'):
        SourceSettings(path="a.json", columns={"id": "x"})
