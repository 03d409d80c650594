import pytest

from hopweave.errors import SourceError
from hopweave.services.inputs import check_media, files_at


def test_a_name_may_hold_any_space_or_joiner_but_no_control_character(tmp_path):
    kept = ["Screenshot at 9.41\N{NARROW NO-BREAK SPACE}AM.png", "a\N{IDEOGRAPHIC SPACE}b.png", "a\u200cb.png"]
    for name in (*kept, ".hidden.png", "Icon\r"):
        (tmp_path / name).write_bytes(b"")
    for location in (str(tmp_path), f"{tmp_path}/*"):
        assert sorted(name for name, _ in files_at(location)[1]) == sorted(kept)


@pytest.mark.parametrize(("name", "fault"), [("photos.zip", "is a file; set `media`"), ("gone", "no such folder")])
def test_media_that_is_no_folder_is_called_what_it_is(tmp_path, name, fault):
    (tmp_path / "photos.zip").write_bytes(b"PK")
    with pytest.raises(SourceError, match=fault):
        check_media(str(tmp_path / name))
