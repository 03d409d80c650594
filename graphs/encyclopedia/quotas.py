"""This module chooses a corpus's articles: so many from each category, and those that their fields name."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from hopweave.errors import SourceError
from hopweave.graphs.encyclopedia.names import key
from hopweave.graphs.encyclopedia.summaries import ArticleSummary
from hopweave.graphs.words import plural
from hopweave.hashing import digest

Subject = Sequence[ArticleSummary]
"""The copies of one article."""


def left_out(subjects: Sequence[Subject], quotas: Mapping[str, int], seed: int) -> dict[int, str]:
    """The indexes of the subjects that are not chosen, each with the reason. With no quotas, all are chosen."""
    if not quotas:
        return {}
    labels = [_labels(subject) for subject in subjects]
    order = sorted(range(len(subjects)), key=lambda index: _rank(subjects[index], seed))
    reasons = dict.fromkeys(order, "in no category")
    for category, quota in quotas.items():
        free = [index for index in order if index in reasons and _is_in(category, labels[index])]
        reasons |= dict.fromkeys(free[quota:], "over quota")
        for index in free[:quota]:
            del reasons[index]
    chosen = (card for index, subject in enumerate(subjects) if index not in reasons for card in subject)
    named = {key(mention.target or mention.name) for card in chosen for mention in card.named}
    return {index: reason for index, reason in reasons.items() if named.isdisjoint(_names(subjects[index]))}


def check_categories(subjects: Sequence[Subject], quotas: Mapping[str, int]) -> None:
    """Raises if a quota's category matches no article, since it is then usually misspelt."""
    counts = Counter(label for subject in subjects if quotas for label in sorted(_labels(subject)))
    for category in (category for category in quotas if not _is_in(category, counts)):
        commonest = ", ".join(f'"{label}" ({count})' for label, count in counts.most_common(8))
        advice = f"the commonest are {commonest}" if counts else "the sources give none, so set `kind` on each"
        raise SourceError(f'encyclopedia.quotas: no article is in a category named "{category}"; {advice}')


def _labels(subject: Subject) -> set[str]:
    kinds = {key(card.kind) for card in subject if card.kind}
    return kinds.union(map(plural, kinds), (f"{kind}s" for kind in kinds), *(card.categories for card in subject))


def _names(subject: Subject) -> set[str]:
    return {name for card in subject for name in (key(card.title), *card.aliases)}


def _rank(subject: Subject, seed: int) -> tuple[bool, str]:
    """Sorts articles with a picture first, and then by hash, so that a new article displaces at most one."""
    return not any(card.pictures for card in subject), digest(seed, subject[0].id, subject[0].title)


def _is_in(category: str, labels: Iterable[str]) -> bool:
    """Tells whether a label holds the category, as "Birds of Europe" and "Science.Biology.Birds" hold "birds"."""
    return any(f" {key(category)} " in f" {label} " for label in labels)
