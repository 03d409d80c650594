"""This module has a model write a world's passages, and checks that they state its text facts and no more."""

from collections.abc import Mapping, Sequence
from random import Random

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.routes.sights import SHOWS
from hopweave.graphs.words import sentences, term, words
from hopweave.prompts.grammar.names import mention
from hopweave.prompts.grammar.passages import spread
from hopweave.prompts.grammar.premises import premise_of
from hopweave.prompts.model.reading import FactReader, triple
from hopweave.prompts.model.request_builder import RequestBuilder, form, with_second_try
from hopweave.prompts.model.visual import visual_terms
from hopweave.records import Fact, Passage, World
from hopweave.requests import Models, Request


class PassageDraft:
    """The passages of one world, while they are being written."""

    def __init__(self, world: World, style: str, rng: Random, builder: RequestBuilder) -> None:
        graph = Graph(world)
        self.reader = FactReader(graph, builder, "text")
        self.facts = {number: facts for number, facts in enumerate(spread(world, graph.nodes, rng)) if facts}
        subjects = (graph.nodes[str(fact.object)] for fact in world.facts if fact.predicate == SHOWS)
        self._secrets = [*visual_terms(world), *(term(subject.name) for subject in subjects)]
        premise = premise_of({fact.predicate for fact in world.facts}, rng)
        self._occasion = rng.choice(premise.occasions[world.split])
        self._world = world
        self._style = style
        self._builder = builder

    async def write(self, models: Models) -> World | ItemError:
        """The world with its passages and spans, or the first fault that a second try did not mend."""

        async def attempt(numbers: Sequence[int], faults: Mapping[int, ItemError]) -> dict[int, str | ItemError]:
            schema = form("Passages", {f"passage_{number}": str for number in numbers})
            reply = await models.ask(self.request(numbers, faults), schema)
            texts = {number: text.strip() for number, text in zip(numbers, reply.model_dump().values(), strict=True)}
            found = {number: self._evident_fault(number, text) for number, text in texts.items()}
            stated = await self.reader.read({n: text for n, text in texts.items() if not found[n]}, models)
            every = [fact for facts in self.facts.values() for fact in facts]
            return {n: found[n] or self.reader.compare(self.facts[n], stated[n], every) or texts[n] for n in numbers}

        texts = {}
        for number, result in (await with_second_try(list(self.facts), attempt)).items():
            if isinstance(result, ItemError):
                return ItemError(result.reason, f"passage {number}: {result.detail}")
            texts[number] = result
        return self._finish(texts)

    def request(self, numbers: Sequence[int], faults: Mapping[int, ItemError]) -> Request:
        passages = [
            {
                "number": number,
                "facts": [self.reader.say(triple(fact)) for fact in self.facts[number]],
                "fault": faults[number].detail if number in faults else None,
            }
            for number in numbers
        ]
        tokens = sum(30 + 20 * len(self.facts[number]) for number in numbers)
        return self._builder.writing(
            "text", "passages", tokens, style=self._style, occasion=self._occasion, passages=passages
        )

    def _evident_fault(self, number: int, text: str) -> ItemError | None:
        """Finds a fault in a passage that can be seen without asking a model to read it."""
        for fact in self.facts[number]:
            if self._span(fact, text) is None:
                return ItemError("missing fact", f'no sentence names both ends of "{self.reader.say(triple(fact))}"')
        ends, said = self.reader.cut_ends(text)
        own = {end for fact in self.facts[number] for end in triple(fact)[::2]}
        for end in (end for end in ends if end not in own):
            # Beside a description, another way of pointing would seem to say what it means.
            if (node := self.reader.graph.nodes.get(end)) is None or node.image:
                return ItemError("added fact", f"it must not mention {mention(node) if node else end}")
        if leak := next((word for word in self._secrets if word in said), None):
            return ItemError("leaked attribute", f'it must not say what is seen, as with "{leak.strip()}"')
        return None

    def _span(self, fact: Fact, text: str) -> tuple[int, int] | None:
        """Of the sentences that name both ends, the one that has most of the predicate."""
        stems = [word[:4] for word in fact.predicate.split()]
        spans = [
            span for span in sentences(text) if set(triple(fact)[::2]) <= set(self.reader.ends_in(text[slice(*span)]))
        ]
        return max(spans, key=lambda span: sum(f" {s}" in words(text[slice(*span)]) for s in stems), default=None)

    def _finish(self, texts: dict[int, str]) -> World:
        world = self._world
        passages = [
            Passage(id=f"{world.id}-{number}", text=text, after_image=number, origin="invented")
            for number, text in texts.items()
        ]
        placed = {
            fact.id: replace(fact, passage=index, span=self._span(fact, text))
            for index, (number, text) in enumerate(texts.items())
            for fact in self.facts[number]
        }
        facts = [placed.get(fact.id, fact) for fact in world.facts]
        return replace(world, passages=passages, facts=facts, style=self._style)
