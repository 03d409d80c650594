"""This module defines the whole settings file, and the checks that span its tables."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from hopweave.domains import Capabilities, capabilities_of
from hopweave.sections import BUILTIN, Integer, Location, Section
from hopweave.settings.domains import EncyclopediaSettings, PaperSettings, VideoSettings, WorldSettings
from hopweave.settings.models import JudgeSettings, ModelSettings, WriterSettings
from hopweave.settings.questions import QuestionSettings, ReviewSettings
from hopweave.settings.running import ClusterSettings, GateSettings, ScheduleSettings
from hopweave.settings.sources import SourceSettings, SplitSettings

_MODEL_KEYS = ("model", "vision_model")


class Settings(Section):
    """The settings hold everything that a build needs to know."""

    out: Location = "dataset"
    seed: Integer = Field(default=0, ge=-(2**63), lt=2**63)
    workers: Integer | None = Field(default=None, ge=1)
    shard_size: Integer = Field(default=1000, ge=8)
    prompts: str | None = None
    sources: tuple[SourceSettings, ...] = Field(min_length=1)
    worlds: WorldSettings = WorldSettings()
    papers: PaperSettings = PaperSettings()
    videos: VideoSettings = VideoSettings()
    encyclopedia: EncyclopediaSettings = EncyclopediaSettings()
    questions: QuestionSettings = QuestionSettings()
    splits: SplitSettings = SplitSettings()
    writer: WriterSettings = WriterSettings()
    models: ModelSettings = ModelSettings()
    judges: JudgeSettings = JudgeSettings()
    review: ReviewSettings = ReviewSettings()
    gate: GateSettings = GateSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    cluster: ClusterSettings = ClusterSettings()

    @property
    def domains(self) -> tuple[str, ...]:
        """These are the domains that have a source."""
        return tuple(dict.fromkeys(source.domain for source in self.sources))

    @property
    def model_names(self) -> list[str]:
        """These are the models that a build may ask."""
        names = [source.model for source in self.sources] + [judge.model for judge in self.judges.models]
        names += [self.writer.model, self.writer.reader] if self.writer.is_model else []
        names += [name for key in _MODEL_KEYS for name in self.domain_values(key)]
        return [name for name in dict.fromkeys(names) if name and name != BUILTIN]

    def domain_values(self, key: str, domains: Sequence[str] = ()) -> list[str]:
        """Returns what the domains' own tables set for a key. By default those are the domains that have a source."""
        tables = self._domain_tables(domains or self.domains).values()
        return [value for table in tables if (value := getattr(table, key, None))]

    def without_domain_models(self) -> Self:
        """Returns these settings as they would be if no domain's own table named a model."""
        tables = self._domain_tables(self.domains).items()
        return self.model_copy(
            update={name: type(table)(**table.model_dump(exclude=set(_MODEL_KEYS))) for name, table in tables}
        )

    def is_open(self, domain: str) -> bool:
        """Says whether a domain's questions are asked of a corpus, rather than of worlds."""
        return _is_open(capabilities_of(domain), self.questions)

    def annotators(self, domain: str) -> dict[str, SourceSettings]:
        """Returns a domain's sources that have no annotations, by the model that makes them."""
        return {source.model: source for source in self.sources if source.model and source.domain == domain}

    def _domain_tables(self, domains: Sequence[str]) -> dict[str, Section]:
        return {name: getattr(self, name) for domain in domains if (name := capabilities_of(domain).table)}

    @field_validator("questions")
    @classmethod
    def _some_source_has_modes(cls, wanted: QuestionSettings, info: ValidationInfo) -> QuestionSettings:
        domains = _domains_in(info)
        wants_modes = wanted.open_domain or list(wanted.mode_weights) != ["t2v"]
        if wants_modes and domains and not any(domain.has_modes for domain in domains):
            raise ValueError("open_domain and modes are for photos and articles, not videos or papers; remove them")
        if wanted.unanswerable and domains and all(_is_open(domain, wanted) for domain in domains):
            raise ValueError(
                "unanswerable needs questions that come with their context, since nobody can show that a whole corpus "
                "is silent on something; remove it"
            )
        return wanted

    @field_validator("writer")
    @classmethod
    def _has_something_to_write(cls, writer: WriterSettings, info: ValidationInfo) -> WriterSettings:
        wanted = info.data.get("questions", QuestionSettings())
        with_worlds = [domain for domain in _domains_in(info) if domain.world]
        if writer.is_model and with_worlds and all(_is_open(domain, wanted) for domain in with_worlds):
            raise ValueError("only the grammar writes a corpus of photos; remove model, or questions.open_domain")
        return writer

    @field_validator("sources")
    @classmethod
    def _one_way_per_annotator(cls, sources: tuple[SourceSettings, ...]) -> tuple[SourceSettings, ...]:
        """Once the sources are mixed, a photo knows only the name of its model."""
        ways = {
            (source.model, source.api_base, source.check_colours, source.boxes) for source in sources if source.model
        }
        if len(ways) > len({model for model, *_ in ways}):
            raise ValueError(
                "those that name the same model must have the same api_base and check_colours, and the same boxes"
            )
        return sources


def _is_open(domain: Capabilities, wanted: QuestionSettings) -> bool:
    return bool(domain.corpus) and (wanted.open_domain or not domain.world)


def _domains_in(info: ValidationInfo) -> list[Capabilities]:
    return [capabilities_of(source.domain) for source in info.data.get("sources", ())]
