"""An estimate finds what a build would send to models, and sends nothing.

The real stages run in memory on the first items of each source, with a recorder in place of the models. The totals are
then scaled to the whole of the sources.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from math import ceil

from msgspec import Struct

from hopweave.manifest import Usage
from hopweave.prompts.model.request_builder import HEADROOM
from hopweave.requests import Request
from hopweave.services.gateway import price, rough_tokens
from hopweave.settings import Settings
from hopweave.tasks.domains.registry import pipeline_of
from hopweave.tasks.dry_run.memory import DryRun, find_items
from hopweave.tasks.dry_run.recorder import Recorder
from hopweave.tasks.questions.rounds import quotas
from hopweave.tasks.stage_log import StageLog

BATCHES = 20
"""An estimate builds this many of a domain's batches."""
JUDGE_REPLY_TOKENS = 40
"""A judge is allowed far more, in case it thinks first."""


class Estimate(Struct):
    """`items` counts by unit. `unannotated` photos count only for extraction: the rest depends on what is seen."""

    items: dict[str, int]
    unannotated: int
    questions: int
    lines: list[Usage]


Weighted = list[tuple[Request, float]]
"""This holds requests, each with how many like it a build would send."""


def estimate(settings: Settings, domains: Sequence[str] = ()) -> Estimate:
    """Predicts a build with an empty cache, in which every reply passes its checks the first time."""
    result = Estimate({}, 0, 0, [])
    weighted: Weighted = []
    for domain in domains or settings.domains:
        pipeline = pipeline_of(domain)
        sizes = [sum(1 for _ in stream) for stream in find_items(settings, domain, StageLog(domain, "read"))]
        result.items[pipeline.unit] = sum(sizes)
        # Sources that a model annotates are scaled apart, since their photos get no further than that.
        annotators = [source.model for source in settings.sources if source.domain == domain]
        for model in dict.fromkeys(annotators):
            own = [size if annotator == model else 0 for size, annotator in zip(sizes, annotators, strict=True)]
            requests, questions = _scaled_run(settings, domain, own, pipeline.batch_size * (1 if model else BATCHES))
            weighted += requests
            result.unannotated += sum(own) if model else 0
            result.questions += questions
    result.lines = _add_up(weighted, settings)
    return result


def _scaled_run(settings: Settings, domain: str, sizes: list[int], most: int) -> tuple[Weighted, int]:
    """Returns the requests and the number of questions for sources of these sizes, from `most` of their items."""
    if not (taken := min(most, sum(sizes))):
        return [], 0
    scale, wanted, recorder = sum(sizes) / taken, settings.questions, Recorder(settings)
    run = DryRun(_with_count_divided(settings, scale), domain, recorder, keeps_media=False)
    streams = find_items(settings, domain, StageLog(domain, "read"))
    _, progress = run.pipeline.rounds(run.ingest(chain.from_iterable(map(islice, streams, quotas(sizes, taken)))))
    expected = {split: ceil(scale * count) for split, count in progress.reached.items()}
    questions = sum(wanted.targets.values()) - sum(wanted.room(expected).values())
    return [(request, scale) for request in recorder.take()], questions if wanted.count else sum(expected.values())


def _with_count_divided(settings: Settings, scale: float) -> Settings:
    """A part of the sources has its part of the count to reach, and so goes through as many rounds as the whole."""
    count = settings.questions.count
    if isinstance(count, dict):
        count = {split: ceil(number / scale) for split, number in count.items()}
    elif count:
        count = ceil(count / scale)
    return settings.model_copy(update={"questions": settings.questions.model_copy(update={"count": count})})


def _add_up(weighted: Weighted, settings: Settings) -> list[Usage]:
    sums: dict[tuple[str, str], Counter[str]] = {}
    for request, times in weighted:
        reply = JUDGE_REPLY_TOKENS if request.stage == "judge" else request.max_tokens / HEADROOM
        amounts = {"requests": times, "input": times * rough_tokens(request), "output": times * reply}
        sums.setdefault((request.stage, request.model), Counter()).update(amounts)
    lines = []
    for (stage, model), amount in sums.items():
        sent, received = round(amount["input"]), round(amount["output"])
        lines.append(
            Usage(
                stage=stage,
                model=model,
                requests=round(amount["requests"]),
                input_tokens=sent,
                output_tokens=received,
                dollars=price(model, sent, received, settings),
            )
        )
    return lines
