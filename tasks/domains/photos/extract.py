"""In the extract stage a vision model annotates the photos that have no annotations. Duplicates are gone by now."""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.items import Annotation, Photo, Thing
from hopweave.manifest import TableFile
from hopweave.prompts.looking import GRID, SeenScene, SeenThing
from hopweave.prompts.templates import Prompts
from hopweave.records import Box
from hopweave.requests import Models, Request, RequestImage, Size
from hopweave.settings import Settings, SourceSettings
from hopweave.sources import fields
from hopweave.sources.photos.checks import load_photo
from hopweave.sources.photos.scene import assemble
from hopweave.tasks.domains.photos.boxes import canvas_of, check_grid
from hopweave.tasks.job import Job, Workspace

MAX_TOKENS = 4096
"""This leaves room for about seventy things."""
_OVERSHOOT = 0.02
"""A box may pass the photo's edge by this share. Any further, and it was drawn on some other scale."""


@dataclass(frozen=True)
class ExtractScenes(Job):
    """Writes the table `photos`. Those that came with annotations pass through."""

    stage = "extract"
    version = 3

    photos: TableFile

    @property
    def uses_models(self) -> bool:
        return True

    def depends_on(self) -> object:
        sources = self.settings.annotators(self.domain)
        chosen = {model: source.values_of("check_colours", "boxes") for model, source in sources.items()}
        return self.photos.digest, chosen, _prompt(self.settings, None), _prompt(self.settings, (1, 1))

    def work(self, space: Workspace) -> None:
        photos = space.read(self.photos, Photo)
        seen = list(zip(photos, space.models.map(partial(self._look, space.models), photos), strict=True))
        scenes = [(photo, scene) for photo, scene in seen if isinstance(scene, SeenScene)]
        for model, source in self.settings.annotators(self.domain).items():
            check_grid([(_size(photo), scene) for photo, scene in scenes if photo.annotator == model], source)
        kept = []
        for photo, scene in seen:
            try:
                if isinstance(scene, ItemError):
                    raise scene
                kept.append(photo if scene is None else self._annotated(photo, scene, space.read_media(photo.path)))
            except ItemError as error:
                space.reject("photo", photo.id, error)
        space.write("photos", kept, Photo)
        space.keep(photo=len(kept))

    async def _look(self, models: Models, photo: Photo) -> SeenScene | ItemError | None:
        if photo.annotator is None:
            return None
        request = extract_request(photo.path, self._source(photo), self.settings, _size(photo))
        try:
            return await models.ask(request, SeenScene)
        except ItemError as error:
            return error

    def _annotated(self, photo: Photo, scene: SeenScene, content: bytes) -> Photo:
        """A model's annotation passes the same checks against the pixels as a source's."""
        source = self._source(photo)
        annotation = annotation_of(scene, photo, canvas_of(_size(photo), source))
        loaded = load_photo(annotation, content, check_colours=source.check_colours)
        return replace(photo, things=loaded.things, relations=loaded.relations)

    def _source(self, photo: Photo) -> SourceSettings:
        return self.settings.annotators(self.domain)[str(photo.annotator)]


def extract_request(picture_path: str, source: SourceSettings, settings: Settings, size: Size) -> Request:
    """Returns the one request that annotates a photo of an `images` source."""
    canvas = canvas_of(size, source)
    return Request(
        model=str(source.model),
        api_base=source.api_base,
        stage=ExtractScenes.stage,
        parts=(_prompt(settings, canvas), RequestImage(picture_path, canvas or size, is_exact=canvas is not None)),
        max_tokens=MAX_TOKENS,
    )


def annotation_of(scene: SeenScene, photo: Photo, canvas: Size | None = None) -> Annotation:
    """Converts the reply to the photo's pixels. A faulty thing costs the photo, since a rival would be missing."""
    # Some models give fractions whatever they are asked for. Nothing else lies wholly within 1 of the corner.
    in_fractions = all(max(thing.right, thing.bottom) <= 1 for thing in scene.things)
    scale = (1, 1) if in_fractions else canvas or (GRID, GRID)
    things = [
        Thing(
            id=str(thing.id),
            name=fields.phrase(thing.name, f"the name of object {thing.id}"),
            box=_box(thing, scale, photo),
            attributes=sorted(set(fields.phrases(thing.attributes, "an attribute"))),
        )
        for thing in scene.things
    ]
    # A relation can go alone: the proof never takes a missing one for a negative.
    ids = {thing.id for thing in scene.things}
    triples = [
        (str(relation.subject), fields.phrase(relation.predicate, "a predicate"), str(relation.object))
        for relation in scene.relations
        if {relation.subject, relation.object} <= ids and relation.predicate.strip()
    ]
    return assemble(photo.id, {}, things, triples)


def _box(thing: SeenThing, scale: Size, photo: Photo) -> Box:
    sides = thing.left, thing.top, thing.right, thing.bottom
    left, top, right, bottom = (side / whole for side, whole in zip(sides, scale * 2, strict=True))
    if not all(-_OVERSHOOT <= start <= end <= 1 + _OVERSHOOT for start, end in ((left, right), (top, bottom))):
        raise ItemError("bad box", f"the {thing.name} has left, top, right and bottom {sides}, within {scale}")
    width, height = (right - left) * photo.width, (bottom - top) * photo.height
    return round(left * photo.width), round(top * photo.height), max(1, round(width)), max(1, round(height))


def _size(photo: Photo) -> Size:
    return photo.width, photo.height


def _prompt(settings: Settings, canvas: Size | None) -> str:
    values, predicates = lexicon.OFFERED_VALUES, lexicon.OFFERED_RELATIONS
    return Prompts(settings.prompts).render(
        "extract", names=lexicon.NAMES, values=values, predicates=predicates, grid=GRID, canvas=canvas
    )
