"""This module words a caption's facts as statements to check against a frame, each among false rivals."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.videos.vocabulary import ANYONE, ANYONES_ACTIVITIES, NARROWER, THINGS, VALUES, confusable
from hopweave.hashing import digest
from hopweave.items import ThingRelation
from hopweave.videos import CaptionEntity, CaptionGraph, Trait

MAX_RIVALS = 3


@dataclass(frozen=True, slots=True)
class FrameClaim:
    """A fact in words. A judge that is only asked yes or no tends to agree, so it must pick this from its rivals."""

    statement: str
    rivals: tuple[str, ...]

    @property
    def options(self) -> list[str]:
        """Lists the statement and its rivals, in an order that does not reveal which is true."""
        return sorted((self.statement, *self.rivals), key=digest)


def claims_of(caption: CaptionGraph) -> Iterator[FrameClaim]:
    """One claim for each trait and each relation."""
    for sight in caption.sights:
        yield from (_trait_claim(sight, trait) for trait in sight.traits)
    yield from (_relation_claim(caption, relation) for relation in caption.relations)


def keep_only(caption: CaptionGraph, confirmed: Collection[FrameClaim]) -> CaptionGraph:
    """Drops a caption's unconfirmed facts. Its entities all stay, as each is still a rival."""
    sights = [
        replace(sight, traits=[trait for trait in sight.traits if _trait_claim(sight, trait) in confirmed])
        for sight in caption.sights
    ]
    relations = [relation for relation in caption.relations if _relation_claim(caption, relation) in confirmed]
    return replace(caption, sights=sights, relations=relations)


def _trait_claim(sight: CaptionEntity, trait: Trait) -> FrameClaim:
    # Any frame of a dog would fit "walking" better than "juggling".
    values = ANYONES_ACTIVITIES if (sight.type, trait.kind) == ("animal", "activity") else VALUES[trait.kind]
    others = [value for value in values if not _compatible(value, trait.value)]
    return _claim(f"the {_called(sight)} is", trait.value, others)


def _compatible(a: str, b: str) -> bool:
    return lexicon.alike(a, b) or a in NARROWER.get(b, ()) or b in NARROWER.get(a, ())


def _relation_claim(caption: CaptionGraph, relation: ThingRelation) -> FrameClaim:
    sights = {sight.key: sight for sight in caption.sights}
    thing = sights[relation.object]
    others = [name for name, kind in THINGS.items() if kind == thing.type and not confusable(name, thing.name)]
    return _claim(f"the {_called(sights[relation.subject])} is {relation.predicate} the", thing.name, others)


def _claim(opening: str, truth: str, others: list[str]) -> FrameClaim:
    rivals = sorted(others, key=lambda other: digest(truth, other))[:MAX_RIVALS]
    return FrameClaim(f"{opening} {truth}", tuple(f"{opening} {rival}" for rival in rivals))


def _called(sight: CaptionEntity) -> str:
    return "person" if sight.name == ANYONE else lexicon.phrase(sight.name)
