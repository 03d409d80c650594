"""This module defines the report's JSON file. Its keys are these fields, and its scores run from 0 to 1."""

from typing import Any, Literal

from msgspec import Struct

from hopweave.scoring.results import ReplyScore, Retrieved

FORMAT = 1
"""Goes up when a release writes summaries that earlier releases would misread."""


class ScoreInterval(Struct, frozen=True):
    """A score over the questions that it applies to. With too few worlds, `low` and `high` are None."""

    value: float
    low: float | None
    high: float | None
    questions: int
    worlds: int


class Slice(Struct, kw_only=True):
    """The scores on some questions, by metric. A field that is None does not narrow them."""

    domain: str | None = None
    mode: str | None = None
    hops: int | None = None
    retrieved: Retrieved | None = None
    scores: dict[str, ScoreInterval]


class RunName(Struct, frozen=True, order=True):
    """The model, setting and form that identify a run."""

    model: str
    setting: str
    form: str


class Disagreement(Struct, kw_only=True):
    """Questions whose answer and steps disagree. `ids` has all, starkest first, and `traces` the first few."""

    ids: list[str]
    traces: list[ReplyScore]


class RunSummary(Struct, kw_only=True):
    """The scores and the errors of one model in one setting and form."""

    name: RunName
    scores: dict[str, ScoreInterval]
    slices: list[Slice]
    """By domain, by mode, by hops, by mode and hops together, and by how much of the evidence was retrieved."""
    replies: dict[str, int]
    errors: dict[str, int]
    """The wrong answers that have a diagnosis, by its kind."""
    left_at_hop: dict[int, int]
    decoys_followed: int
    unsupported: Disagreement
    """Right answers with poor steps."""
    squandered: Disagreement
    """Wrong answers with good steps."""


class Difference(Struct, kw_only=True):
    """The scores of `first` minus those of `second`, on shared questions. The runs differ only in `varies`."""

    first: RunName
    second: RunName
    varies: Literal["model", "setting", "form"]
    scores: dict[str, ScoreInterval]


class ReportMethod(Struct, frozen=True, kw_only=True):
    """How intervals are drawn, and at which step scores a trace counts as poor or as good."""

    confidence: float = 0.95
    resamples: int = 2000
    seed: int = 0
    fewest_worlds: int = 5
    poor_steps: float = 0.3
    good_steps: float = 0.7


class Summary(Struct, kw_only=True):
    """Everything that a report shows."""

    format: int = FORMAT
    about: dict[str, Any]
    method: ReportMethod
    questions: int
    worlds: int
    visual_facts: int = 0
    """How many distinct ones the questions rest on, as far as their worlds are known."""
    runs: list[RunSummary]
    differences: list[Difference]
