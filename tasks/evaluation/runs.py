"""This module lists the runs of an evaluation. A run is one model in one setting and form."""

import re
from typing import Any

from msgspec import Struct

from hopweave.exports.selection import FORMS
from hopweave.hashing import digest
from hopweave.prompts.asking import INSTRUCTIONS, Form
from hopweave.tasks.evaluation.settings import EvaluationSettings


class EvaluationRun(Struct, frozen=True, kw_only=True):
    """Everything that decides a run's replies and how they are read, but for the questions."""

    model: str
    api_base: str | None
    setting: str
    form: Form
    instruction: str
    max_tokens: int
    temperature: float
    answer_pattern: str | None = None
    options: dict[str, Any] = {}

    @property
    def name(self) -> str:
        return f"{self.model}, {self.setting}, {self.form}"

    @property
    def file(self) -> str:
        """Where its predictions go. The hash keeps apart names that differ only in case or in punctuation."""
        model = re.sub(r"[^a-z0-9.]+", "-", self.model.lower()).strip("-.")[-80:]
        return f"predictions/{model}-{digest(self.model)[:6]}.{self.setting}.{self.form}.jsonl"


def runs_of(settings: EvaluationSettings) -> list[EvaluationRun]:
    return [
        EvaluationRun(
            model=model,
            api_base=settings.api_base,
            setting=setting,
            form=form,
            instruction=settings.instruction or INSTRUCTIONS[form],
            answer_pattern=settings.answer_pattern,
            max_tokens=settings.max_tokens,
            temperature=settings.temperature,
            options=settings.models.options_of(model).given,
        )
        for model in dict.fromkeys(settings.model)
        for setting in settings.all_settings
        for form in FORMS[settings.form]
    ]
