"""What a build would send to models, found without sending anything.

The shapes of the worlds are the same for every writer. So the grammar builds the first items in memory, the real
prompts are rendered for what it built, and the totals are scaled to the whole source.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from math import ceil
from typing import Any

from msgspec import Struct

from hopweave.hashing import digest_bytes
from hopweave.manifest import Usage
from hopweave.prompts.model.request_builder import HEADROOM
from hopweave.records import Question
from hopweave.requests import Request
from hopweave.services.gateway import price, rough_tokens
from hopweave.settings import Settings
from hopweave.tasks.domains.photos.extract import extract_request
from hopweave.tasks.dry_run.rehearsal import REHEARSALS
from hopweave.tasks.dry_run.rehearsal.base import Rehearsal
from hopweave.tasks.judging.judge import judge_requests

BATCHES = 20
"""How many of a domain's batches are built."""
JUDGE_REPLY_TOKENS = 40
"""A judge is allowed far more, in case it thinks first."""


class Estimate(Struct):
    """`items` counts by unit. `unannotated` photos count only for extraction: the rest depends on what is seen."""

    items: dict[str, int]
    unannotated: int
    questions: int
    lines: list[Usage]


Weighted = list[tuple[Request, float]]
"""Requests, each with how many like it a build would send."""


def estimate(settings: Settings, domains: Sequence[str] = ()) -> Estimate:
    """A build with an empty cache, in which every reply passes its checks the first time."""
    result = Estimate({}, 0, 0, [])
    weighted: Weighted = []
    for domain in domains or settings.domains:
        rehearsal = REHEARSALS[domain](settings, domain, lambda content, suffix: digest_bytes(content) + suffix)
        sizes = Counter(source for source, _ in rehearsal.entries())
        unannotated = {source: size for source, size in sizes.items() if source.model}
        weighted += [(extract_request("", source, settings), size) for source, size in unannotated.items()]
        rehearsal.sources = [source for source in rehearsal.sources if source not in unannotated]
        requests, questions = _rehearse(rehearsal, sizes.total() - sum(unannotated.values()))
        weighted += requests
        result.items[rehearsal.unit] = sizes.total()
        result.unannotated += sum(unannotated.values())
        result.questions += questions
    result.lines = _add_up(weighted, settings)
    return result


def _rehearse(rehearsal: Rehearsal[Any, Any], total: int) -> tuple[Weighted, int]:
    """The requests for `total` entries like the first, and how many questions they give."""
    settings, wanted = rehearsal.settings, rehearsal.settings.questions
    first = list(islice(rehearsal.entries(), rehearsal.batch * BATCHES))
    if not first:
        return [], 0
    items = rehearsal.items(first)
    worlds, kept = rehearsal.weave(items, None)
    asked: defaultdict[str, list[Question]] = defaultdict(list)
    for question in kept:
        asked[question.world_id].append(question)
    each_round = list(rehearsal.writer_requests(items)) if settings.writer.is_model else []
    each_round += [request for world in worlds for request in judge_requests(world, asked[world.id], settings)]

    scale = total / len(first)
    rounds = 1.0
    if wanted.count and kept:
        needed = wanted.count / (len(kept) * scale)
        # A corpus is woven once, and is asked about only until the count is reached.
        rounds = min(wanted.max_rounds, ceil(needed)) if rehearsal.has_rounds else min(1, max(needed, 1 / scale))
    once = rehearsal.reader_requests([entry for _, entry in first], items)
    expected = round(len(kept) * scale * rounds)
    weighted = [(request, scale) for request in once] + [(request, scale * rounds) for request in each_round]
    return weighted, min(expected, wanted.count or expected)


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
