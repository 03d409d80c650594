from itertools import count

import pytest

from hopweave import SettingsError
from hopweave.readers import (
    Article,
    ArticleImage,
    ArticleLink,
    Manuscript,
    Paragraph,
    PluginError,
    Skipped,
    ThingRelation,
    Track,
    check_reader,
    read_text,
)
from hopweave.videos import Cue
from tests.plugins import READERS, Notes, Words, offer, photo, write_sample


@pytest.fixture
def sample(tmp_path, monkeypatch):
    offer(tmp_path, monkeypatch, **READERS)
    return write_sample(tmp_path / "sample", "a b c d e f g h")


@pytest.mark.slow
@pytest.mark.parametrize("format", READERS)
def test_a_good_reader_of_any_domain_passes(sample, format):
    assert [item.id for item in check_reader(format, sample)] == list("abcdefgh")


@pytest.mark.slow
def test_the_order_of_a_set_is_found_out_in_other_processes(sample):
    with pytest.raises(PluginError, match="another order on another run"):
        check_reader("words", sample, options={"order": "set"})


def paper(id, about):
    return Manuscript(id=id, title=id, paragraphs=[Paragraph(text="See.", about=about)], drafts=[])


@pytest.mark.parametrize(
    ("format", "item", "fault"),
    [
        ("words", lambda id: {"id": id}, "its type is dict, not Annotation or Skipped"),
        ("words", lambda id: Article(id=id, title=id), "its type is Article, not Annotation"),
        ("words", lambda id: photo(id, box=(0.5, 0, 1, 1)), r"Expected `int`, got `float`.*things\[0\]\.box"),
        ("words", lambda id: photo(id, things=[{"id": "1", "name": "cup", "box": [0, 0, 1, 1]}]), "holds a dict"),
        ("words", lambda id: photo(id, box=(9, 9, -3, 1)), r"must be \(x, y, width, height\)"),
        ("words", lambda id: photo(id, name="Tea Cup"), "must be words in lower case"),
        ("words", lambda id: photo(id, relations=[ThingRelation(subject="1", predicate="on", object="2")]), "thing 2"),
        ("words", lambda id: photo("a"), "two items have the id a"),
        ("words", lambda id: photo(id, file="other.jpg"), "rejects a as missing photo"),
        ("words", lambda id: Skipped("photo", id, "dull"), "it gives no item"),
        ("words", lambda id, runs=count(1): photo(id, width=next(runs)), "other items"),  # noqa: B008
        ("clips", lambda id: Track(id, [Cue(5, 1, "A man sits.")]), "an impossible time"),
        ("clips", lambda id: Track(f"other-{id}"), "rejects other-a as missing video"),
        ("notes", lambda id: paper(id, ["t9"]), "a paragraph is about t9"),
        ("notes", lambda id: paper(id, "t9"), "Expected `array`, got `str`"),
        ("towns", lambda id: Article(id=id, title=id, links=[ArticleLink(target="b", paragraph=3)]), "points outside"),
        ("towns", lambda id: Article(id=id, title=id, pictures=[ArticleImage(name="z.png")]), "as missing picture"),
    ],
)
def test_a_reader_that_gives_bad_items_fails(sample, monkeypatch, format, item, fault):
    monkeypatch.setattr(READERS[format], "item", staticmethod(item))
    with pytest.raises(PluginError, match=fault):
        check_reader(format, sample)


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        (lambda file: [read_text(file)[0]], "list.txt is empty, .*IndexError"),
        (lambda file: [words[7]] if (words := read_text(file).split()) else [], "is cut after a third, .*IndexError"),
        (lambda file: file.open().read().decode().split(), "is not text, .*UnicodeDecodeError"),
    ],
)
def test_a_reader_that_crashes_on_a_damaged_file_fails(sample, monkeypatch, words, fault):
    monkeypatch.setattr(Words, "read", lambda _, names, files: map(photo, words(files[names[0]])))
    with pytest.raises(PluginError, match=fault):
        check_reader("words", sample)


@pytest.mark.parametrize(
    ("reader", "method", "replacement", "fault"),
    [
        (Words, "find", lambda _, names, files: names, "found 'a.jpg', which is not a list of names"),
        (Notes, "layout", lambda _: [["Model"]], "crashed while reading list.txt: .*Expected `object`"),
        (Notes, "read", lambda _, names, files: [files["a.jpg"]], "KeyError: 'a.jpg'"),
    ],
)
def test_a_reader_that_breaks_the_protocol_fails(sample, monkeypatch, reader, method, replacement, fault):
    monkeypatch.setattr(reader, method, replacement)
    with pytest.raises(PluginError, match=fault):
        check_reader(reader.name, sample)


@pytest.mark.parametrize(("format", "fault"), [("coco", "is built in"), ("absent", "no installed package offers")])
def test_a_name_that_no_build_could_use_fails(sample, format, fault):
    with pytest.raises(SettingsError, match=fault):
        check_reader(format, sample)
