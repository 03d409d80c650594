"""In this stage several models write steps, what they agree on becomes a chain, and a validator checks it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.identity import WorldQuestion
from hopweave.prompts.delphi import PROMPTS, Draft, Validation
from hopweave.prompts.judging import show_world
from hopweave.prompts.templates import Prompts
from hopweave.records import Question, Step
from hopweave.requests import Models, Request
from hopweave.services.sentences import load_encoder
from hopweave.tasks.delphi.clustering import merge_chains
from hopweave.tasks.delphi.settings import DelphiSettings, Panelist
from hopweave.tasks.judging.sift import Asked, Rulings, Sift

_Drafts = dict[str, list[str] | ItemError]
"""By model: its steps, or why it gave none."""


@dataclass(frozen=True)
class WriteChains(Sift):
    stage = "delphi"
    version = 1

    settings: DelphiSettings

    def depends_on(self) -> object:
        prompts = Prompts(self.settings.prompts)
        return self.worlds.digest, self.questions.digest, self.settings.method, [*map(prompts.source, PROMPTS)]

    def rule(self, shard: Sequence[Asked], models: Models) -> Rulings:
        samples = [(world, question) for world, questions in shard for question in questions]
        drafts: dict[str, _Drafts] = {question.id: {} for _, question in samples}
        tasks = [(writer, sample) for sample in samples for writer in self.settings.model]
        for (writer, (_, question)), draft in zip(tasks, models.map(partial(self._draft, models), tasks), strict=True):
            drafts[question.id][writer.model] = draft

        rulings: Rulings = {}
        chained = []
        for world, question in samples:
            try:
                chained.append((world, self._merge(question, drafts[question.id])))
            except ItemError as error:
                rulings[question.id] = error
        validated = models.map(partial(self._validate, models), chained)
        return rulings | {question.id: ruling for (_, question), ruling in zip(chained, validated, strict=True)}

    async def _draft(self, models: Models, task: tuple[Panelist, WorldQuestion]) -> list[str] | ItemError:
        try:
            draft = await models.ask(self._request(*task, "delphi_steps"), Draft)
        except ItemError as error:
            return error
        return draft.steps or ItemError("found no support for the answer")

    def _merge(self, question: Question, drafts: _Drafts) -> Question:
        settings = self.settings
        chains = {model: steps for model, steps in drafts.items() if isinstance(steps, list)}
        if 2 * len(chains) <= len(drafts):
            faults = (f"{model}: {fault.reason}" for model, fault in drafts.items() if isinstance(fault, ItemError))
            raise ItemError("too few drafts", "; ".join(faults))
        texts = [text for steps in chains.values() for text in steps]
        writers = [writer for writer, steps in enumerate(chains.values()) for _ in steps]
        vectors = load_encoder(settings.encoder).embed(texts)
        if not (medoids := merge_chains(vectors @ vectors.T, writers, settings.threshold, settings.backers)):
            raise ItemError("writers disagree", f"none of {len(texts)} steps was written by {settings.backers} of them")
        steps = [
            Step(text=texts[medoid], fact_id=None, depends_on=[place - 1] if place else [])
            for place, medoid in enumerate(medoids)
        ]
        return replace(question, steps=steps, writer=", ".join(chains))

    async def _validate(self, models: Models, sample: WorldQuestion) -> Question | ItemError:
        steps = [step.text for step in sample[1].steps]
        request = self._request(self.settings.validator, sample, "delphi_validate", steps=steps)
        try:
            validation = await models.ask(request, Validation)
        except ItemError as error:
            return ItemError("not validated", str(error))
        if validation.leads_to_answer and not validation.false_steps:
            return sample[1]
        chain = " ".join(f"({number}) {step}" for number, step in enumerate(steps, 1))
        detail = f"{validation.reasoning} The chain was {chain}"
        if validation.false_steps:
            return ItemError("false step", f"Step {', '.join(map(str, validation.false_steps))}. {detail}")
        return ItemError("steps do not lead to the answer", detail)

    def _request(self, panelist: Panelist, sample: WorldQuestion, prompt: str, **values: object) -> Request:
        (world, question), prompts = sample, Prompts(self.settings.prompts)
        asked = prompts.render(prompt, question=question.question, answer=question.answer, **values)
        return Request(
            model=panelist.model,
            api_base=panelist.api_base or self.settings.api_base,
            stage=self.stage,
            parts=(*show_world(world, "both", prompts, vision=True), asked),
            max_tokens=self.settings.max_tokens,
        )
