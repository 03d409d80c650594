"""This module writes the pages of Markdown that an operator reads about a run."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from hopweave.errors import DamageError
from hopweave.graphs.words import size_of
from hopweave.manifest import Manifest, Usage
from hopweave.records import Question
from hopweave.services.store import Store
from hopweave.services.tables import read_table
from hopweave.tasks.publishing.notices import notices
from hopweave.tasks.publishing.publish import Publication
from hopweave.tasks.upkeep.compare import compare

TOPICS = {
    "changes": "What changed since the last version",
    "cost": "What this run paid for model replies",
    "funnel": "What went into each stage, and what it kept",
    "rejects": "Why the rest was dropped",
    "samples": "A few questions of each domain",
}


def briefing(store: Store, result: Publication, spent: Sequence[Usage]) -> dict[str, str]:
    """Returns the pages, by name."""
    pages = {"changes": "\n\n".join(_changes(store, result)), "cost": _cost(spent)}
    if version := result.version:
        number = version.number
        pages |= {
            "funnel": f"What each stage took in and kept, in version {number}.\n\n{_funnel(version)}",
            "rejects": f"Why things were left out of version {number}, commonest first.\n\n{_rejects(version)}",
            "samples": f"Short and long questions of version {number}.\n\n{_samples(store, version)}",
        }
    return pages


def _changes(store: Store, result: Publication) -> Iterator[str]:
    if not result.version:
        yield "**Nothing was published.**"
    elif not result.is_new:
        yield f"**Nothing has changed since version {result.version.number}.**"
    else:
        size = size_of(result.version.question_count, result.version.visual_facts)
        yield f"**Published version {result.version.number}**, with {size}."
        yield from _comparison(store, result.previous, result.version)
    for name, domain in result.version.domains.items() if result.version else ():
        yield from (f"**{name} fell short:** {_text(line)}" for line in (domain.shortfall or "").splitlines())
    yield from (f"**{name} failed:** {_text(why)}" for name, why in result.failures.items())
    if result.failures:
        yield "Mend the cause, and then run the backfill, which builds only what failed."
    yield from (f"**Note:** {_text(notice)}" for notice in notices(store, result))


def _comparison(store: Store, before: Manifest | None, after: Manifest) -> Iterator[str]:
    try:
        comparison = compare(store, before, after)
    except DamageError as error:
        yield f"It cannot be compared with the version before: {_text(str(error))}"
        return
    yield _table(
        ["domain", "questions", "added", "removed", "changed", "unchanged", "state"],
        (
            (name, c.after, c.added, c.removed, c.changed, c.unchanged, _state(name, after))
            for name, c in comparison.domains.items()
        ),
    )
    if comparison.settings:
        yield _table(["setting", "was", "is"], ((key, *map(str, two)) for key, two in comparison.settings.items()))


def _state(name: str, version: Manifest) -> str:
    return "stale" if name in version.failures else "fresh" if name in version.domains else "removed"


def _cost(spent: Sequence[Usage]) -> str:
    if not spent:
        return "This run sent no request to a model."
    prices = ("unknown" if use.dollars is None else f"${use.dollars:,.4f}" for use in spent)
    rows = ((u.stage, u.model, u.requests, u.input_tokens, u.output_tokens, next(prices)) for u in spent)
    table = _table(["stage", "model", "requests", "tokens in", "tokens out", "cost"], rows)
    return f"What this run paid for. Replies from the cache are not counted.\n\n{table}"


def _funnel(version: Manifest) -> str:
    tallies = ((name, tally) for name, domain in version.domains.items() for tally in domain.funnel)
    rows = ((name, t.stage, f"{t.unit}s", t.entered, t.kept, t.entered - t.kept) for name, t in tallies)
    return _table(["domain", "stage", "unit", "in", "kept", "rejected"], rows)


def _rejects(version: Manifest) -> str:
    counts = Counter(
        {
            (name, tally.stage, f"{tally.unit}s", reason): count
            for name, domain in version.domains.items()
            for tally in domain.funnel
            for reason, count in tally.rejected.items()
        }
    )
    rows = [(*key, count) for key, count in counts.most_common()]
    return _table(["domain", "stage", "unit", "reason", "count"], rows) if rows else "Nothing was rejected."


def _samples(store: Store, version: Manifest) -> str:
    rows: list[Sequence[str | int]] = []
    for name, domain in version.domains.items():
        file = next((file for file in domain.questions if file.rows), None)
        questions = sorted(read_table(store, file, Question), key=lambda question: question.id) if file else []
        by_hops = {question.hops: question for question in questions}
        rows += [(name, hops, by_hops[hops].question, by_hops[hops].answer) for hops in _ends_and_middle(by_hops)]
    return _table(["domain", "hops", "question", "answer"], rows)


def _ends_and_middle(numbers: Iterable[int]) -> list[int]:
    ordered = sorted(numbers)
    return sorted({ordered[0], ordered[len(ordered) // 2], ordered[-1]}) if ordered else []


def _table(columns: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    cells = ([f"{cell:,}" if isinstance(cell, int) else _text(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(line)} |" for line in (columns, ["---"] * len(columns), *cells))


def _text(text: str) -> str:
    """Escapes text from a source or an error, which must not become markup, a link or a picture."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
