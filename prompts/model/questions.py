"""This module checks that a model's question asks exactly what its program does."""

import re
from collections.abc import Mapping, Sequence

from hopweave.errors import ItemError
from hopweave.graphs import geometry, lexicon
from hopweave.graphs.programs.chain import Chain, choices
from hopweave.graphs.videos.vocabulary import SAME_AS
from hopweave.graphs.words import term, words
from hopweave.prompts.model.reading import OTHER, FactReader
from hopweave.prompts.model.request_builder import RequestBuilder, form, one_of
from hopweave.prompts.model.visual import visual_terms
from hopweave.requests import Models, Request

_AMONG = re.compile(r" (text|passages?|mention\w*) ")
_ATTRIBUTES = sorted({kind for kind, _ in lexicon.ATTRIBUTES.values()})
_LOOKED_FOR = frozenset(lexicon.TYPE_NOUNS) - {"person"}
_READS = {
    "color": "colour",
    "position": "place from left to right",
    "level": "place from top to bottom",
    "name": "what or which it is",
}


def evident_fault(reader: FactReader, chain: Chain, draft: str, question: str) -> ItemError | None:
    """What can be found without a reader. The draft is the grammar's wording, which says just what the program does."""
    asked, drafted, start = words(question), words(draft), chain.nodes[0]
    if question.count("?") != 1 or not question.endswith("?"):
        return ItemError("not one question", "it must end with its only question mark")
    if start.id not in reader.ends_in(question):
        return ItemError("dropped hop", f"it must start from {reader.labels[start.id]}")
    telling = [term(node.name) for node in reader.graph.world.nodes if node.image is None or node in chain.nodes]
    telling += [f" image {number} " for number in range(1, len(reader.graph.pictures) + 1)]
    for name in telling:
        if asked.count(name) > drafted.count(name) and (name != term(start.name) or start.image):
            return ItemError("names an intermediate", f'it must not say "{name.strip()}"')
    # A look or a type that the program lacks would rule out decoys that the proof counts on.
    types = [term(lexicon.TYPE_NOUNS.get(node.type, node.type)) for node in chain.nodes if node.image]
    places = [term(lexicon.place_phrase(place)) for place in geometry.PLACES.get(chain.attribute, ())]
    hints = [word for word in (*visual_terms(reader.graph.world), *types) if word not in places]
    if hint := next((word for word in hints if word in asked and word not in drafted), None):
        return ItemError("leaked attribute", f'it must not say "{hint.strip()}"')
    kept = [*choices(reader.graph, chain.attribute)]
    kept += [lexicon.TYPE_NOUNS[hop.type].split()[-1] for hop in chain.hops if hop.type in _LOOKED_FOR and hop.type]
    if lost := next((word for word in kept if term(word) not in asked), None):
        return ItemError("changed hop", f'it must keep the word "{lost}"')
    if any(hop.mentioned for hop in chain.hops) and not _AMONG.search(asked):
        return ItemError("changed hop", "it must say that the choice is among what the text mentions")
    return None


async def read_back(
    reader: FactReader, questions: Mapping[int, tuple[Chain, str]], builder: RequestBuilder, models: Models
) -> dict[int, ItemError | None]:
    """Has each question read back into a program, in one request, and compares that with its chain."""
    if not questions:
        return {}
    hop = form("Hop", {"relation": one_of([*_relations(reader), OTHER]), "finds": one_of(["subject", "object"])})
    program = form("Program", {"hops": list[hop], "asks": one_of([*_reads(), OTHER])})  # type: ignore[valid-type]
    schema = form("Programs", {f"question_{n}": program for n in range(1, len(questions) + 1)})
    reply = await models.ask(request(reader, [text for _, text in questions.values()], builder), schema)
    faults: dict[int, ItemError | None] = {}
    for (key, (chain, _)), read in zip(questions.items(), reply.model_dump().values(), strict=True):
        hops = [(hop["relation"], hop["finds"] == "subject") for hop in read["hops"]]
        wanted = [(hop.predicate, hop.inverse) for hop in chain.hops]
        faults[key] = None
        if len(hops) < len(wanted):
            faults[key] = ItemError(
                "dropped hop", f"it takes {len(hops)} steps, where the original takes {len(wanted)}"
            )
        elif hops != wanted:
            faults[key] = ItemError("changed hop", "a step of it has another relation or direction than the original")
        elif read["asks"] != _READS.get(chain.attribute, chain.attribute):
            faults[key] = ItemError("changed hop", f"it asks for the {read['asks']}, unlike the original")
    return faults


def request(reader: FactReader, questions: Sequence[str], builder: RequestBuilder) -> Request:
    values = {"questions": questions, "relations": _relations(reader), "asks": _reads()}
    return builder.reading("sample", "read_questions", 20 + 70 * len(questions), **values)


def _relations(reader: FactReader) -> list[str]:
    followed = {*geometry.SPATIAL, SAME_AS}.union(*(picture.view.relations for picture in reader.graph.pictures))
    looks = {fact.predicate for fact in reader.graph.world.facts} & followed
    return [*reader.predicates, *sorted(looks)]


def _reads() -> list[str]:
    return [_READS.get(attribute, attribute) for attribute in (*_ATTRIBUTES, *geometry.PLACES, "name")]
