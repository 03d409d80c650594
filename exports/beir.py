"""This module writes BEIR's layout: a corpus of passages and images, the queries, and each split's qrels."""

import csv
from pathlib import Path

from hopweave.exports.collection import corpus_rows, qrels, queries, searchable
from hopweave.exports.files import JsonFiles
from hopweave.exports.selection import Selection
from hopweave.services.corpus import trec_id

_ABOUT_A_QUERY = "domain", "split", "mode", "hops", "answer", "answer_type", "answer_items", "aliases", "unique_by"


def write_beir(selection: Selection, folder: Path) -> None:
    selection = searchable(selection)
    with JsonFiles(folder) as files:
        for id, title, text, metadata in corpus_rows(selection, folder):
            files.add_line("corpus.jsonl", {"_id": id, "title": title, "text": text, "metadata": metadata})
        for question, texts, images in queries(selection):
            metadata = {field: getattr(question, field) for field in _ABOUT_A_QUERY}
            metadata |= {"gold_texts": texts, "gold_images": images}
            files.add_line(
                "queries.jsonl", {"_id": trec_id(question.id), "text": question.question, "metadata": metadata}
            )
    (folder / "qrels").mkdir()
    for name, pairs in qrels(selection).items():
        with (folder / "qrels" / f"{name}.tsv").open("w", encoding="utf-8", newline="") as file:
            rows = [("query-id", "corpus-id", "score"), *((*pair, 1) for pair in pairs)]
            csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)
