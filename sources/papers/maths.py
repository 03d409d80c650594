"""This module writes simple formulas on one line, the same way for MathML and LaTeX."""

import re

from hopweave.sources.papers.text import LOST, plain, set_apart

_ACCENTS = {"^ˆ\u0302": "\u0302", "~˜\u0303": "\u0303", "¯‾\u0304\u0305": "\u0304", "→\u20d7": "\u20d7", "˙.": "\u0307"}  # noqa: RUF001


def spaced(operator: str) -> str:
    return f" {operator} " if operator in {*"=<>≤≥≈≠∈→"} else operator


def fraction(above: str, below: str) -> str:
    return set_apart(f"{_grouped(above)}/{_grouped(below)}")


def root(radicand: str) -> str:
    return f"√{_grouped(radicand)}"


def accented(base: str, accent: str) -> str:
    base, accent = base.strip(), accent.strip()
    combining = next((mark for forms, mark in _ACCENTS.items() if accent and accent in forms), None)
    return base + combining if combining and len(base) == 1 else LOST


def _grouped(term: str) -> str:
    return term.strip() if re.fullmatch(r"√?[\w.]+", plain(term)) else f"({term.strip()})"
