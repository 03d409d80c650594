"""This module defines the `retrieve` command, and prints the scores of a TREC run."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from hopweave.cli import terminal
from hopweave.cli.options import Domains, Out, Splits, Version, local, option
from hopweave.graphs.words import counted

if TYPE_CHECKING:
    from hopweave.tasks.retrieval.score import ScoredRun

RUN_NOTES = {
    "missing": "without results, and so scored 0",
    "tied": "with tied scores, which are ordered by id from the highest",
    "unknown": "unknown to the dataset, and not scored",
    "excluded": "outside the chosen splits and domains, and not scored",
    "unknown_documents": "retrieved but not in the corpus, and so not relevant",
}


def retrieve(
    out: Out,
    to: Annotated[Path, local("RUN", "The TREC run to write.")],
    method: Annotated[str, option("M", "bm25, dense, siglip, fusion or iterative.")] = "bm25",
    using: Annotated[str, option("M,M", "What fusion and iterative combine.")] = "bm25,dense,siglip",
    split: Splits = None,
    domain: Domains = None,
    depth: Annotated[int, option("N", "The most results for a question.", least=1)] = 100,
    rounds: Annotated[int, option("N", "How many times iterative searches.", least=1)] = 3,
    encoder: Annotated[str | None, option("NAME", "Embeds text for dense: on Hugging Face, or a folder.")] = None,
    image_encoder: Annotated[str | None, option("NAME", "A SigLIP model: on Hugging Face, or a folder.")] = None,
    cache: Annotated[Path | None, option("DIR", "Where vectors are kept, if not in ~/.cache/hopweave.")] = None,
    version: Version = None,
) -> None:
    """Search an open-domain dataset's corpus for each question with a baseline, and write a TREC run."""
    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.retrieval import search
    from hopweave.tasks.retrieval.questions import choose
    from hopweave.tasks.retrieval.vectors import VectorCache, default_folder
    from hopweave.validation import listed

    selection = choose(open_dataset(out, version), split or (), domain or ())
    with terminal.progress() as listener:
        listener("searching", 0, 1)
        baseline = search.Baseline(
            method=method.strip().lower(),
            using=listed([using]),
            depth=depth,
            rounds=rounds,
            encoder=encoder or search.Baseline.encoder,
            image_encoder=image_encoder or search.Baseline.image_encoder,
            cache=VectorCache(cache or default_folder(), listener),
        )
        empty = search.retrieve(selection, baseline, to)
    if empty:
        terminal.complain(f"nothing was found for {empty:,} of the questions", "warning")
    terminal.say(f"Searched for {counted(sum(selection.counts.values()), 'question')}. The run is {to}.")


def show_run(scored: "ScoredRun") -> None:
    from hopweave.scoring.retrieval import METRICS

    domains = scored.by_domain if len(scored.by_domain) > 1 else {}
    rows = [("all", scored.scores), *scored.by_modality.items(), *scored.by_mode.items(), *domains.items()]
    for k in scored.cutoffs:
        terminal.show_table(
            f"In the first {k:,}",
            ("", "questions", *METRICS.values()),
            [(name, int(row["questions"]), *(f"{row[f'{one}@{k}']:.3f}" for one in METRICS)) for name, row in rows],
        )
