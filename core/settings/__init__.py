"""The settings of a build, as `hopweave.toml` holds them."""

from hopweave.domains import DomainName
from hopweave.sections import BUILTIN
from hopweave.settings.build import Settings
from hopweave.settings.domains import EncyclopediaSettings, PaperSettings, VideoSettings, WorldSettings
from hopweave.settings.models import (
    STYLES,
    JudgeModel,
    JudgeSettings,
    ModelOptions,
    ModelSettings,
    Price,
    WriterSettings,
)
from hopweave.settings.questions import CORPUS_HOPS, MAX_HOPS, MODES, QuestionSettings, ReviewSettings
from hopweave.settings.running import ClusterSettings, GateSettings, ScheduleSettings
from hopweave.settings.sources import IMAGES, Column, Companion, SourceSettings, SplitSettings

__all__ = [
    "BUILTIN",
    "CORPUS_HOPS",
    "IMAGES",
    "MAX_HOPS",
    "MODES",
    "STYLES",
    "ClusterSettings",
    "Column",
    "Companion",
    "DomainName",
    "EncyclopediaSettings",
    "GateSettings",
    "JudgeModel",
    "JudgeSettings",
    "ModelOptions",
    "ModelSettings",
    "PaperSettings",
    "Price",
    "QuestionSettings",
    "ReviewSettings",
    "ScheduleSettings",
    "Settings",
    "SourceSettings",
    "SplitSettings",
    "VideoSettings",
    "WorldSettings",
    "WriterSettings",
]
