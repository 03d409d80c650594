"""In the confirm stage a vision model checks each fact against its frame, before anything is woven on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from hopweave.errors import ItemError, NotSentError
from hopweave.graphs.videos.claims import FrameClaim, claims_of, keep_only
from hopweave.manifest import TableFile
from hopweave.prompts.templates import Prompts
from hopweave.prompts.videos import Choice
from hopweave.requests import Models, Request, RequestImage
from hopweave.settings import Settings
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import Clip, Frame

MAX_TOKENS = 512
"""The answer takes a few tokens. The rest is for a model that thinks first."""


def confirm(clips: Sequence[Clip], settings: Settings, log: StageLog, models: Models) -> list[Clip]:
    """Returns the clips with only the facts that the model picks from their rivals."""
    checks = [(frame, claim) for clip in clips for frame in clip.frames for claim in claims_of(frame.caption)]
    verdicts = models.map(partial(_holds, models, settings), checks)
    held = {(frame.image.id, claim) for (frame, claim), verdict in zip(checks, verdicts, strict=True) if verdict}
    kept = []
    for clip in clips:
        frames = []
        for frame in clip.frames:
            claims = list(claims_of(frame.caption))
            confirmed = [claim for claim in claims if (frame.image.id, claim) in held]
            log.keep(fact=len(confirmed))
            for claim in (claim for claim in claims if claim not in confirmed):
                log.reject("fact", f"{clip.id} at {frame.image.time:g} s", ItemError("unconfirmed", claim.statement))
            if confirmed:
                frames.append(Frame(frame.image, keep_only(frame.caption, confirmed)))
        if frames:
            log.keep(video=1)
            kept.append(replace(clip, frames=frames))
        else:
            log.reject("video", clip.id, ItemError("unconfirmed", "its frames bear out none of its facts"))
    return kept


def confirm_request(frame: Frame, claim: FrameClaim, settings: Settings) -> Request:
    """Returns the request that checks one fact."""
    return Request(
        model=str(settings.videos.vision_model),
        api_base=settings.videos.api_base,
        stage="confirm",
        parts=(RequestImage.of(frame.image), Prompts(settings.prompts).render("video_confirm", options=claim.options)),
        max_tokens=MAX_TOKENS,
    )


async def _holds(models: Models, settings: Settings, check: tuple[Frame, FrameClaim]) -> bool:
    frame, claim = check
    try:
        choice = await models.ask(confirm_request(frame, claim, settings), Choice)
    except ItemError as error:
        return isinstance(error, NotSentError)
    return choice.statement == claim.options.index(claim.statement) + 1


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
