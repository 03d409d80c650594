"""This module finds what each picture is known to show or lack, and which sentences would give that away."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from hopweave.articles import ArticleImage
from hopweave.graphs.encyclopedia.directory import Directory
from hopweave.graphs.encyclopedia.fields import FieldEntity
from hopweave.graphs.encyclopedia.names import bare, key
from hopweave.graphs.encyclopedia.subjects import EVERYDAY, all_lacking, all_subjects, is_name, subjects_in, tells
from hopweave.graphs.operations.filter import MAX_SET
from hopweave.graphs.words import words
from hopweave.records import Origin

SET_SIZES = range(2, MAX_SET + 1)
"""How many pictures a set may have, if a vision model is to settle it."""
_SUBJECTS_PER_SET = 3


class Depiction(NamedTuple):
    is_shown: bool
    origin: Origin


Depictions = dict[str, dict[str, Depiction]]
"""By the key of the article's title, and then by subject."""


def tagged(directory: Directory) -> Depictions:
    """Gives what the sources say that each picture shows, without two sorts of tag that are unique by chance.

    One is a name that no other picture bears: it takes a catalogue, not a look, to know who sat for it. The other is an
    everyday thing, unless the source also says where it is not.
    """
    sights = {title: _of(picture) for title, picture in directory.pictures.items()}
    uses = Counter(subject for seen in sights.values() for subject in seen)
    denied = {subject for seen in sights.values() for subject, sight in seen.items() if not sight.is_shown}
    chance = {subject for subject, count in uses.items() if count == 1 and is_name(subject)} | (EVERYDAY - denied)
    return {title: {one: sight for one, sight in seen.items() if one not in chance} for title, seen in sights.items()}


def doubts(directory: Directory, sights: Depictions) -> list[tuple[str, str]]:
    """Lists the titles and subjects that need a yes or no before a set of pictures can be filtered by them."""
    sets: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for title in sights:
        for one in directory.listings[title].stated:
            if isinstance(one.object, FieldEntity) and one.about is None:
                sets[one.field, directory.node(one.object).id].add(title)
    return sorted({doubt for titles in sets.values() if len(titles) in SET_SIZES for doubt in _open(titles, sights)})


class SpoilerDetector:
    """Detects sentences that name what their article's picture shows, or what a work that they cite shows."""

    def __init__(self, directory: Directory, sights: Depictions) -> None:
        self._own: dict[str, list[str]] = {}
        self._cited: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        self._lengths: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
        """Of the titles that begin with two words. A title of one word is too often just that word."""
        for title, seen in sights.items():
            name = bare(directory.listings[title].title)
            # What the title tells cannot be withheld, so it is never asked.
            self._own[title] = [one for one, sight in seen.items() if sight.is_shown and not tells(name, [one])]
            cited = tuple(words(name).removeprefix(" the ").split())
            if self._own[title] and len(cited) > 1:
                self._cited[cited].update(self._own[title])
                self._lengths[cited[:2]].add(len(cited))

    def spoils(self, sentence: str, title: str) -> bool:
        secrets = set(self._own.get(key(title), ()))
        said = tuple(words(sentence).split()) if self._cited else ()
        for start, pair in enumerate(pairwise(said)):
            for length in self._lengths.get(pair, ()):
                secrets.update(self._cited.get(said[start : start + length], ()))
        return bool(secrets) and tells(sentence, secrets)


def _of(picture: ArticleImage) -> dict[str, Depiction]:
    return {
        **dict.fromkeys(subjects_in(picture.caption), Depiction(True, "caption")),
        **dict.fromkeys(all_lacking(picture.lacks), Depiction(False, "source")),
        **dict.fromkeys(all_subjects(picture.depicts), Depiction(True, "source")),
    }


def _open(titles: set[str], sights: Mapping[str, Mapping[str, Depiction]]) -> Iterator[tuple[str, str]]:
    """Yields what is unknown of a set's pictures, for the subjects that the most of them show, but not all."""
    counts = Counter(subject for title in titles for subject, sight in sights[title].items() if sight.is_shown)
    telling = sorted((-count, subject) for subject, count in counts.items() if count < len(titles))
    for _, subject in telling[:_SUBJECTS_PER_SET]:
        yield from ((title, subject) for title in titles if subject not in sights[title])
