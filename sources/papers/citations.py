"""This module words a citation as journals do."""

from collections.abc import Sequence


def short_authors(surnames: Sequence[str]) -> str:
    return f"{surnames[0]} et al." if len(surnames) > 2 else " and ".join(surnames)


def author_year(surnames: Sequence[str], year: str | None) -> str | None:
    return f"{short_authors(surnames)} ({year})" if surnames and year else None
