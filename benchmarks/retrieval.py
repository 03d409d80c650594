"""The baselines on open-domain datasets, beside a random ranking, with every run also scored by trec_eval.

python -m benchmarks.retrieval OUT [OUT ...] --to FOLDER
"""

import argparse
import random
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import pytrec_eval

import hopweave
from hopweave.exports.collection import qrels, searchable
from hopweave.exports.selection import Selection
from hopweave.hashing import fraction
from hopweave.manifest import TableFile
from hopweave.services.corpus import corpus_of
from hopweave.tasks.retrieval.score import ScoredRun, score_run
from hopweave.tasks.retrieval.search import METHODS, Baseline, retrieve
from hopweave.tasks.retrieval.vectors import VectorCache, default_folder

K = 10
THEIRS = {"recall": "recall", "precision": "P", "hit": "success", "ndcg": "ndcg_cut"}
COLUMNS = "Recall", "Precision", "Hit", "nDCG", "Text recall", "Image recall", "Whole chain", "Whole chain at 20"


@dataclass(frozen=True, kw_only=True)
class Share(Selection):
    """Some of the questions, chosen by hash. The corpus stays whole."""

    share: float

    def _questions(self, file: TableFile) -> list[hopweave.Question]:
        return [question for question in super()._questions(file) if fraction(question.id) < self.share]


def gold_by_query(selection: Selection) -> dict[str, dict[str, int]]:
    gold: dict[str, dict[str, int]] = {}
    for pairs in qrels(selection).values():
        for query, id in pairs:
            gold.setdefault(query, {})[id] = 1
    return gold


def write_random(selection: Selection, file: Path) -> None:
    ids, draw = list(corpus_of(selection.dataset, selection.domains)), random.Random(0)
    with file.open("w", encoding="utf-8") as run:
        for query in gold_by_query(selection):
            for rank, id in enumerate(draw.sample(ids, min(len(ids), Baseline.depth)), 1):
                run.write(f"{query} Q0 {id} {rank} {-rank} random\n")


def gap_to_trec_eval(selection: Selection, file: Path, scored: ScoredRun) -> float:
    gold, cutoffs = gold_by_query(selection), ",".join(map(str, scored.cutoffs))
    run = pytrec_eval.parse_run(file.read_text(encoding="utf-8").splitlines())
    rows = pytrec_eval.RelevanceEvaluator(gold, {f"{name}.{cutoffs}" for name in THEIRS.values()}).evaluate(run)
    return max(
        abs(scored.scores[f"{ours}@{k}"] - fmean(rows.get(query, {}).get(f"{theirs}_{k}", 0) for query in gold))
        for ours, theirs in THEIRS.items()
        for k in scored.cutoffs
    )


def show(columns: list[str], rows: dict[str, list[float]]) -> None:
    print(f"| Method | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for method, shares in rows.items():
        print(f"| {method} | {' | '.join(f'{100 * share:.1f}' for share in shares)} |")
    print()


def measure(selection: Selection, folder: Path, methods: list[str], cache: VectorCache) -> None:
    """Fusion uses only the methods that are measured, so SigLIP can be left out."""
    scored, gaps = {}, []
    using = tuple(method for method in Baseline.using if method in methods) or Baseline.using
    folder.mkdir(parents=True, exist_ok=True)
    for method in "random", *methods:
        file = folder / f"{method}.run"
        if method == "random":
            write_random(selection, file)
        else:
            retrieve(selection, Baseline(method=method, using=using, cache=cache), file)
        scored[method] = score_run(file, selection)
        gaps.append(gap_to_trec_eval(selection, file, scored[method]))
    dataset, modes = selection.dataset, scored["random"].by_mode
    sizes = sum(selection.counts.values()), len(dataset.documents(["id"])), len(dataset.images(["id"]))
    print("{}: {:,} questions, {:,} passages, {:,} images\n".format(dataset, *sizes))
    rows = {
        method: [
            *(one.scores[f"{name}@{K}"] for name in THEIRS),
            *(one.by_modality[modality][f"recall@{K}"] for modality in ("text", "image")),
            *(one.scores[f"chain@{k}"] for k in (K, 20)),
        ]
        for method, one in scored.items()
    }
    show(list(COLUMNS), rows)
    by_mode = {method: [one.by_mode[mode][f"recall@{K}"] for mode in modes] for method, one in scored.items()}
    show([f"`{mode}` ({row['questions']})" for mode, row in modes.items()], by_mode)
    print(f"The largest difference from trec_eval is {max(gaps):.1e}.\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outs", nargs="+")
    parser.add_argument("--to", type=Path, required=True, help="a folder for the runs")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--share", type=float, default=1, help="of the questions, since SigLIP is slow on a CPU")
    parser.add_argument("--cache", type=Path, default=default_folder())
    given = parser.parse_args()
    for out in given.outs:
        selection = searchable(Share(dataset=hopweave.open_dataset(out), auditor=lambda _: {}, share=given.share))
        measure(selection, given.to / Path(out).name, given.methods, VectorCache(given.cache))


if __name__ == "__main__":
    main()
