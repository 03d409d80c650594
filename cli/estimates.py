"""This module prints what a build would cost."""

from hopweave.cli.terminal import dollars, say, say_prose, show_table
from hopweave.tasks.dry_run.estimate import Estimate


def show_estimate(estimate: Estimate) -> None:
    items = ", ".join(f"{count:,} {unit}s" for unit, count in estimate.items.items())
    say(f"{items} would give about {estimate.questions:,} questions.")
    if not estimate.lines:
        say("No model is set, so the build sends nothing and is free.")
        return
    rows: list[list[str | int]] = [
        [line.stage, line.model, line.requests, line.input_tokens, line.output_tokens, dollars(line.dollars)]
        for line in estimate.lines
    ]
    prices = [line.dollars for line in estimate.lines]
    counts = [sum(int(row[column]) for row in rows) for column in (2, 3, 4)]
    rows.append(["total", "", *counts, dollars(None if None in prices else sum(filter(None, prices)))])
    show_table("Estimate", ["stage", "model", "requests", "tokens in", "tokens out", "cost"], rows)
    say_prose("Cached replies make it less. Second tries, and a model that thinks first, make it more.")
    if estimate.unannotated:
        say_prose(f"For the {estimate.unannotated:,} photos with no annotations, only extraction is counted.")
