"""This module writes TREC's qrels, with the topics and the collection as Anserini and Pyserini read them."""

from collections.abc import Iterable
from pathlib import Path

from hopweave.exports.collection import corpus_rows, qrels, queries, searchable
from hopweave.exports.files import JsonFiles
from hopweave.exports.selection import Selection
from hopweave.services.corpus import trec_id


def write_trec(selection: Selection, folder: Path) -> None:
    selection = searchable(selection)
    with JsonFiles(folder) as files:
        for id, title, text, metadata in corpus_rows(selection, folder):
            files.add_line("collection/corpus.jsonl", {"id": id, "contents": f"{title}\n{text}".strip()} | metadata)
    topics: dict[str, list[str]] = {}
    for question, _, _ in queries(selection):
        topics.setdefault(question.split, []).append(f"{trec_id(question.id)}\t{' '.join(question.question.split())}")
    for split, lines in topics.items():
        _write_lines(folder / f"topics-{split}.tsv", lines)
    for name, pairs in qrels(selection).items():
        _write_lines(folder / f"qrels-{name}.txt", (f"{query} 0 {id} 1" for query, id in pairs))


def _write_lines(file: Path, lines: Iterable[str]) -> None:
    file.write_bytes("".join(f"{line}\n" for line in lines).encode())
