"""Readers from other packages: how they are loaded, set up, cached and kept from doing harm."""

import traceback

import pytest

from hopweave import SettingsError, SourceError, SourceSettings, load_settings
from hopweave.readers import ItemError, PluginError, Skipped, ThingRelation
from hopweave.tasks.domains.encyclopedia.source import ReadArticles
from hopweave.tasks.domains.papers.ingest import IngestPapers
from hopweave.tasks.domains.papers.source import ReadPapers
from hopweave.tasks.domains.photos.source import ReadPhotos
from hopweave.tasks.domains.videos.source import ReadTracks
from tests.builds import settings_for
from tests.plugins import READERS, Words, offer, photo, write_sample
from tests.reading import entries_of

JOBS = {"words": ReadPhotos, "clips": ReadTracks, "notes": ReadPapers, "towns": ReadArticles}
LOGIN = {"login": {"token": "hunter2"}}


@pytest.fixture
def sample(tmp_path, monkeypatch):
    offer(tmp_path, monkeypatch, **READERS)
    return write_sample(tmp_path / "sample")


@pytest.fixture
def load(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(lines):
        (tmp_path / "a.toml").write_text(f"[[sources]]\npath = 'sample'\n{lines}")
        return load_settings("a.toml")

    return load


def read_job(sample, format="words", **options):
    source = {"domain": READERS[format].domain, "format": format, "path": str(sample), "options": options}
    settings = settings_for(sample / "out", source)
    return JOBS[format](settings, source["domain"], "source0", settings.sources[0])


def read(sample, **options):
    return entries_of(ReadPhotos, SourceSettings(format="words", path=str(sample), options=options))


def items(job):
    """The table that holds what the reader gave. For papers it is the next stage's."""
    (table,) = job.run(job.key()).tables.values()
    if job.reads_later:
        ingest = IngestPapers(job.settings, job.domain, job.shard, job.source, table)
        table = (ingest.recall(ingest.key()) or ingest.run(ingest.key())).tables["arrivals"]
    return table


@pytest.mark.parametrize("format", READERS)
def test_every_domain_reads_through_a_plugin_with_its_options(sample, format):
    key, first, other = read_job(sample, format).key(), *(items(read_job(sample, format, side=n)) for n in (10, 20))
    assert (first.rows, other.rows) == (2, 2)
    assert first.digest != other.digest
    assert read_job(sample, format).key() == key, "the output lies in the source, and is no part of it"


def test_the_key_follows_both_versions_and_the_options_but_no_secret(sample, tmp_path, monkeypatch):
    keys = [read_job(sample).key()]
    assert read_job(sample, side="10", **LOGIN).key() == keys[0]
    keys.append(read_job(sample, side=11).key())
    monkeypatch.setattr(Words, "version", 2)
    keys.append(read_job(sample).key())
    offer(tmp_path, monkeypatch, version="1.1", **READERS)
    assert len({*keys, read_job(sample).key()}) == 4


def test_a_worker_with_another_version_refuses_the_job(sample, monkeypatch):
    job = read_job(sample, "notes")
    key = job.key()
    ingest = IngestPapers(job.settings, job.domain, job.shard, job.source, job.run(key).tables["all"])
    monkeypatch.setattr(Words, "version", 2)
    for stage in (job, ingest):
        with pytest.raises(SourceError, match='another version of the reader "notes"'):
            stage.run(key)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("format = 'word'", 'format: "word" is not known; did you mean "words"'),
        ("format = 'clips'", 'format: "clips" of shelf 1.0 is for another domain; set domain = "video"'),
        ("format = 'words'\noptions.sid = 1", 'options.sid: is not a setting here; did you mean "side"'),
        ("format = 'words'\noptions.side = 'x'", "options.side: must be a valid integer"),
        ("format = 'words'\noptions.order = 'sets'", 'options.order: "sets" is not known; did you mean "set"'),
        ("format = 'words'\noptions.login.token = 'hunter 2'", r"options.login.token: \*\*\* has a space"),
        ("format = 'gqa'\noptions.side = 1", "options: are for a reader from another package"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file_key_and_fix(load, lines, message):
    with pytest.raises(SettingsError, match=rf"^a\.toml: sources\[0\]\.{message}"):
        load(lines)


@pytest.mark.parametrize(
    ("name", "target", "message"),
    [
        ("bad", "no_such_module:Reader", "of rival 1.0 is broken, as it cannot be imported: ModuleNotFoundError"),
        ("bad", "tests.plugins:Login", "of rival 1.0 is broken, as it is not a subclass"),
        ("bad", "hopweave.readers:Reader", "of rival 1.0 is broken, as it has no method `read`"),
        ("bad", Words, 'of rival 1.0 is broken, as its `name` is "words"'),
        ("words", Words, 'rival 1.0 and shelf 1.0 each offer "words"; keep only one'),
    ],
)
def test_a_broken_or_clashing_package_stops_only_those_who_use_it(load, tmp_path, monkeypatch, name, target, message):
    offer(tmp_path, monkeypatch, "rival", **{name: target})
    with pytest.raises(SettingsError, match=message):
        load(f"format = '{name}'")
    for lines, format in {"": None, "format = 'gqa'": "gqa", "format = 'clips'\ndomain = 'video'": "clips"}.items():
        assert load(lines).sources[0].format == format


@pytest.mark.parametrize(("key", "value"), [("version", "1"), ("domain", "photos"), ("suffixes", ".txt")])
def test_a_wrong_attribute_is_named(load, monkeypatch, key, value):
    monkeypatch.setattr(Words, key, value)
    with pytest.raises(SettingsError, match=f"of shelf 1.0 is broken, as .*`{key}`"):
        load("format = 'words'")


def test_a_package_cannot_replace_a_built_in_reader(load, tmp_path, monkeypatch, caplog, gallery):
    offer(tmp_path, monkeypatch, "rival", gqa="no_such_module:Reader")
    load("format = 'gqa'")
    assert "the reader of that name in rival 1.0 is not used" in caplog.text
    assert len(entries_of(ReadPhotos, SourceSettings(format="gqa", path=str(gallery)))[0]) == 39


def test_an_unsound_item_costs_only_itself(sample, monkeypatch):
    dangling = photo("a", relations=[ThingRelation(subject="1", predicate="on", object="2")])
    monkeypatch.setattr(Words, "item", lambda _, word: dangling if word == "a" else photo(word))
    (entry,), (reject,) = read(sample)
    assert (entry.name, reject.id, reject.reason) == ("b.jpg", "a", "invalid record")


def test_a_source_with_none_of_its_files_says_so(sample):
    with pytest.raises(SourceError, match=r'"words" of shelf 1\.0 reads none of its 1 files; check `path`'):
        read(sample / "a.jpg")


def failing(kind):
    def item(self, word):
        raise kind(f"{self.options.login.token.get_secret_value()} was refused")

    return item


@pytest.mark.parametrize(
    ("kind", "raised", "message"),
    [(KeyError, PluginError, r"shelf 1\.0 crashed while reading list\.txt: KeyError"), (SourceError, SourceError, "")],
)
def test_an_error_shows_no_secret(sample, monkeypatch, kind, raised, message):
    monkeypatch.setattr(Words, "item", failing(kind))
    with pytest.raises(raised, match=rf"{message}.*\*\*\* was refused") as caught:
        read(sample, **LOGIN)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("item", [failing(ItemError), lambda *_: Skipped("file", "list.txt", "hunter2 was refused")])
def test_rejects_and_settings_show_no_secret(sample, monkeypatch, item):
    monkeypatch.setattr(Words, "item", item)
    assert {(one.id, one.reason) for one in read(sample, **LOGIN)[1]} == {("list.txt", "*** was refused")}
    assert "hunter2" not in repr(read_job(sample, **LOGIN))
