"""The ways in which a stored file is spoilt."""

import re
from pathlib import Path

import pytest


def emptied(file):
    Path(file).write_bytes(b"")


def truncated(file):
    """At the end of a line if there is one, since JSON Lines then stay valid."""
    content = Path(file).read_bytes()
    Path(file).write_bytes(content[: content.find(b"\n", 0, -1) + 1 or len(content) // 2])


def altered(file):
    """One digit becomes another, so the size is the same and JSON stays valid."""
    content = Path(file).read_bytes()
    Path(file).write_bytes(re.sub(rb"[1-9]", lambda digit: b"2" if digit[0] == b"1" else b"1", content, count=1))


def deleted(file):
    Path(file).unlink()


every_damage = pytest.mark.parametrize("damage", [emptied, truncated, altered, deleted])
