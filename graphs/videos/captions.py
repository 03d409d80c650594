"""This module is the built-in extractor, which reads a video's cues as graphs. It prefers precision to recall."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise

from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.videos.cast import Cast
from hopweave.graphs.videos.clauses import CaptionClause, read_clause
from hopweave.graphs.videos.events import SEVERAL_EVENTS, doubt_about, seen_part, without_preamble
from hopweave.graphs.videos.instructions import read_instruction
from hopweave.graphs.videos.phrases import PREPOSITIONS, NounPhrase, Token, chunk, words_of
from hopweave.graphs.videos.vocabulary import BEINGS, CROWD
from hopweave.graphs.words import plural
from hopweave.items import ThingRelation
from hopweave.videos import CaptionEntity, CaptionGraph, Cue, Trait


def read_captions(cues: Iterable[Cue]) -> list[CaptionGraph]:
    """Reads each cue as a graph. The cues must come in order, since a pronoun refers to an earlier one."""
    cast = Cast()
    return [read_instruction(cue) or _read(cue, f"c{number}", cast) for number, cue in enumerate(cues)]


def captions_at(captions: Sequence[CaptionGraph], times: Sequence[float]) -> Iterator[list[CaptionGraph]]:
    """For each of some rising times, the captions whose cues span it, in their own order. It takes one sweep."""
    waiting = sorted(range(len(captions)), key=lambda number: captions[number].cue.start, reverse=True)
    running: list[tuple[float, int]] = []
    for time in times:
        while waiting and captions[waiting[-1]].cue.start < time:
            number = waiting.pop()
            heappush(running, (captions[number].cue.end, number))
        while running and running[0][0] <= time:
            heappop(running)
        yield [captions[number] for number in sorted(number for _, number in running)]


def with_company(caption: CaptionGraph, captions: Iterable[CaptionGraph], time: float) -> CaptionGraph:
    """Adds to a caption everyone whom other captions place in the video at that time, but only as rivals.

    For many frames of one video, pass each only the captions that `captions_at` finds for it.
    """
    sights = {sight.key: sight for sight in caption.sights}
    for other in captions:
        if other.cue.start < time < other.cue.end:
            for sight in other.sights:
                if sight.type in BEINGS:
                    sights.setdefault(sight.key, replace(sight, traits=[]))
    return replace(caption, sights=list(sights.values()))


def _read(cue: Cue, prefix: str, cast: Cast) -> CaptionGraph:
    text = without_preamble(cue.text)
    tokens = chunk(words_of(text))
    seen = seen_part(tokens)
    # Whoever is only spoken of may be in the frame all the same, so rivals come from the whole cue.
    sights, others = _sights(tokens, prefix, cast)
    doubt = doubt_about(text, tokens)
    relations: list[ThingRelation] = []
    for at, token in enumerate(seen):
        if not isinstance(token, NounPhrase) or (token.plural and not _is_group(token)):
            continue
        sight = sights[token]
        if token.colour:
            sight.traits.append(Trait("color", token.colour))
        if token.alive and _is_subject(seen, at):
            clause = read_clause(token, seen[at + 1 :])
            doubt = doubt or (SEVERAL_EVENTS if clause.eventful else None)
            if token.plural:
                # A group shares what it is at, but hardly one pose, one shirt or one guitar.
                clause = CaptionClause([trait for trait in clause.traits if trait.kind == "activity"])
            sight.traits += [trait for trait in dict.fromkeys(clause.traits) if trait not in sight.traits]
            for predicate, thing in clause.relations:
                relation = ThingRelation(subject=sight.key, predicate=predicate, object=sights[thing].key)
                relations += [relation] * (relation not in relations)
    distinct = list({sight.key: sight for sight in (*sights.values(), *others)}.values())
    return CaptionGraph(cue=cue, sights=_in_view(distinct, relations), relations=relations, doubt=doubt)


def _sights(
    tokens: list[Token], prefix: str, cast: Cast
) -> tuple[dict[NounPhrase, CaptionEntity], list[CaptionEntity]]:
    """Gives the entity that each phrase means, and the unnamed others that the wording implies."""
    by_key: dict[str, CaptionEntity] = {}
    sights: dict[NounPhrase, CaptionEntity] = {}
    others: list[CaptionEntity] = []
    for number, (phrase, following) in enumerate(pairwise([*tokens, ""])):
        if not isinstance(phrase, NounPhrase):
            continue
        sight = CaptionEntity(key=f"{prefix}-{number}", name=phrase.name, type=phrase.type)
        if phrase.alive:
            # A sentence that goes on to "the brown cat" or "the girl on the right" has turned to another one.
            qualified = bool(phrase.colour) or following in ("in", "on", "with")
            again = any(earlier.name == phrase.name for earlier in sights)
            member = cast.identify(phrase, contrasted=qualified and again)
            if member.among_others:
                name = CROWD if member.type == "person" else plural(member.name)
                others.append(CaptionEntity(key=f"{sight.key}-others", name=name, type=member.type))
            sight = by_key.setdefault(member.key, CaptionEntity(key=member.key, name=member.name, type=member.type))
        sights[phrase] = sight
    return sights, others


def _is_group(phrase: NounPhrase) -> bool:
    """Tells whether a phrase means a group of people. "They" does not, as captions say it of anything."""
    return phrase.name == CROWD and phrase.lead not in (("they",), ("others",))


def _is_subject(tokens: list[Token], at: int) -> bool:
    """Tells whether a phrase can be a subject, unlike the woman in "a man next to a woman is sitting"."""
    return not at or tokens[at - 1] not in PREPOSITIONS


def _in_view(sights: list[CaptionEntity], relations: list[ThingRelation]) -> list[CaptionEntity]:
    """Keeps people, animals, clothes, and the things of a type that some fact is about. "The camera" is dropped."""
    related = {relation.object for relation in relations}
    told = [sight for sight in sights if sight.traits or sight.key in related]
    return [
        sight
        for sight in sights
        if sight.type in (*BEINGS, *lexicon.WORN_TYPES) or any(sight.type == other.type for other in told)
    ]
