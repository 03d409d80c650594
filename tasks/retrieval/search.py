"""Retrieve: a baseline searches each domain's corpus for its questions, and the results are saved as a TREC run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hopweave.errors import SettingsError
from hopweave.exports.collection import queries
from hopweave.exports.selection import Selection, check_choice
from hopweave.services.corpus import Corpus, corpus_of, trec_id
from hopweave.services.dataset import Dataset
from hopweave.services.store import Store
from hopweave.tasks.retrieval import ranking, searchers
from hopweave.tasks.retrieval.vectors import VectorCache

_QUESTIONS_AT_ONCE = 256
_TAG = "hopweave-"


@dataclass(frozen=True, kw_only=True)
class Baseline:
    """`using` names what `fusion` and `iterative` combine."""

    method: str
    cache: VectorCache
    using: Sequence[str] = ("bm25", "dense", "siglip")
    depth: int = 100
    rounds: int = 3
    encoder: str = "Xenova/all-MiniLM-L6-v2"
    image_encoder: str = "google/siglip-base-patch16-224"

    def __post_init__(self) -> None:
        check_choice("--method", [self.method], METHODS)
        check_choice("--using", self.using, INDEXES)


INDEXES: Mapping[str, Callable[[Corpus, Baseline, Dataset], searchers.Index]] = {
    "bm25": lambda corpus, _, __: searchers.bm25(corpus),
    "dense": lambda corpus, baseline, _: searchers.dense(corpus, baseline.encoder, baseline.cache),
    "siglip": lambda corpus, baseline, dataset: searchers.siglip(
        corpus, baseline.image_encoder, baseline.cache, dataset.image
    ),
}
METHODS = (*INDEXES, "fusion", "iterative")


def retrieve(selection: Selection, baseline: Baseline, file: Path) -> int:
    """Writes the run, and gives the number of questions for which nothing was found."""
    _check_destination(file)
    lines, empty = [], 0
    for query, results in search(selection, baseline):
        empty += not results
        for rank, (id, score) in enumerate(results.items(), 1):
            lines.append(f"{query} Q0 {id} {rank} {score:.8g} {_TAG}{baseline.method}\n")
    Store(str(file.absolute().parent)).write(file.name, "".join(lines).encode())
    return empty


def search(selection: Selection, baseline: Baseline) -> Iterator[tuple[str, ranking.Ranking]]:
    """A question is proven over its own domain's corpus, so that is where it is searched for."""
    for domain in selection.domains:
        asked = [question for question, _, _ in queries(replace(selection, domains=[domain]))]
        if not asked:
            continue
        corpus = corpus_of(selection.dataset, [domain])
        # SigLIP is first, so that a missing extra is found before any passage is embedded.
        used = [baseline.method] if baseline.method in INDEXES else sorted(baseline.using, reverse=True)
        indexes = [INDEXES[name](corpus, baseline, selection.dataset) for name in used]
        for start in range(0, len(asked), _QUESTIONS_AT_ONCE):
            batch = asked[start : start + _QUESTIONS_AT_ONCE]
            found = _rank(corpus, indexes, [question.question for question in batch], baseline)
            yield from zip((trec_id(question.id) for question in batch), found, strict=True)


def _rank(
    corpus: Corpus, indexes: Sequence[searchers.Index], questions: Sequence[str], baseline: Baseline
) -> list[ranking.Ranking]:
    if baseline.method in INDEXES:
        return ranking.single(indexes[0], questions, baseline.depth)
    rounds = baseline.rounds if baseline.method == "iterative" else 1
    return ranking.iterative(corpus, indexes, questions, baseline.depth, rounds)


def _check_destination(file: Path) -> None:
    """Only a run that this command wrote is replaced."""
    if file.parts[:1] == ("s3:",) or file.is_dir():
        raise SettingsError("--to: must be a local file, such as bm25.run")
    if file.exists():
        with file.open("rb") as stream:
            columns = stream.readline(4096).split()
        if file.stat().st_size and not (len(columns) == 6 and columns[-1].startswith(_TAG.encode())):
            raise SettingsError(f"--to: {file} is not a run that hopweave wrote, and would be lost; choose another")
