"""This module counts the requests that got no usable reply, and stops work that a provider mostly refuses."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from hopweave.errors import ItemError, RefusedError
from hopweave.manifest import Unanswered
from hopweave.requests import Request

PATIENCE = 50
"""Fewer refusals than this may be one long world's, and say nothing of the requests that are still to come."""


class UnansweredCounter:
    """Counts one job's requests and failures by stage and model. Cached ones count too, so reruns agree."""

    def __init__(self) -> None:
        self._counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._examples: dict[tuple[str, str], tuple[bool, str]] = {}

    @property
    def turnout(self) -> list[Unanswered]:
        return [self._row(key) for key in sorted(self._counts)]

    def ask(self, request: Request) -> None:
        """Counts a request as it starts, since refusals come back sooner than replies. Raises if most are refused."""
        key = request.stage, request.model
        if self._counts[key]["refused"] >= PATIENCE:
            check_turnout([self._row(key)])
        self._counts[key]["asked"] += 1

    def fail(self, request: Request, error: ItemError, *, is_refusal: bool) -> None:
        key = request.stage, request.model
        self._counts[key]["refused" if is_refusal else "unusable"] += 1
        # The least, so that the order in which replies came makes no difference.
        example = not is_refusal, str(error)
        self._examples[key] = min(example, self._examples.get(key, example))

    def _row(self, key: tuple[str, str]) -> Unanswered:
        _, example = self._examples.get(key, (True, ""))
        return Unanswered(stage=key[0], model=key[1], example=example, **self._counts[key])


def check_turnout(turnout: Iterable[Unanswered]) -> None:
    for row in turnout:
        if 2 * row.refused > row.asked:
            raise RefusedError(
                f"the model {row.model} refused {row.refused:,} of {row.asked:,} {row.stage} requests ({row.example}). "
                "Every reply so far is saved: mend the cause, and run it again to go on"
            )
