"""This module finds which facts a text states: by its words where they leave no doubt, and else by a model."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.words import sentences, term, words
from hopweave.prompts.grammar.descriptions import described
from hopweave.prompts.grammar.names import mention
from hopweave.prompts.grammar.vocabulary import relation_of
from hopweave.prompts.model.request_builder import RequestBuilder, form, one_of
from hopweave.records import PHOTO, Fact, Node
from hopweave.requests import Models, Request

OTHER = "other"
_PRONOUN = re.compile(r" (he|she|they|him|her|them|his|their|its?|this|that|these|those|who|which|latter|former) ")

Key = TypeVar("Key")
Triple = tuple[str, str, str]
"""A statement: the id of its subject, its predicate, and the id of its object or else the words that describe it.

A reader of the text alone cannot know that two ways of pointing mean one thing, so each is an end of its own.
"""


def triple(fact: Fact) -> Triple:
    return fact.subject, fact.predicate, described(fact.description) if fact.description else str(fact.object)


class FactReader:
    """Finds which facts of one world a text states."""

    def __init__(self, graph: Graph, builder: RequestBuilder, stage: str) -> None:
        self.graph = graph
        self._builder = builder
        self._stage = stage
        told = [fact for fact in graph.world.facts if fact.seen_in == "text"]
        ends = {end for fact in told for end in triple(fact)[::2]}
        # One description may begin another, as "the photograph showing a bench" does "... a bench and a dog".
        self._descriptions = sorted(ends - graph.nodes.keys(), key=lambda phrase: (-len(phrase), phrase))
        self.labels = {node.id: mention(node) for node in graph.world.nodes if node.id in ends}
        self.labels |= {phrase: phrase for phrase in self._descriptions}
        self.predicates = sorted({fact.predicate for fact in told})

    def say(self, statement: Triple) -> str:
        """A statement in its plainest words."""
        subject, predicate, target = statement
        return f"{self.labels[subject]} {relation_of(predicate).of_subject[0].format(self.labels[target])}"

    def ends_in(self, text: str) -> list[str]:
        """The descriptions that a text has word for word, and the ids of the nodes that it refers to otherwise."""
        return self.cut_ends(text)[0]

    def cut_ends(self, text: str) -> tuple[list[str], str]:
        """The ends that a text refers to, and its other words."""
        said, ends = words(text), []
        for phrase in self._descriptions:
            if term(phrase) in said:
                ends.append(phrase)
                said = said.replace(term(phrase), " ")
        named = [node for node in self.graph.world.nodes if node.type != PHOTO and _points_at(said, node)]
        for node in named:
            said = re.sub(_reference(node), " ", said) if node.image else said.replace(term(node.name), " ")
        # An image's number means the photo as a whole only where it places no thing.
        photos = [node for node in self.graph.world.nodes if node.type == PHOTO and term(mention(node)) in said]
        return ends + [node.id for node in named + photos], said

    def plain(self, text: str) -> set[Triple] | None:
        """Reads a text without a model, or gives None unless each sentence is a bare statement or about nobody."""
        stated = set()
        for start, end in sentences(text):
            sentence = text[start:end]
            ids = [end for end in self.ends_in(sentence) if end in self.labels]
            options = [(a, p, b) for a in ids for b in ids if a != b for p in self.predicates] if len(ids) == 2 else []
            if found := next((option for option in options if _bare(self.say(option)) == _bare(sentence)), None):
                stated.add(found)
            elif ids or _PRONOUN.search(words(sentence)):
                return None
        return stated

    async def read(self, texts: Mapping[Key, str], models: Models) -> dict[Key, set[Triple]]:
        """What each text states, in one request at most."""
        stated = {key: self.plain(text) for key, text in texts.items()}
        unclear = [key for key, found in stated.items() if found is None]
        if unclear:
            label = one_of(list(self.labels.values()))
            statement = form(
                "Statement", {"subject": label, "relation": one_of([*self.predicates, OTHER]), "object": label}
            )
            schema = form("Statements", {f"text_{n}": list[statement] for n in range(1, len(unclear) + 1)})  # type: ignore[valid-type]
            reply = await models.ask(self.request([texts[key] for key in unclear]), schema)
            ids = {label: node_id for node_id, label in self.labels.items()}
            for key, rows in zip(unclear, reply.model_dump().values(), strict=True):
                stated[key] = {(ids[row["subject"]], row["relation"], ids[row["object"]]) for row in rows}
        return {key: found or set() for key, found in stated.items()}

    def request(self, texts: Sequence[str]) -> Request:
        tokens = 20 + sum(len(text) for text in texts) // 2
        values = {"texts": texts, "names": list(self.labels.values()), "relations": self.predicates}
        return self._builder.reading(self._stage, "read_statements", tokens, **values)

    def compare(self, wanted: Sequence[Fact], stated: set[Triple], allowed: Sequence[Fact] = ()) -> ItemError | None:
        """The first way in which what is stated differs from what is wanted. It may also repeat what is allowed."""
        for subject, predicate, target in map(triple, wanted):
            fact = self.say((subject, predicate, target))
            if (target, predicate, subject) in stated:
                return ItemError("reversed fact", f'it has "{fact}" the wrong way round')
            if (subject, predicate, target) not in stated:
                return ItemError("missing fact", f'it does not state that "{fact}"')
        if extra := sorted(stated - {triple(fact) for fact in (*wanted, *allowed)}):
            subject, _, target = extra[0]
            return ItemError("added fact", f"it adds a fact about {self.labels[subject]} and {self.labels[target]}")
        return None


def _points_at(said: str, node: Node) -> bool:
    return term(node.name) in said and (node.image is None or re.search(_reference(node), said) is not None)


def _reference(thing: Node) -> str:
    """The pattern of "<name> in image N"."""
    name = re.escape(term(lexicon.phrase(thing.name).rpartition(" of ")[2]))
    return rf"{name}(?:(?:shown|seen|pictured) )?(?:in|of|from) image {thing.image} "


def _bare(text: str) -> list[str]:
    return [word for word in words(text).split() if word != "the"]
