"""Scores a TREC run against a dataset's gold evidence, and accounts for every id."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from hopweave.errors import SettingsError, SourceError
from hopweave.exports.collection import queries
from hopweave.exports.selection import Selection
from hopweave.records import Document, Image
from hopweave.scoring.retrieval import has_ties, means, ranked, score_ranking
from hopweave.services.corpus import corpus_of, trec_id
from hopweave.sources.predictions.replies import some
from hopweave.sources.predictions.trec import read_run
from hopweave.validation import listed

CUTOFFS = 5, 10, 20

Scores = dict[str, float]


class ScoredRun(Struct, kw_only=True):
    """What `--json` prints. Each table of scores also has the number of `questions` that it is over."""

    cutoffs: list[int]
    scores: Scores
    by_modality: dict[str, Scores]
    by_mode: dict[str, Scores]
    by_domain: dict[str, Scores]
    missing: list[str]
    """Questions with no results, which score 0."""
    tied: list[str]
    """Questions with results of equal score."""
    unknown: list[str]
    """Queries that the dataset does not have."""
    excluded: list[str]
    """Queries outside the chosen splits and domains."""
    unknown_documents: list[str]
    """Results that are not in the corpus, and so are not relevant."""
    unanswered_splits: list[str]


def score_run(file: Path, selection: Selection, cutoffs: Sequence[int] = CUTOFFS) -> ScoredRun:
    """Every chosen question is scored, with or without results, as by `trec_eval -c`."""
    run = read_run(file)
    corpus = corpus_of(selection.dataset, selection.domains)
    whole, splits = [], {}
    groups = {cut: defaultdict[str, list[Scores]](list) for cut in ("modality", "mode", "domain")}
    for question, texts, images in queries(selection):
        splits[id := trec_id(question.id)] = question.split
        ranking = ranked(run.get(id, {}))
        whole.append(scores := score_ranking(ranking, {*texts, *images}, cutoffs))
        groups["mode"][question.mode].append(scores)
        groups["domain"][question.domain].append(scores)
        for modality, gold, other in ("text", texts, Image), ("image", images, Document):
            if gold:
                own = [id for id in ranking if not isinstance(corpus.get(id), other)]
                groups["modality"][modality].append(score_ranking(own, set(gold), cutoffs))
    answered = [id for id in splits if id in run]
    if not answered:
        raise SourceError(
            f"no query in {file} is among the chosen questions of {selection.dataset.store.root}. "
            f"The run has {some(list(run), 3)}; the questions have {some(list(splits), 3)}."
        )
    known = set(map(trec_id, selection.dataset.questions(["id"])["id"]))
    tables = {cut: {name: means(group[name]) for name in sorted(group)} for cut, group in groups.items()}
    return ScoredRun(
        cutoffs=list(cutoffs),
        scores=means(whole),
        by_modality=tables["modality"],
        by_mode=tables["mode"],
        by_domain=tables["domain"],
        missing=[id for id in splits if id not in run],
        tied=[id for id in answered if has_ties(run[id])],
        unknown=[id for id in run if id not in known],
        excluded=[id for id in run if id in known and id not in splits],
        unknown_documents=sorted({id for query in answered for id in run[query] if id not in corpus}),
        unanswered_splits=sorted(set(splits.values()) - {splits[id] for id in answered}),
    )


def cutoffs_from(given: Iterable[str]) -> list[int]:
    names = listed(given)
    if wrong := [name for name in names if not name.isdecimal() or int(name) < 1]:
        raise SettingsError(f'--k: "{wrong[0]}" is not a whole number from 1 up')
    return sorted(set(map(int, names)) or CUTOFFS)
