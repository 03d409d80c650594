import pytest

from hopweave import SourceError, SourceSettings
from hopweave.tasks.domains.photos.source import ReadPhotos
from tests.builds import write_gallery
from tests.reading import entries_of


def found(path, **more):
    """For each id, the photo's name or the reason it has none."""
    entries, rejects = entries_of(ReadPhotos, SourceSettings(path=str(path), **more))
    return {entry.annotation.id: entry.name for entry in entries} | {reject.id: reject.reason for reject in rejects}


@pytest.fixture
def folder(tmp_path):
    return write_gallery(tmp_path / "photos [2024]", ["a", "b"]).parent


@pytest.mark.parametrize("path", ["graphs.json", "", "*.json"])
def test_the_path_is_a_file_a_folder_or_a_glob(folder, path):
    assert found(folder / path) == {"a": "a.jpg", "b": "b.jpg"}


def test_photos_are_found_beside_the_file_in_subfolders_and_in_any_case(folder):
    (folder / "images/a.jpg").rename(folder / "A.JPG")
    (folder / "images/part2").mkdir()
    (folder / "images/b.jpg").rename(folder / "images/part2/b.jpg")
    assert found(folder) == {"a": "A.JPG", "b": "part2/b.jpg"}


def test_a_missing_or_excluded_photo_costs_only_itself(folder):
    (folder / "images/a.jpg").unlink()
    assert found(folder) == {"a": "missing photo", "b": "b.jpg"}
    assert found(folder, exclude=["b"])["b"] == "excluded"


def test_a_linked_photo_must_stay_inside_the_source(folder, tmp_path):
    for name, target in {"a.jpg": tmp_path / "private.jpg", "b.jpg": folder / "moved.jpg"}.items():
        (folder / "images" / name).rename(target)
        (folder / "images" / name).symlink_to(target)
    assert found(folder) == {"a": "photo outside the source", "b": "b.jpg"}


def test_the_media_folder_itself_may_be_a_link(folder, tmp_path):
    (folder / "images").rename(tmp_path / "disk")
    (folder / "images").symlink_to(tmp_path / "disk")
    assert found(folder) == {"a": "a.jpg", "b": "b.jpg"}


def test_a_missing_path_or_media_folder_names_the_setting(folder):
    with pytest.raises(SourceError, match="`path`"):
        found(folder / "other.json")
    with pytest.raises(SourceError, match="`media`"):
        found(folder, media=str(folder / "other"))


@pytest.mark.parametrize(
    ("path", "names"),
    [("", ["images/a.jpg", "images/b.jpg"]), ("*/a.*", ["images/a.jpg"]), ("images/b.jpg", ["b.jpg"])],
)
def test_photos_with_no_annotations_are_known_by_their_paths(folder, path, names):
    (folder / "images/.hidden.jpg").touch()
    assert found(folder / path, format="images", model="seer") == {name: name for name in names}


def test_a_folder_of_the_wrong_kind_says_what_to_set(folder):
    with pytest.raises(SourceError, match='format = "images"'):
        found(folder / "images")
    with pytest.raises(SourceError, match="no photo is there"):
        found(folder / "*.json", format="images", model="seer")
