"""This module turns a clip's frames into a temporal scene graph, and finds what it offers to a weave."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from hopweave.graphs.videos.view import FrameView
from hopweave.graphs.videos.vocabulary import BEINGS, SAME_AS
from hopweave.graphs.weaving.offers import Ending, Finish, Offer, survey
from hopweave.graphs.weaving.scene import Scene
from hopweave.items import Photo
from hopweave.records import Fact, Node, Operation, Split
from hopweave.videos import Frame


def survey_frames(frames: Sequence[Frame], split: Split) -> list[Offer]:
    """An offer for each of some frames of one clip, which will stand side by side in this order."""
    offers = [survey(_scene(frame, split)) for frame in frames]
    for offer in offers:
        _spare_answers(offer)
    alone = [dict(offer.endings) for offer in offers]
    for (earlier, before), (later, after) in pairwise(zip(offers, alone, strict=True)):
        for first, second in _same(earlier.scene, later.scene):
            earlier.scene.facts.append(_fact(f"{first.id}-next", first.id, SAME_AS, target=second.id))
            _lead_across(earlier, first, second, after, inverse=False)
            _lead_across(later, second, first, before, inverse=True)
    return offers


def _scene(frame: Frame, split: Split) -> Scene:
    image, caption = frame.image, frame.caption
    prefix = image.id[:8]
    nodes = [Node(id=f"{prefix}-{sight.key}", name=sight.name, type=sight.type) for sight in caption.sights]
    facts = [
        _fact(f"{node.id}-{trait.kind}{number}", node.id, trait.kind, value=trait.value)
        for node, sight in zip(nodes, caption.sights, strict=True)
        for number, trait in enumerate(sight.traits)
    ]
    facts += [
        _fact(f"{prefix}-r{n}", f"{prefix}-{relation.subject}", relation.predicate, f"{prefix}-{relation.object}")
        for n, relation in enumerate(caption.relations)
    ]
    still = Photo(
        id=image.source,
        image_id=image.id,
        path=image.path,
        width=image.width,
        height=image.height,
        split=split,
        things=[],
        relations=[],
    )
    return Scene(still, FrameView(replace(image), nodes), facts)


def _fact(id: str, subject: str, predicate: str, target: str | None = None, value: str | None = None) -> Fact:
    return Fact(
        id=id, subject=subject, predicate=predicate, object=target, value=value, seen_in="image", origin="caption"
    )


def _spare_answers(offer: Offer) -> None:
    """Drops the endings that start at an answer: "the guitar in image 2" tells what the man there holds."""
    named = {e.thing.id for finish, endings in offer.endings.items() if finish.attribute == "name" for e in endings}
    kept = {finish: [e for e in endings if e.anchor.id not in named] for finish, endings in offer.endings.items()}
    offer.endings = {finish: endings for finish, endings in kept.items() if endings}


def _same(earlier: Scene, later: Scene) -> Iterator[tuple[Node, Node]]:
    """The people and animals that both frames show, and that can be told from the rest in both."""
    after = {node.id.partition("-")[2]: node for node in later.view.nameable.values()}
    for node in earlier.view.nameable.values():
        if node.type in BEINGS and (same := after.get(node.id.partition("-")[2])):
            yield node, same


def _lead_across(offer: Offer, anchor: Node, same: Node, there: dict[Finish, list[Ending]], *, inverse: bool) -> None:
    """Adds endings that follow `anchor` into the other frame. Colours are left out, as they would not differ."""
    hop = Operation(op="follow", predicate=SAME_AS, inverse=inverse)
    for finish, endings in there.items():
        if finish.attribute != "color":
            # Chains run in parallel only if they ask the same there, be it an attribute or what is held.
            across = Finish(hop, str(finish.look.predicate) if finish.look else finish.attribute)
            for ending in endings:
                if ending.anchor is same:
                    offer.endings.setdefault(across, []).append(Ending(anchor, ending.thing, ending.answer))
