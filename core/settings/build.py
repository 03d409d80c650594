"""The whole file, and the checks that span its tables."""

from pydantic import Field, ValidationInfo, field_validator

from hopweave.sections import BUILTIN, Integer, Location, Section
from hopweave.settings.domains import EncyclopediaSettings, PaperSettings, VideoSettings, WorldSettings
from hopweave.settings.models import JudgeSettings, ModelSettings, WriterSettings
from hopweave.settings.questions import QuestionSettings, ReviewSettings
from hopweave.settings.running import ClusterSettings, GateSettings, ScheduleSettings
from hopweave.settings.sources import SourceSettings, SplitSettings


class Settings(Section):
    """Everything that a build needs to know."""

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
        """The domains that have a source."""
        return tuple(dict.fromkeys(source.domain for source in self.sources))

    @property
    def model_names(self) -> list[str]:
        """The models that a build may ask."""
        names = [source.model for source in self.sources] + [judge.model for judge in self.judges.models]
        names += [self.writer.model, self.writer.reader] if self.writer.is_model else []
        names += [self.papers.vision_model] if "paper" in self.domains else []
        names += [self.videos.model, self.videos.vision_model] if "video" in self.domains else []
        names += [self.encyclopedia.model, self.encyclopedia.vision_model] if "encyclopedia" in self.domains else []
        return [name for name in dict.fromkeys(names) if name and name != BUILTIN]

    def is_open(self, domain: str) -> bool:
        """Whether a domain's questions are asked of a corpus. Videos and papers always come with their context."""
        return domain == "encyclopedia" or (domain == "natural" and self.questions.open_domain)

    def annotators(self, domain: str) -> dict[str, SourceSettings]:
        """A domain's sources that have no annotations, by the model that makes them."""
        return {source.model: source for source in self.sources if source.model and source.domain == domain}

    @field_validator("questions")
    @classmethod
    def _some_source_has_modes(cls, wanted: QuestionSettings, info: ValidationInfo) -> QuestionSettings:
        """Videos and papers always come with their context, and are asked about in `t2v`."""
        domains = {source.domain for source in info.data.get("sources", ())}
        if domains and domains <= {"video", "paper"} and (wanted.open_domain or list(wanted.mode_weights) != ["t2v"]):
            raise ValueError("open_domain and modes are for photos and articles, not videos or papers; remove them")
        return wanted

    @field_validator("writer")
    @classmethod
    def _has_something_to_write(cls, writer: WriterSettings, info: ValidationInfo) -> WriterSettings:
        domains = {source.domain for source in info.data.get("sources", ())}
        is_open = "questions" in info.data and info.data["questions"].open_domain
        if writer.is_model and is_open and "natural" in domains and not domains & {"video", "paper"}:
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
