"""This module sorts questions by difficulty. SQLite sorts on disk, so memory does not grow with the dataset."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby

import msgspec

from hopweave.errors import HopweaveError
from hopweave.hashing import digest_bytes
from hopweave.records import Question, World
from hopweave.scoring.curriculum import difficulty

QuestionGroup = tuple[World, list[Question]]
"""Questions about one world."""


def easiest_first(runs: Iterable[QuestionGroup]) -> Iterator[QuestionGroup]:
    """Yields a world once for each difficulty of its questions, easiest first. Equals mix the domains."""
    try:
        with closing(sqlite3.connect("")) as database:  # No name: a temporary file, which goes with the process.
            _fill(database, runs)
            rows = database.execute("SELECT world, record FROM questions ORDER BY difficulty, world, rowid")
            for key, run in groupby(rows, lambda row: row[0]):
                [(world,)] = database.execute("SELECT record FROM worlds WHERE key = ?", [key])
                yield msgspec.json.decode(world, type=World), [msgspec.json.decode(q, type=Question) for _, q in run]
    except sqlite3.OperationalError as error:
        raise HopweaveError(f"the questions cannot be sorted ({error}); set TMPDIR to a folder with room") from None


def _fill(database: sqlite3.Connection, runs: Iterable[QuestionGroup]) -> None:
    database.execute("CREATE TABLE worlds (key TEXT PRIMARY KEY, record BLOB)")
    database.execute("CREATE TABLE questions (difficulty REAL, world TEXT, record BLOB)")
    database.execute("CREATE INDEX by_difficulty ON questions (difficulty, world)")
    for world, questions in runs:
        key = digest_bytes(world.id.encode())
        database.execute("INSERT OR IGNORE INTO worlds VALUES (?, ?)", [key, msgspec.json.encode(world)])
        rows = [(difficulty(world, question), key, msgspec.json.encode(question)) for question in questions]
        database.executemany("INSERT INTO questions VALUES (?, ?, ?)", rows)
