"""This module presents an open-domain dataset as a test collection: corpus, queries and relevance judgements."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hopweave.errors import SettingsError
from hopweave.exports.selection import Selection
from hopweave.records import Image, Question
from hopweave.services.corpus import corpus_of, domains_to_search, gold_of, trec_id
from hopweave.services.store import Store

Judgement = tuple[str, str]
"""A query's id, and the id of some of its gold."""


def searchable(selection: Selection) -> Selection:
    """The part of a selection whose domains have a corpus."""
    narrowed = replace(selection, domains=domains_to_search(selection.dataset, selection.domains))
    if not narrowed.counts:
        splits = ", ".join(replace(narrowed, splits=(), verified=False).counts) or "none"
        raise SettingsError(f"no open-domain question matches {narrowed}. The splits to choose from are: {splits}.")
    return narrowed


def corpus_rows(selection: Selection, folder: Path) -> Iterator[tuple[str, str, str, dict[str, object]]]:
    """The id, title, text and metadata of the whole corpus, whatever the split. Images are copied as they go by."""
    target = Store(str(folder))
    for id, item in corpus_of(selection.dataset, selection.domains).items():
        about: dict[str, object] = {"source": item.source, "licence": item.licence}
        if isinstance(item, Image):
            target.write(item.path, selection.dataset.image(item))
            yield id, item.label or "", "", {"modality": "image", "image": item.path} | about
        else:
            yield id, item.title, item.text, {"modality": "text", "image": None} | about


def queries(selection: Selection) -> Iterator[tuple[Question, list[str], list[str]]]:
    """Each question, with its gold texts and gold images."""
    for world, questions in selection.worlds():
        for question in questions:
            yield question, *gold_of(world)


def qrels(selection: Selection) -> dict[str, list[Judgement]]:
    """For each split, all its gold and the gold of each modality, by the name of their file."""
    files: dict[str, list[Judgement]] = {}
    for question, texts, images in queries(selection):
        for suffix, gold in ("", texts + images), ("-text", texts), ("-image", images):
            for id in gold:
                files.setdefault(f"{question.split}{suffix}", []).append((trec_id(question.id), id))
    return files
