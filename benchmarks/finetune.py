"""Tests CRIT's claim: does fine-tuning on woven worlds help on worlds of other photos, and on real papers?

python -m benchmarks.finetune SCENE_GRAPHS.json SPIQA_FOLDER [--preset gpu|cpu] [--model M] [--to DIR]

It needs the `train` extra. Run it again after a stop, and it goes on where it was.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.serving import BATCH, serving
from hopweave.errors import HopweaveError
from hopweave.exports.report.records import RunName, ScoreInterval, Summary
from hopweave.flows.launch import build, launch_evaluation
from hopweave.settings import Settings
from hopweave.tasks.evaluation.settings import EvaluationSettings
from hopweave.tasks.training.folder import TrainingFolder
from hopweave.tasks.training.machine import check_installed, device_for
from hopweave.tasks.training.models import load_model
from hopweave.tasks.training.settings import settings_from
from hopweave.tasks.training.train import train

METRICS = ("exact_match", "token_f1", "match_f1", "ordered_match_f1", "grounded")
SETTINGS = ("both", "text-only", "images-only")


@dataclass(frozen=True)
class Size:
    """`build` holds settings of the dataset. The counts are of the questions that are asked, and None is all."""

    build: dict[str, Any]
    held_out: int
    spiqa: int | None
    max_tokens: int


SIZES = {
    "gpu": Size({"questions": {"count": 10_000}}, held_out=1000, spiqa=None, max_tokens=512),
    "cpu": Size(
        {"worlds": {"min_images": 1, "max_images": 2}, "questions": {"hops": {1: 1, 2: 1}, "count": 1500}},
        held_out=16,
        spiqa=8,
        max_tokens=96,
    ),
}


def evaluate(source: Path, to: Path, address: str, **options: Any) -> Summary:
    limits = {"concurrency": BATCH, "timeout": 3600}
    asked = {"source": str(source), "to": str(to), "model": ("before", "after"), "api_base": address, "models": limits}
    outcome = launch_evaluation(EvaluationSettings.model_validate(asked | options))
    if outcome.failure or not outcome.report:
        raise HopweaveError(outcome.failure)
    return outcome.report.summary


def show(title: str, summary: Summary) -> None:
    print(f"\n{title}: {summary.questions} questions about {summary.worlds} worlds, with 95% intervals\n")
    print("| setting | metric | before | after | after less before |\n|---|---|---|---|---|")
    scores = {run.name: run.scores for run in summary.runs}
    gains = {(pair.first, pair.second): pair.scores for pair in summary.differences}
    for setting in (setting for setting in SETTINGS if RunName("after", setting, "cot") in scores):
        before, after = RunName("before", setting, "cot"), RunName("after", setting, "cot")
        gain = gains.get((after, before)) or {name: _negated(loss) for name, loss in gains[before, after].items()}
        for metric in (metric for metric in METRICS if metric in gain):
            cells = (_cell(each[metric]) for each in (scores[before], scores[after], gain))
            print(f"| {setting} | {metric} | {' | '.join(cells)} |")


def _negated(estimate: ScoreInterval) -> ScoreInterval:
    low, high = (None if bound is None else -bound for bound in (estimate.high, estimate.low))
    return ScoreInterval(-estimate.value, low, high, estimate.questions, estimate.worlds)


def _cell(estimate: ScoreInterval) -> str:
    return f"{estimate.value:.3f}" + ("" if estimate.low is None else f" ({estimate.low:.2f} to {estimate.high:.2f})")


def run(photos: Path, spiqa: Path, to: Path, preset: str, model: str | None, encoder: str | None) -> None:
    size, dataset, trained = SIZES[preset], to / "dataset", TrainingFolder(str(to / "trained"))
    recipe = settings_from("sft", preset, source=str(dataset), to=str(trained.path), model=model)
    check_installed()
    device = device_for(preset)
    # A photo is in one split, and the test split has names and phrasings of its own.
    shares = {"train": 0.7, "validation": 0, "test": 0.3}
    sources = [{"path": str(photos)}]
    build(Settings.model_validate({"out": str(dataset), "sources": sources, "splits": shares, **size.build}))
    train(recipe)

    # Both see images at the same size, so that they differ in their weights alone.
    names = {"before": recipe.model, "after": str(trained.model)}
    models = {when: load_model(name, device, recipe.image_size) for when, name in names.items()}
    options = {"max_tokens": size.max_tokens, "metrics": {"encoder": encoder} if encoder else {}}
    with serving(models) as address:
        show(
            "Other photos", evaluate(dataset, to / "photos", address, setting=SETTINGS, limit=size.held_out, **options)
        )
        show("SPIQA", evaluate(spiqa, to / "spiqa", address, limit=size.spiqa, **options))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path, help="GQA scene graphs, with images/ beside them")
    parser.add_argument("spiqa", type=Path, help="SPIQA's test-A, with its images")
    parser.add_argument("--preset", choices=SIZES, default="gpu")
    parser.add_argument("--model", help="not the preset's model, but this one")
    parser.add_argument("--encoder", help="the encoder of Match F1")
    parser.add_argument("--to", type=Path, default=Path("finetune"))
    arguments = parser.parse_args()
    for path in (path for path in (arguments.photos, arguments.spiqa) if not path.exists()):
        parser.error(f"{path}: no such file or folder")
    start = time.monotonic()
    try:
        run(**vars(arguments))
    except HopweaveError as error:
        raise SystemExit(f"error: {error}") from None
    print(f"\n{(time.monotonic() - start) / 60:.0f} minutes. The reports are in {arguments.to}.")


if __name__ == "__main__":
    main()
