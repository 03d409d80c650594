"""This module settles what the corpus holds: each article once, within quota, with its own title and image."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hopweave.articles import IngestedArticle
from hopweave.graphs.encyclopedia.duplicates import copies, merge
from hopweave.graphs.encyclopedia.names import key
from hopweave.graphs.encyclopedia.quotas import Subject, check_categories, left_out
from hopweave.graphs.encyclopedia.summaries import ArticleSummary


class Dropped(NamedTuple):
    unit: str
    id: str
    reason: str
    detail: str = ""


def choose(
    read: Callable[[], Iterable[IngestedArticle]], quotas: Mapping[str, int], seed: int, *, is_whole: bool = True
) -> Iterator[IngestedArticle | Dropped]:
    """Yields the kept articles and what is dropped. It reads twice, so as to hold only copies that await others."""
    subjects = copies([ArticleSummary.of(arrival, place) for place, arrival in enumerate(read())])
    if is_whole:
        check_categories(subjects, quotas)
    reasons = left_out(subjects, quotas, seed)
    for index, reason in reasons.items():
        for card in subjects[index]:
            yield Dropped("article", card.id, reason, card.title)
            yield from (Dropped("picture", picture, reason, card.title) for picture in card.pictures)
    subjects = [subject for index, subject in enumerate(subjects) if index not in reasons]
    titles, owners = _titles(subjects), _owners(subjects)
    indexes = {card.place: index for index, subject in enumerate(subjects) for card in subject}
    waiting: dict[int, IngestedArticle] = {}
    for place, arrival in enumerate(read()):
        if place not in indexes:
            continue
        index = indexes[place]
        waiting[place], subject = arrival, subjects[index]
        if all(card.place in waiting for card in subject):
            merged = merge([waiting.pop(card.place) for card in subject])
            detail = f'merged into "{titles[index]}"'
            yield from (Dropped("article", card.id, "duplicate article", detail) for card in subject[1:])
            repeats = Counter(picture for card in subject for picture in card.pictures)
            repeats.subtract(list(repeats))
            yield from (Dropped("picture", picture, "duplicate picture", detail) for picture in repeats.elements())
            yield from _settle(merged, index, titles, owners)


def _settle(
    arrival: IngestedArticle, index: int, titles: Sequence[str], owners: Mapping[str, int]
) -> Iterator[IngestedArticle | Dropped]:
    """Keeps one picture for an article, a tagged one if there is any, and drops the others."""
    article = arrival.article
    own = [picture for picture in article.pictures if owners[picture.id] == index]
    kept = sorted(own, key=lambda picture: not picture.depicts)[:1]
    for picture in article.pictures:
        if picture not in own:
            yield Dropped("picture", picture.name, "shared picture", f'it stands for "{titles[owners[picture.id]]}"')
        elif picture not in kept:
            yield Dropped("picture", picture.name, "further picture", f'another stands for "{titles[index]}"')
    aliases = article.aliases if titles[index] == article.title else [*article.aliases, article.title]
    yield replace(arrival, article=replace(article, title=titles[index], aliases=aliases, pictures=kept))


def _owners(subjects: Sequence[Subject]) -> dict[str, int]:
    """Gives each picture to one article: the one that shows it earliest, and then one that tags it."""
    bids = sorted(
        (position, not card.is_tagged, index, picture)
        for index, subject in enumerate(subjects)
        for card in subject
        for position, picture in enumerate(card.pictures)
    )
    return {picture: index for _, _, index, picture in reversed(bids)}


def _titles(subjects: Sequence[Subject]) -> list[str]:
    """Makes the titles distinct by adding a gloss to namesakes, since a title leads from a picture to its text."""
    titles = [subject[0].title for subject in subjects]
    namesakes: defaultdict[str, list[int]] = defaultdict(list)
    for index, title in enumerate(titles):
        namesakes[key(title)].append(index)
    for indexes in (indexes for indexes in namesakes.values() if len(indexes) > 1):
        glosses = {index: _glosses(subjects[index][0]) for index in indexes}
        uses = Counter(gloss for own in glosses.values() for gloss in own)
        for index, own in glosses.items():
            titles[index] += f" ({next(gloss for gloss in own if uses[gloss] == 1)})"
    return titles


def _glosses(card: ArticleSummary) -> list[str]:
    """Lists the glosses that a title could take. None is a fact, since the title would then give it away."""
    return [*filter(None, [card.kind]), f"no. {card.id}", card.tiebreak]
