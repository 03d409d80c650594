"""This module defines the metrics' options. One that is not given keeps the default of `MetricSettings`."""

from typing import Annotated

import typer

Normalisation = Annotated[str | None, typer.Option(metavar="hopweave|crit", help="How answers are compared.")]
Encoder = Annotated[str | None, typer.Option(metavar="NAME", help="Embeds steps: on Hugging Face, a folder, or none.")]
Threshold = Annotated[float | None, typer.Option(metavar="T", help="Steps match above this cosine; 0.35 if left out.")]
Alpha = Annotated[float | None, typer.Option(metavar="A", help="The weight of order; 0.3 if left out.")]
Order = Annotated[str | None, typer.Option(metavar="lis|kendall", help="How the order of steps is measured.")]
Matching = Annotated[str | None, typer.Option(metavar="greedy|optimal", help="How steps are paired.")]
