"""In an open domain, the graph stage makes the photos a corpus, with documents of invented facts around them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.photos.members import Member, bare_entry, choose_members
from hopweave.graphs.photos.rings import form_rings, weave_ring
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.weaving.scene import build_scene
from hopweave.graphs.weaving.weave import LayerNames, Weave
from hopweave.hashing import digest, seeded
from hopweave.items import Photo
from hopweave.prompts.grammar.vocabulary import relation_of
from hopweave.prompts.photo_corpus.documents import Note, write_notes
from hopweave.prompts.photo_corpus.names import Mint
from hopweave.prompts.photo_corpus.relations import plan_ring
from hopweave.records import Passage, World
from hopweave.settings import Settings
from hopweave.tasks.domains.jobs import CorpusJob
from hopweave.tasks.domains.photos.graph import DOMAIN
from hopweave.tasks.job import Workspace
from hopweave.tasks.stage_log import StageLog

THING_TITLE, PHOTOS_TITLE = "Notes on a photo", "Notes on some photos"


@dataclass(frozen=True)
class WeaveCorpus(CorpusJob):
    """There is one job for all photos, since a description or a name has to be unique among all."""

    version = 8

    def depends_on(self) -> object:
        return [file.digest for file in self.items], self.settings.values_of("seed")

    def work(self, space: Workspace) -> None:
        photos = [photo for file in self.items for photo in space.read(file, Photo)]
        entries = weave_corpus(photos, self.settings, space)
        space.write("entries", entries, World)
        rings = {fact.id.partition("-")[0] for entry in entries for fact in entry.facts if fact.seen_in == "text"}
        space.keep(photo=len(photos), ring=len(rings))


def weave_corpus(photos: Sequence[Photo], settings: Settings, log: StageLog) -> list[World]:
    """Returns an entry for every photo, with any notes on its things, and one for each other note."""
    scenes = [build_scene(photo) for photo in sorted(photos, key=lambda photo: photo.image_id)]
    entries = {scene.photo.image_id: bare_entry(scene, DOMAIN) for scene in scenes}
    inventor = _Inventor()
    for ring in form_rings(list(choose_members(scenes, DOMAIN, settings.seed)), settings.seed):
        woven = weave_ring(ring, DOMAIN, settings.seed)
        try:
            world, notes = inventor.fill(woven, ring)
        except ItemError as error:
            log.reject("ring", woven.world.id, error)
            continue
        photo_of = {member.id: member.photo for member in ring if member.pointer.thing.type != PHOTOGRAPH}
        for note in notes:
            id = photo_of.get(note.topic.id, note.topic.id)
            entry = entries.get(id) or replace(world, id=id, nodes=[], facts=[])
            entries[id] = _with_note(entry, note, world)
    return sorted(entries.values(), key=lambda entry: entry.id)


def _with_note(entry: World, note: Note, ring: World) -> World:
    passage = Passage(id=digest(entry.id, note.text), text=note.text, after_image=0, origin="invented")
    new = {end for fact in note.facts for end in (fact.subject, fact.object)} - {node.id for node in entry.nodes}
    return replace(
        entry,
        passages=[*entry.passages, passage],
        nodes=entry.nodes + [replace(node, image=None, box=None) for node in ring.nodes if node.id in new],
        facts=entry.facts + [replace(fact, passage=len(entry.passages)) for fact in note.facts],
        style=THING_TITLE if entry.images else PHOTOS_TITLE if note.topic.type == PHOTOGRAPH else note.topic.name,
    )


class _Inventor:
    """This fills the rings, and remembers what they have used: names, and each member's families of relations."""

    def __init__(self) -> None:
        self._mint = Mint()
        self._families: defaultdict[str, set[str]] = defaultdict(set)

    def fill(self, woven: Weave, ring: Sequence[Member]) -> tuple[World, list[Note]]:
        rng = seeded(woven.world.id, "text")
        kinds, ties = plan_ring(woven, {family for member in ring for family in self._families[member.id]}, rng)
        families = {
            relation_of(tie.predicate).family for tie, link in zip(ties, woven.links, strict=True) if link.things
        }
        for member in ring:
            self._families[member.id] |= families
        casts = [
            LayerNames(kind, [self._mint.name(kind, woven.world.split, rng) for _ in layer])
            for kind, layer in zip(kinds, woven.layers, strict=True)
        ]
        world = woven.fill(casts, ties)
        world.facts = [replace(fact, id=f"{world.id}-{fact.id}") for fact in world.facts]
        return world, list(write_notes(world, {member.id: member.pointer for member in ring}, rng))
