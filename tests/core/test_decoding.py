import io

import pytest

from hopweave.config import read_toml
from hopweave.decoding import decode_head, decode_stream, decode_text
from hopweave.errors import ItemError
from hopweave.sources.base import SourceFile
from hopweave.sources.papers.files import read_text
from hopweave.sources.sheets import decoded
from tests.sources.samples import tracks_in

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def file_of(content, name="clip.srt"):
    return SourceFile(name, lambda: io.BytesIO(content))


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", ["naïve £5", "café", '{"a":"Müller €3"}\n{"a":"±"}\n', "BM,id\n½ ° µ ©", "ab", ""])
def test_short_texts_are_not_taken_for_another_encoding(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_every_reader_gives_the_same_text(encoding, tmp_path):
    def saved(text):
        return f"{text}\r\n\x1a".encode(encoding)

    (tmp_path / "settings.toml").write_bytes(saved('out = "naïve £5"'))
    (track,) = tracks_in(file_of(saved("1\r\n00:00:01,000 --> 00:00:02,000\r\nnaïve £5")))
    assert read_toml(tmp_path / "settings.toml") == {"out": "naïve £5"}
    assert [cue.text for cue in track.cues] == ["naïve £5"]
    assert decoded(saved("naïve £5")) == read_text(file_of(saved("naïve £5")), 100) == "naïve £5\n"


def test_every_reader_refuses_another_encoding_in_the_same_words():
    content = "これは、日本語です。".encode("shift_jis")
    with pytest.raises(ValueError, match="save it as UTF-8"):
        decoded(content)
    with pytest.raises(ItemError, match="save it as UTF-8"):
        read_text(file_of(content), 100)
    assert ["save it as UTF-8" in fault.detail for fault in tracks_in(file_of(content))] == [True]


@pytest.mark.parametrize("encoding", UNICODE)
def test_heads_and_streams_are_read_in_any_unicode_encoding(encoding):
    content = '["北京"]\n["😀'.encode(encoding)
    assert decode_head(content[:-1]).startswith('["北京"]')
    assert list(decode_stream(io.BytesIO(content))) == ['["北京"]\n', '["😀']


@pytest.mark.parametrize("content", [b"caf\xc3\xa9 \x81\xff", "“It rained.”".encode() + b"\xe9"])
def test_damaged_text_is_refused_and_not_guessed_at(content):
    with pytest.raises(ValueError, match="save it as UTF-8"):
        decode_text(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_empty_file_logs_no_loss_of_characters(encoding, caplog):
    assert (decode_text("".encode(encoding)), caplog.messages) == ("", [])
