"""This module picks what a model is shown of a corpus: a question's gold, or what a retriever found for it."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hopweave.errors import SourceError
from hopweave.hashing import digest
from hopweave.prompts.asking import Form
from hopweave.prompts.evaluation import SETTINGS, parts_from_corpus, parts_of
from hopweave.records import Question, World
from hopweave.requests import RequestImage
from hopweave.scoring.retrieval import ranked
from hopweave.services.corpus import Corpus, gold_of, trec_id
from hopweave.sources.predictions.replies import some
from hopweave.sources.predictions.trec import read_run

Retrieved = Mapping[str, Sequence[str]]
"""The first results for each question."""


@dataclass(frozen=True)
class CorpusContext:
    """The corpus of the open `domains`, and what each retrieved setting shows. Other domains show their worlds."""

    corpus: Corpus = field(default_factory=dict)
    domains: Collection[str] = ()
    retrieved: Mapping[str, Retrieved] = field(default_factory=dict)

    def parts(
        self, world: World, question: Question, setting: str, form: Form, instruction: str | None = None
    ) -> tuple[str | RequestImage, ...]:
        if question.domain not in self.domains:
            return parts_of(world, question, setting, form, instruction)
        if setting in self.retrieved:
            ids = self.retrieved[setting][question.id]
        else:
            texts, images = gold_of(SETTINGS[setting](world, question))
            # Passages in the order of the chain would be a hint. Images keep the numbers that the steps give them.
            ids = [*sorted(texts, key=digest), *images]
        return parts_from_corpus([self.corpus[id] for id in ids], question, form, instruction)

    def found(self, world: World, question: Question, setting: str) -> float | None:
        """The share of the gold that a retrieved setting shows."""
        if setting not in self.retrieved:
            return None
        gold = {id for ids in gold_of(world) for id in ids}
        return len(gold.intersection(self.retrieved[setting][question.id])) / len(gold)


def first_results(file: Path, k: int, questions: Sequence[Question], corpus: Corpus) -> Retrieved:
    """Reads each question's top `k` from a TREC run. One for another dataset is refused before anything is paid."""
    run = read_run(file)
    results = {question.id: ranked(run.get(trec_id(question.id), {}))[:k] for question in questions}
    missing = [id for id, found in results.items() if not found]
    if len(missing) == len(results):
        raise SourceError(f"{file} has no results for the chosen questions ({some(missing, 3)}); search their split")
    if unknown := sorted({id for found in results.values() for id in found if id not in corpus}):
        raise SourceError(f"{file} names what is not in the corpus: {some(unknown)}. Search this version's corpus.")
    if missing:
        logging.getLogger(__name__).warning("%s has no results for %s, so nothing is shown", file, some(missing))
    return results
