"""The graph stage joins excerpts of clips into worlds, weaves each, and has the writer invent the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

from hopweave.errors import ItemError
from hopweave.graphs.videos.grouping import Excerpt, choose_excerpt, group_excerpts, offers_of
from hopweave.graphs.weaving.weave import Weave, weave
from hopweave.hashing import digest, seeded
from hopweave.records import World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.domains.jobs import GraphJob
from hopweave.tasks.job import Workspace
from hopweave.tasks.questions.stages import WriterJob
from hopweave.tasks.questions.writing import writer_for, writer_key
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import Clip

DOMAIN = "video"


def build_worlds(
    clips: Iterable[Clip], settings: Settings, round: int, log: StageLog, models: Models | None = None
) -> list[World]:
    """Returns worlds without passages. Each clip is in one of them or is rejected; each round groups them anew."""
    woven = list(weave_clips(clips, settings, round, log))
    results = writer_for(settings, models).invent([(shape, rng) for _, shape, rng in woven])
    worlds = []
    for (group, _, _), result in zip(woven, results, strict=True):
        if isinstance(result, World):
            log.keep(video=len(group))
            worlds.append(result)
        else:
            _reject(group, result, log)
    return sorted(worlds, key=lambda world: world.id)


def weave_clips(
    clips: Iterable[Clip], settings: Settings, round: int, log: StageLog
) -> Iterator[tuple[list[Excerpt], Weave, Random]]:
    """Yields the shapes of the worlds, which are the same for every writer, with their excerpts and generators."""
    sizes, salt = settings.worlds, (settings.seed, round)
    excerpts = []
    for clip in clips:
        if excerpt := choose_excerpt(clip, sizes.max_images, salt):
            excerpts.append(excerpt)
        else:
            log.reject("video", clip.id, ItemError("nothing to ask", "its facts are of no one who is beyond doubt"))
    for group in group_excerpts(excerpts, sizes.max_images, salt):
        offers = offers_of(group)
        world_id = digest(*salt, [offer.scene.view.image.id for offer in offers])[:16]
        rng = seeded(world_id, "graph")
        try:
            if len(offers) < sizes.min_images:
                raise ItemError("too few frames", f"a world needs {sizes.min_images} frames of one split")
            yield group, weave(offers, world_id, DOMAIN, settings.questions.max_hops, rng), rng
        except ItemError as error:
            _reject(group, error, log)


def _reject(group: list[Excerpt], error: ItemError, log: StageLog) -> None:
    for excerpt in group:
        log.reject("video", excerpt.clip.id, error)


@dataclass(frozen=True)
class WeaveClips(GraphJob, WriterJob):
    version = 6

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "worlds", "questions.hops")
        return self.items.digest, self.round, chosen, writer_key(self.settings, "invent")

    def work(self, space: Workspace) -> None:
        space.keep(video=0)
        models = self.models(space)
        worlds = build_worlds(space.read(self.items, Clip), self.settings, self.round, space, models)
        space.write("worlds", worlds, World)
