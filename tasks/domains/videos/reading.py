"""This module has a model read a video's captions, and keeps only what the vocabulary and the captions bear out."""

from collections.abc import Sequence

from hopweave.graphs import lexicon
from hopweave.graphs.videos import vocabulary
from hopweave.graphs.videos.events import SEVERAL_EVENTS
from hopweave.graphs.words import term, words
from hopweave.items import ThingRelation
from hopweave.prompts.templates import Prompts
from hopweave.prompts.videos import ReadCaption, ReadCaptions, ReadSight
from hopweave.requests import Request
from hopweave.settings import Settings
from hopweave.videos import CaptionEntity, CaptionGraph, Cue, Trait

_TOKENS_PER_CUE = 300
_TRAITS = {value: Trait(kind, value) for kind, values in vocabulary.VALUES.items() for value in values}


def captions_request(cues: Sequence[Cue], settings: Settings) -> Request:
    """Returns one request for a whole video, since a pronoun refers to an earlier caption."""
    prompt = Prompts(settings.prompts).render(
        "video_captions",
        cues=cues,
        people=[name for name in dict.fromkeys(vocabulary.PEOPLE.values()) if name != vocabulary.CROWD],
        values=vocabulary.VALUES,
        predicates=vocabulary.RELATIONS,
    )
    return Request(
        model=settings.videos.model,
        api_base=settings.videos.api_base,
        stage="describe",
        parts=(prompt,),
        max_tokens=_TOKENS_PER_CUE * (len(cues) + 1),
    )


def captions_of(reply: ReadCaptions, cues: Sequence[Cue]) -> list[CaptionGraph]:
    """Returns one caption for each cue. One that the model passed over has no facts."""
    read = {caption.number: caption for caption in reply.captions}
    return [
        _caption(read[number], cue) if number in read else CaptionGraph(cue=cue, sights=[])
        for number, cue in enumerate(cues, 1)
    ]


def _caption(read: ReadCaption, cue: Cue) -> CaptionGraph:
    sights = {seen.id: _sight(seen, words(cue.text)) for seen in read.seen}
    triples = dict.fromkeys((link.subject, link.predicate.strip().lower(), link.object) for link in read.relations)
    relations = [
        ThingRelation(subject=sights[subject].key, predicate=predicate, object=sights[thing].key)
        for subject, predicate, thing in triples
        if predicate in vocabulary.RELATIONS and subject != thing and {subject, thing} <= sights.keys()
    ]
    doubt = SEVERAL_EVENTS if read.several_events else None
    return CaptionGraph(cue=cue, sights=list(sights.values()), relations=relations, doubt=doubt)


def _sight(seen: ReadSight, said: str) -> CaptionEntity:
    name = " ".join(seen.name.lower().split())
    if name in vocabulary.PEOPLE:
        name, type_name = vocabulary.PEOPLE[name], "person"
    else:
        type_name = vocabulary.THINGS.get(name) or lexicon.basic_sense(name).type
        if type_name == "person":
            name = vocabulary.ANYONE
        elif type_name != "animal" and term(name) not in said:
            # The model made it up. It stays as a rival, of which nothing is asked.
            return CaptionEntity(key=f"m{seen.id}", name=name, type=lexicon.UNKNOWN_TYPE)
        elif type_name == lexicon.UNKNOWN_TYPE:
            type_name = "object"
    colours = {vocabulary.COLOURS.get(word) for word in said.split()}
    traits = dict.fromkeys(_TRAITS.get(word.strip().lower()) for word in seen.attributes)
    stated = [trait for trait in traits if trait and (trait.kind != "color" or trait.value in colours)]
    return CaptionEntity(key=f"m{seen.id}", name=name, type=type_name, traits=stated)
