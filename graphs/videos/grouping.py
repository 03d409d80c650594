"""This module decides which frames share a world. One clip seldom has enough decoys, so a world joins several."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from hopweave.graphs.videos.scenes import survey_frames
from hopweave.graphs.videos.vocabulary import NARROWER, SAME_AS
from hopweave.graphs.weaving.offers import Finish, Offer
from hopweave.hashing import digest
from hopweave.identity import lasting_digest
from hopweave.videos import Clip

EXCERPT_FRAMES = 2
"""Enough to ask across time, and few enough to leave room for other clips."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Frames that follow each other in a clip, each with what it offers."""

    clip: Clip
    offers: list[Offer]

    @property
    def finishes(self) -> set[Finish]:
        return {finish for offer in self.offers for finish in offer.endings}

    @property
    def crosses_time(self) -> bool:
        return any(finish.look and finish.look.predicate == SAME_AS for finish in self.finishes)


def choose_excerpt(clip: Clip, max_images: int, salt: object) -> Excerpt | None:
    """Picks an excerpt of a clip by the salt, preferring one that can be asked about across time."""
    frames = [frame for frame in clip.frames if survey_frames([frame], clip.split)[0]]
    length = min(EXCERPT_FRAMES, max_images, len(frames))
    excerpts = [
        Excerpt(clip, survey_frames(frames[start : start + length], clip.split))
        for start in range(len(frames) - length + 1 if frames else 0)
    ]
    return min(
        excerpts, key=lambda e: (not e.crosses_time, digest(salt, e.offers[0].scene.view.image.id)), default=None
    )


def group_excerpts(excerpts: Iterable[Excerpt], max_images: int, salt: object) -> Iterator[list[Excerpt]]:
    """Puts each excerpt in exactly one group, of one split. Those that offer the same go together."""

    def order(excerpt: Excerpt) -> tuple[str, tuple[bool, str], str]:
        # A look is scarcer than an attribute, so it decides where the excerpt goes.
        theme = min((finish.look is None, lasting_digest(salt, finish)) for finish in excerpt.finishes)
        return excerpt.clip.split, theme, digest(salt, excerpt.clip.id, excerpt.clip.frames[0].image.id)

    for _, run in groupby(sorted(excerpts, key=order), key=lambda excerpt: excerpt.clip.split):
        yield from _cut(list(run), max_images, salt)


def offers_of(group: Iterable[Excerpt]) -> list[Offer]:
    """Gives a group's offers without overlapping activities: "riding" is dropped if someone is "surfing"."""
    offers = [offer for excerpt in group for offer in excerpt.offers]
    shown = {fact.value for offer in offers for fact in offer.scene.facts}
    broad = {activity for activity, narrower in NARROWER.items() if narrower & shown}
    for offer in offers:
        offer.scene.facts[:] = [fact for fact in offer.scene.facts if fact.value not in broad]
        kept = {finish: [e for e in endings if e.answer not in broad] for finish, endings in offer.endings.items()}
        offer.endings = {finish: endings for finish, endings in kept.items() if endings}
    return offers


def _cut(run: list[Excerpt], max_images: int, salt: object) -> Iterator[list[Excerpt]]:
    """Cuts a run at its lowest hash, and so on, so that a new clip disturbs only its neighbours."""
    marks = [digest(salt, "cut", excerpt.clip.id) for excerpt in run]
    pending = [(0, len(run))]
    while pending:
        start, end = pending.pop()
        if sum(len(excerpt.offers) for excerpt in run[start:end]) <= max_images:
            yield run[start:end]
            continue
        margin = min(3, (end - start) // 2)
        cut = min(range(start + margin, end - margin + 1), key=marks.__getitem__)
        pending += [(cut, end), (start, cut)]
