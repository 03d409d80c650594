"""The ingest stage opens each video, stores a frame for each usable caption, and gives the clip a split."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.graphs.videos.captions import captions_at, with_company
from hopweave.graphs.videos.claims import claims_of, keep_only
from hopweave.hashing import digest, digest_bytes
from hopweave.records import Image
from hopweave.services.encoder import Encoder, load_image_encoder
from hopweave.settings import SourceSettings, SplitSettings
from hopweave.sources.videos.footage import Footage, open_footage
from hopweave.sources.videos.frames import choose_still
from hopweave.sources.videos.signature import HEAD_BYTES, signature_of
from hopweave.sources.videos.stills import Still
from hopweave.splits import split_of
from hopweave.tasks.domains.jobs import IngestJob
from hopweave.tasks.domains.videos.describe import DescribedVideo, reject_cue
from hopweave.tasks.domains.videos.pairing import bare_id
from hopweave.tasks.job import Workspace
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import CaptionGraph, Clip, Cue, Frame, Signature

_REMEMBERED = 100
"""A still is compared with this many of those taken before it, so that time and memory stay in step with the cues."""


class _Shot(NamedTuple):
    """A shot is a chosen still as a JPEG, which is stored only once the whole video has been read."""

    content: bytes
    size: tuple[int, int]
    time: float
    caption: CaptionGraph


_Taken = list[_Shot]
_Lost = list[tuple[Cue, ItemError]]


@dataclass(frozen=True)
class Ingester:
    source: SourceSettings
    splits: SplitSettings
    save: Save
    encoder: Encoder | None = None

    def clips(self, videos: Iterable[DescribedVideo], log: StageLog) -> list[Clip]:
        """Returns a clip for each video that gives a frame."""
        clips = []
        for video in videos:
            id = video.entry.id
            try:
                signature, taken, lost = self._open(video)
            except ItemError as error:
                log.reject("video", id, ItemError(error.reason, f"{video.entry.name}: {error.detail}"))
                for caption in video.usable:
                    reject_cue(log, id, caption.cue, ItemError(error.reason))
                continue
            for cue, fault in lost:
                reject_cue(log, id, cue, fault)
            if not taken:
                log.reject("video", id, ItemError("no frames", f"its first usable cue failed with: {lost[0][1]}"))
                continue
            log.keep(video=1, cue=len(taken))
            taken.sort(key=lambda shot: shot.time)
            company = captions_at(video.captions, [shot.time for shot in taken])
            frames = [self._frame(video, shot, others) for shot, others in zip(taken, company, strict=True)]
            split = self.source.split or split_of(bare_id(id), self.splits)
            clips.append(Clip(id=id, split=split, pinned=bool(self.source.split), signature=signature, frames=frames))
        return clips

    def _open(self, video: DescribedVideo) -> tuple[Signature, _Taken, _Lost]:
        # A failure to read may pass, so it fails the job instead of being cached as a reject.
        with video.entry.file.open() as stream:
            head = digest(video.entry.file.size, digest_bytes(stream.read(HEAD_BYTES)))
            stream.seek(0)
            with open_footage(stream) as footage:
                return signature_of(footage, head), *self._take(footage, video)

    def _take(self, footage: Footage, video: DescribedVideo) -> tuple[_Taken, _Lost]:
        taken: _Taken = []
        lost: _Lost = []
        recent: deque[Still] = deque(maxlen=_REMEMBERED)
        for caption in sorted(video.usable, key=lambda caption: caption.cue):
            fit = partial(_fit, self.encoder, caption.cue.text) if self.encoder else None
            try:
                still = choose_still(footage, caption.cue, recent, fit)
                kept = _confirmed(self.encoder, still, caption) if self.encoder else caption
                taken.append(_Shot(still.jpeg(), still.picture.size, still.time, kept))
                recent.append(still)
            except ItemError as error:
                lost.append((caption.cue, error))
        return taken, lost

    def _frame(self, video: DescribedVideo, shot: _Shot, company: list[CaptionGraph]) -> Frame:
        image = Image(
            id=digest_bytes(shot.content),
            path=self.save(shot.content, ".jpg"),
            source=video.entry.name,
            time=shot.time,
            licence=self.source.licence,
            width=shot.size[0],
            height=shot.size[1],
        )
        return Frame(image, with_company(shot.caption, company, shot.time))


def _fit(encoder: Encoder, text: str, stills: Sequence[Still]) -> list[float]:
    return [score for (score,) in encoder.score([still.picture for still in stills], [text])]


def _confirmed(encoder: Encoder, still: Still, caption: CaptionGraph) -> CaptionGraph:
    """Returns the caption with those of its facts that fit the frame better than all of their rivals."""
    claims = list(claims_of(caption))
    texts = list(dict.fromkeys(option for claim in claims for option in claim.options))
    scores = dict(zip(texts, encoder.score([still.picture], texts)[0], strict=True))
    held = [claim for claim in claims if all(scores[claim.statement] > scores[rival] for rival in claim.rivals)]
    if not held:
        raise ItemError("unconfirmed", "the encoder bears out none of its facts")
    return keep_only(caption, held)


@dataclass(frozen=True)
class IngestVideos(IngestJob):
    version = 3

    def depends_on(self) -> object:
        chosen = self.settings.values_of("splits", "videos.encoder")
        return self.listed.digest, self.source.values_of("split", "licence"), chosen

    def work(self, space: Workspace) -> None:
        space.keep(video=0)
        name = self.settings.videos.encoder
        ingester = Ingester(
            self.source, self.settings.splits, space.write_media, load_image_encoder(name) if name else None
        )
        space.write("clips", ingester.clips(space.read(self.listed, DescribedVideo), space), Clip)
