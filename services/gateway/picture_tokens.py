"""This module counts the tokens that a model charges for an image, by the rules that providers publish."""

import re
from collections.abc import Callable
from functools import partial
from math import ceil, prod, sqrt

from hopweave.requests import RequestImage, Size
from hopweave.services.gateway.pictures import scaled, sent_size

_LEAST_IF_UNKNOWN = 1000


def _squares(size: Size, side: float) -> int:
    return prod(ceil(length / side) for length in size)


def _openai_tiles(base: int, each: int, size: Size) -> float:
    return base + each * _squares(scaled(size, 768 / min(size)), 512)


def _openai_patches(each: float, size: Size) -> float:
    return each * min(1536, _squares(size, 32))


def _anthropic(size: Size) -> float:
    return prod(scaled(size, min(1568 / max(size), sqrt(1_200_000 / prod(size))))) / 750


def _gemini(size: Size) -> float:
    return 258 * (1 if max(size) <= 384 else _squares(size, min(768, max(256, min(size) / 1.5))))


def _qwen(size: Size) -> float:
    return _squares(size, 28) + 2


_RULES: dict[str, Callable[[Size], float]] = {
    r"gpt-4o-mini": partial(_openai_tiles, 2833, 5667),
    r"gpt-(4\.1|5[\d.]*)-mini": partial(_openai_patches, 1.62),
    r"gpt-(4\.1|5[\d.]*)-nano": partial(_openai_patches, 2.46),
    r"\bo4-mini": partial(_openai_patches, 1.72),
    r"gpt-4": partial(_openai_tiles, 85, 170),
    r"gpt-5(?![\d.])": partial(_openai_tiles, 70, 140),
    r"\bo[13]\b": partial(_openai_tiles, 75, 150),
    r"claude": _anthropic,
    r"gemini-3": lambda _: 1120,
    r"gemini": _gemini,
    r"qwen": _qwen,
}


def picture_tokens(model: str, picture: RequestImage) -> int:
    """Counts an image's tokens. A model with no known rule is taken to see every pixel, as Qwen-VL does."""
    size = sent_size(picture)
    rule = next((rule for name, rule in _RULES.items() if re.search(name, model, re.IGNORECASE)), None)
    return ceil(rule(size) if rule else max(_LEAST_IF_UNKNOWN, _qwen(size)))
