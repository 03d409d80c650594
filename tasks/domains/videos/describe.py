"""The describe stage reads each video's cues as graphs, so that a video with nothing to ask is never opened."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from msgspec import Struct

from hopweave.errors import ItemError, NotSentError
from hopweave.graphs.videos.captions import read_captions
from hopweave.manifest import TableFile
from hopweave.prompts.templates import Prompts
from hopweave.prompts.videos import ReadCaptions
from hopweave.requests import Models
from hopweave.settings import BUILTIN, Settings
from hopweave.tasks.domains.videos.reading import captions_of, captions_request
from hopweave.tasks.domains.videos.source import ListedVideo
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import CaptionGraph, Cue

NO_FACTS = "no lasting fact"


class DescribedVideo(Struct):
    """This is a video with a caption for each of its cues, usable or not."""

    entry: ListedVideo
    captions: list[CaptionGraph]

    @property
    def usable(self) -> list[CaptionGraph]:
        return [caption for caption in self.captions if caption.usable]


def describe(
    entries: Sequence[ListedVideo], settings: Settings, log: StageLog, models: Models | None = None
) -> list[DescribedVideo]:
    """Returns the videos that have a usable caption. Without `models`, the built-in extractor reads them."""
    readings: Sequence[list[CaptionGraph] | ItemError]
    if models:
        readings = models.map(partial(_ask, models, settings), entries)
    else:
        readings = [read_captions(entry.cues) for entry in entries]
    kept = []
    for entry, captions in zip(entries, readings, strict=True):
        if isinstance(captions, ItemError):
            log.reject("video", entry.id, captions)
            for cue in entry.cues:
                reject_cue(log, entry.id, cue, captions)
            continue
        for caption in captions:
            if not caption.usable:
                reject_cue(log, entry.id, caption.cue, ItemError(caption.doubt or NO_FACTS))
        if (video := DescribedVideo(entry, captions)).usable:
            log.keep(video=1, cue=len(video.usable))
            kept.append(video)
        else:
            log.reject("video", entry.id, ItemError(NO_FACTS, "no cue tells what one frame is sure to show"))
    return kept


def reject_cue(log: StageLog, video: str, cue: Cue, error: ItemError) -> None:
    detail = f"{error.detail}: {cue.text}".removeprefix(": ")
    log.reject("cue", f"{video} at {cue.start:g} s", ItemError(error.reason, detail))


async def _ask(models: Models, settings: Settings, entry: ListedVideo) -> list[CaptionGraph] | ItemError:
    if not entry.cues:
        return []
    try:
        return captions_of(await models.ask(captions_request(entry.cues, settings), ReadCaptions), entry.cues)
    except NotSentError:
        return read_captions(entry.cues)
    except ItemError as error:
        return error


@dataclass(frozen=True)
class DescribeVideos(Job):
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
        space.write(
            "videos", describe(space.read(self.entries, ListedVideo), self.settings, space, models), DescribedVideo
        )
