"""The single retrievers are BM25 and a sentence encoder over words, and SigLIP over pixels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hopweave.records import Image
from hopweave.services.corpus import Corpus, words_of
from hopweave.services.sentences import load_encoder
from hopweave.tasks.retrieval.siglip import Siglip
from hopweave.tasks.retrieval.vectors import VectorCache, Vectors


class Query(NamedTuple):
    """A question, and what the last search for it found."""

    question: str
    found: str = ""

    @property
    def text(self) -> str:
        return f"{self.question}\n{self.found}".strip()


class Index(NamedTuple):
    """`score` gives each query a row, with a column for each id. What does not match at all gets minus infinity."""

    ids: list[str]
    score: Callable[[Sequence[Query]], Vectors]


def bm25(corpus: Corpus) -> Index:
    import bm25s

    def tokens(texts: list[str]) -> list[list[str]]:
        return list(bm25s.tokenize(texts, stopwords="en", return_ids=False, show_progress=False))

    words = _words(corpus)
    terms = {id: found for id, found in zip(words, tokens(list(words.values())), strict=True) if found}
    model = bm25s.BM25()
    if terms:
        model.index(list(terms.values()), show_progress=False)

    def score(queries: Sequence[Query]) -> Vectors:
        asked = tokens([query.text for query in queries])
        scores = np.stack([model.get_scores(one) if one else np.zeros(len(terms)) for one in asked])
        return np.where(scores > 0, scores, -np.inf).astype(np.float32)

    return Index(list(terms), score)


def dense(corpus: Corpus, name: str, cache: VectorCache) -> Index:
    def embed(kind: str, texts: list[str]) -> Vectors:
        return cache.embed(name, kind, texts, lambda batch: load_encoder(name).embed(batch))

    words = _words(corpus)
    vectors = embed("passages", list(words.values())) if words else np.empty(0, np.float32)
    return Index(list(words), lambda queries: embed("queries", [query.text for query in queries]) @ vectors.T)


def siglip(corpus: Corpus, name: str, cache: VectorCache, read: Callable[[str], bytes]) -> Index:
    def pictures(batch: list[str]) -> Vectors:
        return model.pictures([read(path) for path in batch])

    def score(queries: Sequence[Query]) -> Vectors:
        # It reads 64 tokens, which is too few for a question and a passage together.
        texts = [query.found or query.question for query in queries]
        return cache.embed(name, "image queries", texts, model.texts) @ vectors.T

    model = Siglip(name)
    paths = {id: item.path for id, item in corpus.items() if isinstance(item, Image)}
    vectors = cache.embed(name, "images", list(paths.values()), pictures) if paths else np.empty(0, np.float32)
    return Index(list(paths), score)


def _words(corpus: Corpus) -> dict[str, str]:
    return {id: words for id, item in corpus.items() if (words := words_of(item))}
