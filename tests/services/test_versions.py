from datetime import UTC, datetime

import msgspec
import pytest

from hopweave import DatasetError, Manifest, open_dataset
from hopweave.manifest import version_id
from hopweave.services.versions import add_version, latest_version, path_of, repair_latest
from tests.damage import altered, emptied, every_damage, truncated


def manifest(number, id):
    return Manifest(number=number, id=id, created=datetime.now(UTC), release="1", settings={}, domains={})


@pytest.mark.parametrize("step", [1, -1])
def test_the_winner_does_not_depend_on_who_wrote_last(store, step):
    for number, id in [(9, "ff"), (10, "aa"), (10, "bb")][::step]:
        add_version(store, manifest(number, id))
    store.write("versions/notes.txt", b"")
    assert (latest_version(store).number, latest_version(store).id) == (10, "bb")


@pytest.mark.parametrize(
    ("content", "message"), [(b'{"format": 99, "domains": 1}', "format 99.*upgrade"), (b'{"form', "is damaged")]
)
def test_a_manifest_that_cannot_be_read_says_why(store, content, message):
    store.write("versions/00000001-aa.json", content)
    with pytest.raises(DatasetError, match=message):
        open_dataset(store.root)


@every_damage
def test_damage_to_the_latest_manifest_does_not_bring_an_older_version_back(damage, store, caplog):
    add_version(store, manifest(1, "aa"))
    add_version(store, latest := manifest(2, "bb"))
    content = store.read(path_of(latest))
    damage(store.locate(path_of(latest)))
    assert latest_version(store) == latest
    assert "so its copy is read" in caplog.text
    repair_latest(store)
    assert store.read(path_of(latest)) == content


@pytest.mark.parametrize("damage", [emptied, truncated, altered])
def test_a_damaged_older_manifest_costs_only_its_version(damage, store, caplog):
    add_version(store, old := manifest(1, "aa"))
    add_version(store, latest := manifest(2, "bb"))
    damage(store.locate(path_of(old)))
    assert open_dataset(store.root).history() == [latest]
    assert "00000001-aa.json is damaged" in caplog.text
    with pytest.raises(DatasetError, match="is damaged"):
        open_dataset(store.root, 1)


def test_a_manifest_with_no_checksum_is_checked_by_its_id(store):
    """Earlier releases wrote them so."""
    old = manifest(1, version_id({}, []))
    store.write(path_of(old), msgspec.json.encode(old))
    assert latest_version(store) == old
    store.write(path_of(old), msgspec.json.encode(msgspec.structs.replace(old, failures={"video": "gone"})))
    with pytest.raises(DatasetError, match="does not match its name"):
        latest_version(store)
