"""This module looks up a model's prices and limits in the table that litellm ships."""

import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec


def listed_rates(model: str) -> tuple[float, float] | None:
    """Gives the dollars for one input token and for one output token, if the table has them."""
    entry = _entry(model)
    try:
        return float(entry["input_cost_per_token"]), float(entry["output_cost_per_token"])
    except KeyError:
        return None


def thinks_unasked(model: str) -> bool:
    """Tells whether a model reasons by default. Claude does so only with a `reasoning_effort`."""
    return bool(_entry(model).get("supports_reasoning")) and "claude" not in model


def longest_reply(model: str) -> int:
    return int(_entry(model).get("max_output_tokens") or sys.maxsize)


@cache
def _entry(model: str) -> dict[str, Any]:
    table = _table()
    provider, _, name = model.partition("/")
    entry: dict[str, Any] = msgspec.json.decode(table.get(model) or table.get(name) or b"{}")
    # The table lists some models without their provider. Another provider's entry for the same name is no guide.
    return entry if model in table or str(entry.get("litellm_provider")).startswith(provider) else {}


@cache
def _table() -> dict[str, msgspec.Raw]:
    """The table that litellm ships, read as a file because importing litellm takes seconds."""
    spec = find_spec("litellm")
    if spec is None or spec.origin is None:
        return {}
    file = Path(spec.origin).with_name("model_prices_and_context_window_backup.json")
    return msgspec.json.decode(file.read_bytes(), type=dict[str, msgspec.Raw]) if file.exists() else {}
