"""The video stages as jobs: which tables each reads and writes, and which settings it depends on."""

from abc import abstractmethod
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
from hopweave.tasks.domains.videos.ledger import Ledger
from hopweave.tasks.domains.videos.source import Entry, VideoSource
from hopweave.tasks.job import Job, ReadJob, Workspace
from hopweave.tasks.questions.stages import WriterJob
from hopweave.tasks.questions.writing import writer_key
from hopweave.videos import Clip

_VIDEO_COST = 20
"""A video takes about as long to ingest as this many photos, so its shards are smaller by as much."""


class _VideoJob(Job):
    def work(self, space: Workspace) -> None:
        ledger = Ledger(self.stage)
        self.fill(space, ledger)
        space.account(ledger.rejects, **ledger.kept)

    @abstractmethod
    def fill(self, space: Workspace, ledger: Ledger) -> None:
        """Writes the job's tables."""


@dataclass(frozen=True)
class ReadTracks(_VideoJob, ReadJob[VideoSource]):
    """Writes one table of entries per shard. An entry holds its video's size and stamp, so later keys do too."""

    version = 3

    def list_source(self) -> VideoSource:
        return VideoSource(self.source)

    def depends_on(self) -> object:
        found = self.found
        return found.tracks, found.videos, self.source.format, sorted(self.source.exclude), self.settings.shard_size

    def fill(self, space: Workspace, ledger: Ledger) -> None:
        named = ((entry.id, entry) for entry in self.found.entries(ledger))
        for shard, entries in into_shards(named, Entry, max(1, self.settings.shard_size // _VIDEO_COST)):
            space.write(shard, entries, Entry)


@dataclass(frozen=True)
class Describe(_VideoJob):
    """Writes the table `videos`."""

    stage = "describe"
    version = 2

    entries: TableFile

    @property
    def uses_models(self) -> bool:
        return self.settings.videos.model != BUILTIN

    def depends_on(self) -> object:
        prompt = self.uses_models and Prompts(self.settings.prompts).source("video_captions")
        return self.entries.digest, self.settings.videos.model, prompt

    def fill(self, space: Workspace, ledger: Ledger) -> None:
        models = self.models(space)
        space.write("videos", describe(space.read(self.entries, Entry), self.settings, ledger, models), Described)


@dataclass(frozen=True)
class TakeFrames(_VideoJob):
    """Writes the table `clips`."""

    stage = "ingest"
    version = 3

    source: SourceSettings
    videos: TableFile

    def depends_on(self) -> object:
        chosen = self.settings.values_of("splits", "videos.encoder")
        return self.videos.digest, self.source.values_of("split", "licence"), chosen

    def fill(self, space: Workspace, ledger: Ledger) -> None:
        name = self.settings.videos.encoder
        ingester = Ingester(
            self.source, self.settings.splits, space.write_media, load_image_encoder(name) if name else None
        )
        space.write("clips", ingester.clips(space.read(self.videos, Described), ledger), Clip)


@dataclass(frozen=True)
class DedupeClips(_VideoJob):
    """Writes one table of clips per shard."""

    stage = "dedupe"
    version = 1

    clips: tuple[TableFile, ...]

    def depends_on(self) -> object:
        return sorted(file.digest for file in self.clips), self.settings.shard_size

    def fill(self, space: Workspace, ledger: Ledger) -> None:
        kept = distinct((clip for file in self.clips for clip in space.read(file, Clip)), ledger)
        for shard, clips in into_shards(((clip.id, clip) for clip in kept), Clip, self.settings.shard_size):
            space.write(shard, clips, Clip)


@dataclass(frozen=True)
class ConfirmFacts(_VideoJob):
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

    def fill(self, space: Workspace, ledger: Ledger) -> None:
        space.write("clips", confirm(space.read(self.clips, Clip), self.settings, ledger, space.models), Clip)


@dataclass(frozen=True)
class WeaveClips(_VideoJob, WriterJob):
    """Writes the table `worlds`."""

    stage = "graph"
    version = 4

    clips: TableFile
    round: int

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "worlds", "questions.hops")
        return self.clips.digest, self.round, chosen, writer_key(self.settings, "invent")

    def fill(self, space: Workspace, ledger: Ledger) -> None:
        models = self.models(space)
        worlds = build_worlds(space.read(self.clips, Clip), self.settings, self.round, ledger, models)
        space.write("worlds", worlds, World)
