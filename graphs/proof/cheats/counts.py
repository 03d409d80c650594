"""This module scores a cheat that gives the commonest, or the likeliest, of some answers."""

from collections.abc import Collection, Mapping
from math import isclose


def chance(answer: str, guesses: list[str]) -> float:
    return guesses.count(answer) / len(guesses) if guesses else 0.0


def commonest(counts: Mapping[str, float]) -> list[str]:
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if isclose(count, most)]


def best_guess(weights: Mapping[str, float], accepted: Collection[str], options: Collection[str] = ()) -> float:
    """Gives the chance that the weightiest answer is accepted. Where there are `options`, it is one of those."""
    guesses = commonest({option: weights.get(option, 0) for option in options} if options else weights)
    return sum(guess in accepted for guess in guesses) / (len(guesses) or 1)
