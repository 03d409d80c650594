"""This module turns the bytes of a user's file into text, in the same way for every reader."""

import codecs
import io
import json
import re
from typing import BinaryIO, TextIO

_LINE_END = re.compile(r"\r{1,2}\n|\r")
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)


def decode_text(content: bytes) -> str:
    """Decodes a whole file from any Unicode encoding or from Windows-1252, and normalises its line ends.

    Anything else raises a ValueError whose words can follow the file's name.
    """
    from bs4.dammit import UnicodeDammit

    if content in _EMPTY:
        return ""  # The library would log that it lost characters.
    # The encodings are tried in order. A statistical detector takes short UTF-8 with a "±" in it for something else.
    encodings = [json.detect_encoding(content), "windows-1252"]
    found = UnicodeDammit(content, user_encodings=encodings)
    text = (found.unicode_markup or "").rstrip("\0\x1a")
    # The library spells an encoding that it only guessed with underscores.
    if found.contains_replacement_characters or not str(found.original_encoding).startswith(("utf-", *encodings)):
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return _LINE_END.sub("\n", text.replace("\N{BYTE ORDER MARK}", ""))


def decode_head(head: bytes) -> str:
    """Decodes a file's first bytes, which may end within a character, so that its format can be recognised."""
    return head.decode(json.detect_encoding(head), errors="replace")


def decode_stream(stream: BinaryIO) -> TextIO:
    """Decodes a large JSON file as it is read. JSON is always Unicode, so anything else raises a UnicodeError."""
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding)
