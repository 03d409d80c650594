"""The describe stage: each video's cues as graphs. No video is opened, so one with nothing to ask never is."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from hopweave.errors import ItemError
from hopweave.graphs.videos.captions import read_captions
from hopweave.prompts.videos import ReadCaptions
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.domains.videos.reading import captions_of, captions_request
from hopweave.tasks.domains.videos.source import ListedVideo
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import CaptionGraph, Cue

NO_FACTS = "no lasting fact"


class Described(Struct):
    """A video with a caption for each of its cues, usable or not."""

    entry: ListedVideo
    captions: list[CaptionGraph]

    @property
    def usable(self) -> list[CaptionGraph]:
        return [caption for caption in self.captions if caption.usable]


def describe(
    entries: Sequence[ListedVideo], settings: Settings, log: StageLog, models: Models | None = None
) -> list[Described]:
    """The videos that have a usable caption. Without `models`, the built-in extractor reads them."""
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
        if (video := Described(entry, captions)).usable:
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
    except ItemError as error:
        return error
