"""The dedupe stage keeps each video of the domain once, so that it lives in one split."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hopweave.errors import ItemError
from hopweave.identity import lasting_digest
from hopweave.services.spool import into_shards
from hopweave.sources.videos.signature import MAX_DRIFT, same_video
from hopweave.splits import strictness
from hopweave.tasks.domains.jobs import DedupeJob
from hopweave.tasks.job import Workspace
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import Clip


def distinct(clips: Iterable[Clip], log: StageLog) -> Iterator[Clip]:
    """Of two copies, the one that is pinned to the stricter split stays, or else the one with more facts."""
    by_length: defaultdict[int, list[Clip]] = defaultdict(list)
    for clip in sorted(clips, key=_rank):
        band = int(clip.signature.duration / MAX_DRIFT)
        near = (other for step in (-1, 0, 1) for other in by_length[band + step])
        if twin := next((other for other in near if same_video(clip.signature, other.signature)), None):
            log.reject("video", clip.id, ItemError("duplicate video", f"the same footage as {twin.id}"))
        else:
            by_length[band].append(clip)
            log.keep(video=1)
            yield clip


def _rank(clip: Clip) -> tuple[int, int, str]:
    pin = clip.split if clip.pinned else None
    return strictness(pin), -sum(frame.caption.fact_count for frame in clip.frames), lasting_digest(clip)


@dataclass(frozen=True)
class DedupeClips(DedupeJob):
    version = 1

    def depends_on(self) -> object:
        return sorted(file.digest for file in self.items), self.settings.shard_size

    def work(self, space: Workspace) -> None:
        space.keep(video=0)
        kept = distinct((clip for file in self.items for clip in space.read(file, Clip)), space)
        for shard, clips in into_shards(((clip.id, clip) for clip in kept), Clip, self.settings.shard_size):
            space.write(shard, clips, Clip)
