"""This module estimates a request's tokens, and prices tokens in dollars."""

from hopweave.requests import Request
from hopweave.services.gateway.catalogue import listed_rates
from hopweave.services.gateway.picture_tokens import picture_tokens
from hopweave.services.gateway.settings import GatewaySettings

CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_MESSAGE = 8


def price(model: str, input_tokens: int, output_tokens: int, settings: GatewaySettings) -> float | None:
    """Gives the cost in dollars by `[models.prices]` or else litellm's table, or None if neither has the model."""
    if own := settings.models.prices.get(model):
        return (input_tokens * own.input + output_tokens * own.output) / 1e6
    rates = listed_rates(model)
    return None if rates is None else input_tokens * rates[0] + output_tokens * rates[1]


def rough_tokens(request: Request) -> int:
    """About how many tokens the request's text and pictures are. The reply's are not among them."""
    sizes = (
        tokens_in(part) if isinstance(part, str) else picture_tokens(request.model, part) for part in request.parts
    )
    return _TOKENS_PER_MESSAGE + sum(sizes)


def tokens_in(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)
