"""This module has a model fill a weave with names and relations."""

import re
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Annotated, Any

from pydantic import BaseModel, Field

from hopweave.errors import ItemError
from hopweave.graphs import geometry, lexicon
from hopweave.graphs.weaving.weave import LayerNames, LinkPredicate, Weave
from hopweave.graphs.words import term, words
from hopweave.hashing import seeded
from hopweave.prompts.grammar.invent import plan
from hopweave.prompts.grammar.names import ENTITY_NOUNS
from hopweave.prompts.model.request_builder import RequestBuilder, form, with_second_try
from hopweave.prompts.model.visual import visual_terms
from hopweave.records import World
from hopweave.requests import Models, Request

_NAME = re.compile(r"\w[\w '\u2019&.,-]{1,58}[\w.]")
_PREDICATE = re.compile(r"[a-z][a-z'-]+( [a-z'-]+){0,5}")


async def invent(weave: Weave, builder: RequestBuilder, models: Models) -> World | ItemError:
    """The world that the model's names and relations make, or their fault."""
    types, examples = _outline(weave)

    async def attempt(_: Sequence[None], faults: Mapping[None, ItemError]) -> dict[None, World | ItemError]:
        reply = await models.ask(request(weave, builder, faults.get(None)), _schema(weave))
        answers = list(reply.model_dump().values())
        casts = [LayerNames(kind, list(map(_tidy, names))) for kind, names in zip(types, answers, strict=False)]
        predicates = [_tidy(text).lower().rstrip(".") for text in answers[len(types) :]]
        ties = [LinkPredicate(text, example.inverse) for text, example in zip(predicates, examples, strict=True)]
        return {None: _fault(weave.world, casts, ties) or weave.fill(casts, ties)}

    return (await with_second_try([None], attempt))[None]


def request(weave: Weave, builder: RequestBuilder, fault: ItemError | None = None) -> Request:
    """Builds the request, which tells the model what the pictured things are, and nothing of how they look."""
    types, examples = _outline(weave)
    rng = seeded(weave.world.id, "initials")
    groups = [
        {"size": len(layer), "type": ENTITY_NOUNS[kind], "initials": rng.sample("ABCDEFGHJKLMNOPRSTVW", len(layer))}
        for kind, layer in zip(types, weave.layers, strict=True)
    ]
    relations = []
    for link, example in zip(weave.links, examples, strict=True):
        things = list(dict.fromkeys(lexicon.phrase(thing.name) for thing in link.things))
        ends = [[ENTITY_NOUNS[types[link.layer]]], things or [ENTITY_NOUNS[types[link.layer - 1]]]]
        (subject,), objects = reversed(ends) if example.inverse else ends
        relations.append({"subject": subject, "objects": objects, "example": example.predicate})
    tokens = 20 + 8 * sum(map(len, weave.layers)) + 12 * (len(groups) + len(relations))
    return builder.writing("graph", "invent", tokens, groups=groups, relations=relations, fault=fault and fault.detail)


def _outline(weave: Weave) -> tuple[list[str], list[LinkPredicate]]:
    """Draws types and example relations from the grammar, since a model alone gives every world the same."""
    return plan(weave, seeded(weave.world.id, "outline"))


def _schema(weave: Weave) -> type[BaseModel]:
    fields: dict[str, Any] = {
        f"names_{number}": Annotated[list[str], Field(min_length=len(layer), max_length=len(layer))]
        for number, layer in enumerate(weave.layers, 1)
    }
    return form("Invention", fields | {f"verb_{number}": str for number in range(1, len(weave.links) + 1)})


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _fault(world: World, casts: list[LayerNames], ties: list[LinkPredicate]) -> ItemError | None:
    names, predicates = [name for cast in casts for name in cast.names], [tie.predicate for tie in ties]
    things = {node.name for node in world.nodes if node.type != lexicon.UNKNOWN_TYPE} - {"person"}
    seen = {*geometry.SPATIAL, *lexicon.RELATIONS, *(fact.predicate for fact in world.facts)}
    taken = [*visual_terms(world), *map(term, sorted(things)), " image "]
    for name in names:
        if not _NAME.fullmatch(name) or name[0].islower():
            return ItemError("bad name", f'"{name}" is not a proper name')
    for one, other in permutations(names, 2):
        if words(one) in words(other):
            return ItemError("bad name", f'"{one}" and "{other}" could be taken for each other')
    for predicate in predicates:
        if not _PREDICATE.fullmatch(predicate) or any(words(name) in words(predicate) for name in names):
            return ItemError("bad relation", f'"{predicate}" is not a short verb phrase without its subject and object')
        if predicates.count(predicate) > 1:
            return ItemError("bad relation", f'"{predicate}" is used twice, and every relation must differ')
        if predicate in seen or predicate.removeprefix("is ") in seen:
            return ItemError("bad relation", f'"{predicate}" is something that a picture could show')
    for reason, texts in (("bad name", names), ("bad relation", predicates)):
        for text in texts:
            if clash := next((word for word in taken if word in words(text)), None):
                return ItemError(reason, f'"{text}" must not contain "{clash.strip()}"')
    return None
