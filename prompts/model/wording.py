"""This module has a model word a world's questions and the steps of their chains of thought."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.programs.chain import Chain
from hopweave.graphs.words import term, words
from hopweave.prompts.model import questions
from hopweave.prompts.model.reading import FactReader
from hopweave.prompts.model.request_builder import RequestBuilder, form, with_second_try
from hopweave.prompts.model.visual import visual_terms
from hopweave.prompts.writers import Drafts, Wording, credit
from hopweave.records import Step
from hopweave.requests import Models, Request

Key = int | str
"""A question, by its index, or a step, by its draft. Chains that share a step share its wording."""

_NEGATIONS = (" not ", " no ", " never ", " t ")
_FILLER = frozenset(("the", "a", "an", "is", "are", "has", "have", "from", "in", "on", "at", "to", "of", "made"))


class Batch:
    """Chains of one world that are worded in one request. The model rewrites the grammar's drafts."""

    def __init__(self, drafts: Drafts, builder: RequestBuilder) -> None:
        graph = drafts[0][0].graph
        self.reader = FactReader(graph, builder, "sample")
        self._chains = [Chain.of(trace) for trace, _ in drafts]
        self._drafts = [wording for _, wording in drafts]
        self._builder = builder
        self._facts = {fact.id: fact for fact in graph.world.facts}
        self._steps = {step.text: step for draft in self._drafts for step in draft.steps}
        self.keys: list[Key] = [*range(len(drafts)), *self._steps]

    async def word(self, models: Models) -> list[Wording | ItemError]:
        """Each chain's wording, or the fault in its question or in one of its steps."""

        async def attempt(keys: Sequence[Key], faults: Mapping[Key, ItemError]) -> dict[Key, str | ItemError]:
            reply = await models.ask(self.request(keys, faults), form("Wording", dict.fromkeys(_fields(keys), str)))
            texts = {key: " ".join(text.split()) for key, text in zip(keys, reply.model_dump().values(), strict=True)}
            found = await self._check(texts, models)
            return {key: found.get(key) or text for key, text in texts.items()}

        results = await with_second_try(self.keys, attempt)
        writer = credit(self.reader.graph.world.writer, self._builder.settings.model)
        wordings: list[Wording | ItemError] = []
        for index, draft in enumerate(self._drafts):
            parts = [results[index], *(results[step.text] for step in draft.steps)]
            steps = [replace(step, text=str(text)) for step, text in zip(draft.steps, parts[1:], strict=True)]
            fault = next((part for part in parts if isinstance(part, ItemError)), None)
            wordings.append(fault or Wording(str(parts[0]), steps, writer))
        return wordings

    def request(self, keys: Sequence[Key], faults: Mapping[Key, ItemError]) -> Request:
        items = [
            {"key": field, "draft": self._draft(key), "fault": faults[key].detail if key in faults else None}
            for key, field in zip(keys, _fields(keys), strict=True)
        ]
        tokens = 20 + sum(8 + len(self._draft(key)) // 4 for key in keys)
        return self._builder.writing("sample", "questions", tokens, items=items)

    def _draft(self, key: Key) -> str:
        return self._drafts[key].question if isinstance(key, int) else key

    async def _check(self, texts: Mapping[Key, str], models: Models) -> dict[Key, ItemError | None]:
        """String checks first. What passes them and differs from its draft is read back."""
        faults: dict[Key, ItemError | None] = {}
        asked: dict[int, tuple[Chain, str]] = {}
        told: dict[str, str] = {}
        for key, text in texts.items():
            if text == self._draft(key):
                continue
            if isinstance(key, int):
                faults[key] = questions.evident_fault(self.reader, self._chains[key], self._draft(key), text)
                if not faults[key]:
                    asked[key] = self._chains[key], text
            else:
                faults[key] = self._step_fault(self._steps[key], text)
                if not faults[key] and self._facts[str(self._steps[key].fact_id)].seen_in == "text":
                    told[key] = text
        faults.update((await questions.read_back(self.reader, asked, self._builder, models)).items())
        for key, stated in (await self.reader.read(told, models)).items():
            faults[key] = self.reader.compare([self._facts[str(self._steps[key].fact_id)]], stated)
        return faults

    def _step_fault(self, step: Step, text: str) -> ItemError | None:
        fact, said, drafted = self._facts[str(step.fact_id)], words(text), words(step.text)
        source = "text" if fact.seen_in == "text" else " ".join(drafted.split()[1:3])  # "From image 2, ..."
        if term(source) not in said:
            return ItemError("wrong step", f'it must say that the fact is from "{source}"')
        extras = (*_NEGATIONS, *visual_terms(self.reader.graph.world))
        if extra := next((word for word in extras if word in said and word not in drafted), None):
            return ItemError("wrong step", f'it must not say "{extra.strip()}"')
        if fact.seen_in == "image":
            # What is seen is short enough to check word by word: the same things and value, in the same order.
            remaining = iter(said.split())
            wanted = [word for word in drafted.split()[3:] if word not in _FILLER]
            if not all(word in remaining for word in wanted):
                return ItemError("wrong step", f"it must keep these words, in this order: {', '.join(wanted)}")
        return None


def _fields(keys: Sequence[Key]) -> list[str]:
    return [f"{'question' if isinstance(key, int) else 'step'}_{number}" for number, key in enumerate(keys, 1)]
