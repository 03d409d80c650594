"""The writer, the judges, and the limits on all requests."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, JsonValue, field_validator, model_validator

from hopweave.sections import BUILTIN, WORD, Endpoint, Integer, ModelName, Section, Weight

Style = Literal["story", "diary", "documentary", "script", "catalogue", "letter", "report", "news"]
STYLES: tuple[Style, ...] = get_args(Style)
_OWN_FIELDS = ("model", "messages", "stream", "n", "max_tokens", "max_completion_tokens", "response_format")


class WriterSettings(Section):
    """`[writer]`: who invents and words the text."""

    model: ModelName = BUILTIN
    api_base: Endpoint | None = None
    reader: ModelName | None = None
    fallback: bool = False
    temperature: Weight = 0.7
    styles: tuple[Annotated[Style, WORD], ...] = Field(default=("catalogue", "news", "report"), min_length=1)

    @property
    def is_model(self) -> bool:
        return self.model != BUILTIN


class JudgeModel(Section):
    """One entry of `judges.models`. What it leaves out comes from `[judges]`."""

    model: ModelName
    api_base: Endpoint | None = None
    vision: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, entry: object) -> object:
        return {"model": entry} if isinstance(entry, str) else entry


class JudgeSettings(Section):
    """`[judges]`: the models that try to answer from one modality, and what it takes for them to reject."""

    models: tuple[JudgeModel, ...] = ()
    api_base: Endpoint | None = None
    vision: bool = False
    tries: Integer = Field(default=5, ge=1, le=20)
    votes: Integer | None = Field(default=None, ge=1)
    reject_flagged: bool = False
    max_tokens: Integer = Field(default=1024, ge=16)

    @model_validator(mode="after")
    def _can_vote(self) -> Self:
        names = {judge.model for judge in self.models}
        if BUILTIN in names:
            raise ValueError("there is no built-in judge; name litellm models, or leave models out")
        # Replies are cached by the model's name, so the second would only echo the first.
        if len(names) < len(self.models):
            raise ValueError("models must not name a model twice; raise tries instead")
        if self.models and self.quorum > len(self.models):
            raise ValueError(f"votes must not be greater than the number of models, which is {len(self.models)}")
        return self

    @property
    def quorum(self) -> int:
        """How many judges must agree."""
        return self.votes or len(self.models) // 2 + 1

    @property
    def panel(self) -> list[JudgeModel]:
        """The judges, with this table's defaults filled in."""
        defaults = {"api_base": self.api_base, "vision": self.vision}
        return [JudgeModel.model_validate(defaults | judge.model_dump(exclude_none=True)) for judge in self.models]


class Price(Section):
    """Dollars per million tokens."""

    input: Weight
    output: Weight


class ModelOptions(Section):
    """What goes with every request to a model. It can change a reply, so it is part of the cache keys."""

    reasoning_effort: Annotated[str | None, WORD] = Field(default=None, min_length=1)
    thinking_tokens: Integer | None = Field(default=None, ge=0)
    chat_template_kwargs: dict[str, JsonValue] | None = None
    extra_body: dict[str, JsonValue] | None = None

    @field_validator("extra_body")
    @classmethod
    def _adds_only(cls, body: dict[str, JsonValue] | None) -> dict[str, JsonValue] | None:
        for key in body or ():
            if key in _OWN_FIELDS:
                raise ValueError(f"must not hold {key}, which Hopweave sets itself")
            if re.search(r"(api.?key|authorization|password|secret)$", key, re.IGNORECASE):
                raise ValueError("must not hold credentials; keys come from the environment")
        return body

    @property
    def given(self) -> dict[str, Any]:
        return self.model_dump(include=set(ModelOptions.model_fields), exclude_none=True)


class ModelSettings(ModelOptions):
    """`[models]`: the limits on all of a run's requests together, and the options of every model or of one."""

    concurrency: Integer = Field(default=16, ge=1)
    requests_per_minute: Integer | None = Field(default=None, ge=1)
    tokens_per_minute: Integer | None = Field(default=None, ge=1)
    timeout: Weight = Field(default=600.0, gt=0)
    cap_dollars: Weight | None = None
    cap_tokens: Integer | None = Field(default=None, ge=0)
    prices: dict[str, Price] = Field(default_factory=dict)
    options: dict[str, ModelOptions] = Field(default_factory=dict)

    @property
    def all_options(self) -> object:
        """As JSON values, for a job's key."""
        return self.given, {model: options.given for model, options in self.options.items()}

    def options_of(self, model: str) -> ModelOptions:
        """A model's own options go over those for every model, key by key."""
        own = self.options[model].given if model in self.options else {}
        return ModelOptions.model_construct(**self.given | own)
