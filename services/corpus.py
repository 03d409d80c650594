"""What is searched: the passages and images of a domain, under the ids that runs and qrels know them by."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from hopweave.errors import DatasetError
from hopweave.records import Document, Image, World
from hopweave.services.dataset import Dataset
from hopweave.services.tables import read_table

Corpus = Mapping[str, Document | Image]


def trec_id(id: str) -> str:
    """White space parts the columns of a TREC file, so it is written as in a URL."""
    return re.sub(r"\s", lambda space: quote(space[0]), id)


def open_domains(dataset: Dataset) -> list[str]:
    return [name for name, domain in dataset.manifest.domains.items() if domain.documents or domain.images]


def domains_to_search(dataset: Dataset, chosen: Iterable[str] = ()) -> list[str]:
    """The chosen domains, or else all that have a corpus."""
    known, chosen = open_domains(dataset), list(chosen)
    if (closed := [name for name in chosen if name not in known]) or not known:
        subject = f"the domain {closed[0]} of {dataset.store.root}" if known else dataset.store.root
        raise DatasetError(f"{subject} has no corpus to search; build it with questions.open_domain = true")
    return chosen or known


def corpus_of(dataset: Dataset, domains: Iterable[str]) -> Corpus:
    """Passages and then images. A photo that is in two domains is there once."""
    parts = [dataset.manifest.domains[name] for name in domains]
    documents = [one for part in parts for file in part.documents for one in read_table(dataset.store, file, Document)]
    images = [one for part in parts for file in part.images for one in read_table(dataset.store, file, Image)]
    corpus: dict[str, Document | Image] = {}
    items: list[Document | Image] = [*documents, *images]
    for item in items:
        if _content(corpus.setdefault(trec_id(item.id), item)) != _content(item):
            raise DatasetError(f"{dataset.store.root} has two things with the id {item.id}; choose one --domain")
    return corpus


def gold_of(world: World) -> tuple[list[str], list[str]]:
    """The ids of a question's gold texts and gold images, since its world is its evidence."""
    return [trec_id(one.id) for one in world.passages], [trec_id(one.id) for one in world.images]


def words_of(item: Document | Image) -> str:
    """What a text retriever sees. Of an image that is its label, and nothing if it has none."""
    return item.label or "" if isinstance(item, Image) else f"{item.title}\n{item.text}".strip()


def _content(item: Document | Image) -> str:
    return item.path if isinstance(item, Image) else item.text
