"""The video stages as jobs: which tables each reads and writes, and which settings it depends on."""

from dataclasses import dataclass

from hopweave.manifest import TableFile
from hopweave.prompts.templates import Prompts
from hopweave.records import World
from hopweave.services.encoder import load_image_encoder
from hopweave.services.spool import into_shards
from hopweave.settings import BUILTIN, SourceSettings
from hopweave.tasks.domains.videos.confirm import confirm
from hopweave.tasks.domains.videos.dedupe import distinct
from hopweave.tasks.domains.videos.describe import Described, describe
from hopweave.tasks.domains.videos.graph import build_worlds
from hopweave.tasks.domains.videos.ingest import Ingester
from hopweave.tasks.domains.videos.source import ListedVideo
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.questions.stages import WriterJob
from hopweave.tasks.questions.writing import writer_key
from hopweave.videos import Clip


@dataclass(frozen=True)
class Describe(Job):
    """Writes the table `videos`."""

    stage = "describe"
    version = 3

    entries: TableFile

    @property
    def uses_models(self) -> bool:
        return self.settings.videos.model != BUILTIN

    def depends_on(self) -> object:
        prompt = self.uses_models and Prompts(self.settings.prompts).source("video_captions")
        return self.entries.digest, self.settings.videos.model, prompt

    def work(self, space: Workspace) -> None:
        space.keep(video=0)
        models = self.models(space)
        space.write("videos", describe(space.read(self.entries, ListedVideo), self.settings, space, models), Described)


@dataclass(frozen=True)
class TakeFrames(Job):
    """Writes the table `clips`."""

    stage = "ingest"
    version = 3

    source: SourceSettings
    videos: TableFile

    def depends_on(self) -> object:
        chosen = self.settings.values_of("splits", "videos.encoder")
        return self.videos.digest, self.source.values_of("split", "licence"), chosen

    def work(self, space: Workspace) -> None:
        space.keep(video=0)
        name = self.settings.videos.encoder
        ingester = Ingester(
            self.source, self.settings.splits, space.write_media, load_image_encoder(name) if name else None
        )
        space.write("clips", ingester.clips(space.read(self.videos, Described), space), Clip)


@dataclass(frozen=True)
class DedupeClips(Job):
    """Writes one table of clips per shard."""

    stage = "dedupe"
    version = 1

    clips: tuple[TableFile, ...]

    def depends_on(self) -> object:
        return sorted(file.digest for file in self.clips), self.settings.shard_size

    def work(self, space: Workspace) -> None:
        space.keep(video=0)
        kept = distinct((clip for file in self.clips for clip in space.read(file, Clip)), space)
        for shard, clips in into_shards(((clip.id, clip) for clip in kept), Clip, self.settings.shard_size):
            space.write(shard, clips, Clip)


@dataclass(frozen=True)
class ConfirmFacts(Job):
    """Writes the table `clips`."""

    stage = "confirm"
    version = 3

    clips: TableFile

    @property
    def uses_models(self) -> bool:
        return True

    def depends_on(self) -> object:
        prompt = Prompts(self.settings.prompts).source("video_confirm")
        return self.clips.digest, self.settings.videos.vision_model, prompt

    def work(self, space: Workspace) -> None:
        space.keep(video=0)
        space.write("clips", confirm(space.read(self.clips, Clip), self.settings, space, space.models), Clip)


@dataclass(frozen=True)
class WeaveClips(WriterJob):
    """Writes the table `worlds`."""

    stage = "graph"
    version = 5

    clips: TableFile
    round: int

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "worlds", "questions.hops")
        return self.clips.digest, self.round, chosen, writer_key(self.settings, "invent")

    def work(self, space: Workspace) -> None:
        space.keep(video=0)
        models = self.models(space)
        worlds = build_worlds(space.read(self.clips, Clip), self.settings, self.round, space, models)
        space.write("worlds", worlds, World)
