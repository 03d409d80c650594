import doctest

import pytest
from pydantic import BaseModel

from hopweave import SourceSettings, readers
from hopweave.sources.registry import BUILT_IN, reader_key, readers_for
from tests.sources.samples import source_file


@pytest.mark.parametrize(("domain", "name"), [(domain, name) for domain in BUILT_IN for name in BUILT_IN[domain]])
def test_a_built_in_reader_is_where_the_table_says_and_its_version_is_in_the_key(domain, name, monkeypatch):
    source = SourceSettings(domain=domain, format=name, path=".", model="seer" if name == "images" else None)
    reader, key = readers_for(source)[name], reader_key(source)
    assert (reader.name, reader.domain) == (name, domain)
    monkeypatch.setattr(type(reader), "version", reader.version + 1)
    assert reader_key(source) != key


def test_the_example_in_the_protocols_docstring_reads():
    names = {"BaseModel": BaseModel, "__name__": __name__}
    for example in doctest.DocTestParser().get_examples(readers.Reader.__doc__):
        exec(example.source, names)
    reader = names["TownReader"](SourceSettings(path="."), names["TownOptions"]())
    files = {"towns.txt": source_file(b"Bergen Oslo"), "notes.md": source_file(b"")}
    (group,) = reader.find(list(files), files)
    towns = [(town.title, town.claims[0].value) for town in reader.read(group, files)]
    assert towns == [("Bergen", "Norway"), ("Oslo", "Norway")]
