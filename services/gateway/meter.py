"""This module counts replies, tokens and dollars by stage and model."""

from collections import Counter

from hopweave.manifest import Usage
from hopweave.requests import Request
from hopweave.services.gateway.prices import price
from hopweave.services.gateway.replies import RawReply
from hopweave.services.gateway.settings import GatewaySettings


class UsageMeter:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._counts: dict[tuple[str, str], Counter[str]] = {}

    def add(self, request: Request, raw: RawReply) -> None:
        counts = self._counts.setdefault((request.stage, request.model), Counter())
        # Caches of the first release may hold negative counts.
        counts.update(requests=1, input_tokens=max(0, raw.input_tokens), output_tokens=max(0, raw.output_tokens))

    @property
    def usage(self) -> list[Usage]:
        """Gives the usage, sorted and priced from the totals, so that the order of replies makes no difference."""
        return [
            Usage(
                stage=stage,
                model=model,
                dollars=price(model, counts["input_tokens"], counts["output_tokens"], self._settings),
                **counts,
            )
            for (stage, model), counts in sorted(self._counts.items())
        ]
