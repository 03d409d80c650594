"""This module hands the chosen questions to a format's writer, with the audit that a dataset card reports."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from hopweave.exports.registry import write
from hopweave.exports.selection import Selection
from hopweave.records import Split
from hopweave.services.dataset import Dataset
from hopweave.tasks.upkeep.audit import Audit, Shards, audit
from hopweave.validation import listed


def export(
    dataset: Dataset,
    format: str,
    folder: Path,
    *,
    splits: Iterable[str] = (),
    domains: Iterable[str] = (),
    verified: bool = False,
    form: str = "cot",
    order: str = "world",
    instruction: str | None = None,
    answer_pattern: str | None = None,
    choices: int | None = None,
) -> dict[Split, int]:
    """Writes the matching questions into a local folder, and gives their number in each split."""
    selection = Selection(
        dataset=dataset,
        auditor=partial(_audit, dataset),
        splits=listed(splits),
        domains=listed(domains),
        verified=verified,
        form=form.strip().lower(),
        order=order.strip().lower(),
        instruction=instruction,
        answer_pattern=answer_pattern,
        choices=choices,
    )
    write(selection, format.strip().lower(), folder)
    return selection.counts


def _audit(dataset: Dataset, shards: Shards) -> dict[str, dict[str, str]]:
    return {domain: _figures(result) for domain, result in audit(shards, dataset.entries).items()}


def _figures(result: Audit) -> dict[str, str]:
    shares = {
        **{f"{hops}-hop questions": result.hops.get(hops, 0) for hops in sorted({*range(1, 6), *result.hops})},
        "Need two or more images": result.several_images,
        "Mean guess rate": result.mean_guess_rate,
        **{f"Cheat: {name}": cheat.score for name, cheat in result.cheats.items() if cheat.questions},
    }
    counts = {"Questions": result.questions, "Failed proofs": len(result.failures), "Images": result.images}
    counts |= {"Unanswerable on purpose": result.unanswerable} if result.unanswerable else {}
    return {name: f"{count:,}" for name, count in counts.items()} | {name: f"{v:.1%}" for name, v in shares.items()}
