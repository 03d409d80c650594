"""The graph stage groups photos into worlds, weaves each, and has the writer invent its entities and relations."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TypeVar

from hopweave.errors import ItemError
from hopweave.graphs.kinds.base import all_kinds
from hopweave.graphs.routes import grouping as route_grouping
from hopweave.graphs.routes import offers as route_offers
from hopweave.graphs.routes import weave as route_weave
from hopweave.graphs.weaving.grouping import group_offers
from hopweave.graphs.weaving.offers import Offer, survey
from hopweave.graphs.weaving.scene import build_scene
from hopweave.graphs.weaving.weave import Weave, weave
from hopweave.hashing import digest, seeded
from hopweave.items import Photo
from hopweave.records import Image, World
from hopweave.requests import Models
from hopweave.settings import Settings, WorldSettings
from hopweave.tasks.domains.jobs import GraphJob
from hopweave.tasks.job import Workspace
from hopweave.tasks.questions.stages import WriterJob
from hopweave.tasks.questions.writing import writer_for, writer_key
from hopweave.tasks.stage_log import StageLog

DOMAIN = "natural"

Faults = dict[str, tuple[str, ItemError]]
"""By the id of an image: its id in its source, and why a world that it was meant for came to nothing."""
AnyOffer = TypeVar("AnyOffer", Offer, route_offers.RouteOffer)


def build_worlds(
    photos: list[Photo], settings: Settings, round: int, log: StageLog, models: Models | None = None
) -> list[World]:
    """Returns worlds without passages. Each photo is in some of them or is rejected; each round groups them anew."""
    faults: Faults = {}
    weaves = weave_photos(photos, settings, round, faults)
    worlds = []
    for (woven, _), result in zip(weaves, writer_for(settings, models).invent(weaves), strict=True):
        if isinstance(result, World):
            worlds.append(result)
        else:
            _blame(woven.world.images, result, faults)
    placed = {image.id for world in worlds for image in world.images}
    for id, (source, error) in faults.items():
        if id not in placed:
            log.reject("photo", source, error)
    return sorted(worlds, key=lambda world: world.id)


def weave_photos(photos: list[Photo], settings: Settings, round: int, faults: Faults) -> list[tuple[Weave, Random]]:
    """Returns the shapes of the worlds, which are the same for every writer, each with its generator."""
    wanted, weaves = settings.questions, []
    if "t2v" in wanted.mode_weights:
        kinds, lead_ins = route_offers.weights_of(wanted.kinds), min(2, wanted.max_hops - 1) * wanted.has_own_hops
        routes = [route_offers.survey(build_scene(photo), kinds) for photo in photos]
        lay_routes = partial(route_weave.weave, lead_ins=lead_ins)
        weaves += _weave(routes, route_grouping.group_offers, lay_routes, settings, (round, "routes"), faults)
    # The other modes describe whole images in their questions, and walk over text that names each thing.
    if wanted.mode_weights.keys() - {"t2v"}:
        chains = [survey(build_scene(photo)) for photo in photos]
        lay_chains = partial(weave, max_hops=wanted.max_hops, sets=needs_sets(settings))
        weaves += _weave(chains, group_offers, lay_chains, settings, round, faults)
    return weaves


def _weave(
    offers: list[AnyOffer],
    grouped: Callable[[list[AnyOffer], WorldSettings, object], Iterable[list[AnyOffer]]],
    lay: Callable[..., Weave],
    settings: Settings,
    salt: object,
    faults: Faults,
) -> list[tuple[Weave, Random]]:
    barren = ItemError("nothing to ask", "no thing can be named beyond doubt and has something certain to read")
    _blame((offer.scene.view.image for offer in offers if not offer), barren, faults)
    weaves = []
    for group in grouped(list(filter(None, offers)), settings.worlds, (settings.seed, salt)):
        images = [offer.scene.view.image for offer in group]
        world_id = digest(settings.seed, salt, [image.id for image in images])[:16]
        rng = seeded(world_id, "graph")
        try:
            if len(group) < settings.worlds.min_images:
                raise ItemError("too few photos", f"a world needs {settings.worlds.min_images} photos of one split")
            weaves.append((lay(group, world_id, DOMAIN, rng=rng), rng))
        except ItemError as error:
            _blame(images, error, faults)
    return weaves


def needs_sets(settings: Settings) -> bool:
    """Whether a kind of question is wanted that parallel chains alone cannot serve."""
    return any(kind.needs_sets for kind in all_kinds() if kind.mode in settings.questions.mode_weights)


def _blame(images: Iterable[Image], error: ItemError, faults: Faults) -> None:
    faults.update((image.id, (image.source, error)) for image in images)


@dataclass(frozen=True)
class WeavePhotos(GraphJob, WriterJob):
    version = 5

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "worlds", "questions.hops", "questions.modes", "questions.kinds")
        return self.items.digest, self.round, chosen, writer_key(self.settings, "invent")

    def work(self, space: Workspace) -> None:
        worlds = build_worlds(space.read(self.items, Photo), self.settings, self.round, space, self.models(space))
        space.write("worlds", worlds, World)
        space.keep(photo=len({image.id for world in worlds for image in world.images}))
