"""This package is the one place that talks to models. Importing it loads neither litellm nor aiohttp."""

from hopweave.services.gateway.budget import check_cap, uncapped
from hopweave.services.gateway.gateway import Account, Gateway
from hopweave.services.gateway.prices import price, rough_tokens
from hopweave.services.gateway.unanswered import check_turnout

__all__ = ["Account", "Gateway", "check_cap", "check_turnout", "price", "rough_tokens", "uncapped"]
