"""Made-up photo annotations, and the pure stages run over them."""

import random

from hopweave.graphs import lexicon
from hopweave.hashing import digest
from hopweave.items import Photo, Thing, ThingRelation
from hopweave.settings import Settings
from tests.stages import build_worlds, filter_questions, sample_questions, write_text

NAMES = ["bench", "bus", "vase", "dog", "cat", "laptop", "backpack", "kite", "fork", "clock", "truck", "sofa", "pizza"]
COLOURS = ["red", "green", "blue", "yellow", "purple", "black"]
LEFT, MIDDLE, RIGHT = (20, 140, 100, 100), (200, 140, 100, 100), (380, 140, 100, 100)


def photo(id, *things, relations=(), split="train"):
    """Each thing is a name, a box and any attributes. Relations refer to things by their place in the list."""
    return Photo(
        id=str(id),
        image_id=digest(id),
        path=f"media/{id}.jpg",
        width=500,
        height=375,
        split=split,
        things=[Thing(id=str(n), name=name, box=box, attributes=words) for n, (name, box, *words) in enumerate(things)],
        relations=[ThingRelation(subject=str(s), predicate=predicate, object=str(o)) for s, predicate, o in relations],
    )


def random_photo(id, split="train"):
    rng = random.Random(id)
    boxes = rng.sample([LEFT, MIDDLE, RIGHT], rng.randint(1, 3))
    things = [(name, box, rng.choice(COLOURS)) for name, box in zip(rng.sample(NAMES, 3), boxes, strict=False)]
    if rng.random() < 0.3:
        x = things[0][1][0]
        man, shirt = (
            ("man", (x, 20, 100, 300), rng.choice(["standing", "sitting"])),
            ("shirt", (x, 60, 90, 90), things[0][2]),
        )
        return photo(id, man, shirt, *things[1:], relations=[(0, "wearing", 1)], split=split)
    return photo(id, *things, split=split)


def crowded_photo(id, split="train"):
    """It has enough things for a document to name some, and a question others."""
    rng = random.Random(id)
    names = [name for kind in ("vehicle", "furniture", "device", "equipment") for name in lexicon.NAMES[kind]]
    boxes = [(x, y, 130, 130) for x in (20, 185, 350) for y in (20, 180)]
    things = zip(rng.sample(names, len(boxes)), boxes, rng.choices(COLOURS, k=len(boxes)), strict=True)
    return photo(id, *things, split=split)


def settings(**given):
    return Settings(sources=[{"path": "unused"}], **given)


def for_chains(chosen):
    """Settings with which photos are woven into plain chains alone, whose text names each thing."""
    return chosen.model_copy(update={"questions": chosen.questions.model_copy(update={"modes": {"v2t": 1}})})


def make(photos, round=0, *, chains=False, **given):
    """The kept worlds and questions."""
    chosen = settings(**given)
    worlds, _ = write_text(build_worlds(photos, for_chains(chosen) if chains else chosen, round)[0], chosen)
    return filter_questions(worlds, sample_questions(worlds, chosen)[0], chosen)[:2]
