from collections import Counter
from random import Random

import pytest

from hopweave.graphs.weaving.weave import LayerLink, Weave
from hopweave.prompts.grammar.descriptions import described
from hopweave.prompts.grammar.invent import invent
from hopweave.prompts.grammar.passages import write_passages
from hopweave.records import Description, Image, Node, Sight, World
from hopweave.settings import STYLES

ANIMALS = ("giraffe", "zebra", "horse", "dog")


def own(attribute, value):
    return Sight(attribute=attribute, value=value)


def shows(name, colour=None):
    return Sight(relation="shows", name=name, attribute=colour and "color", value=colour)


@pytest.mark.parametrize(
    ("noun", "image", "look", "words"),
    [
        ("vehicle", None, [own("color", "red")], "the red vehicle"),
        ("object", None, [own("color", "red")], "the red thing"),
        ("bench", 2, [own("material", "wood"), own("color", "green")], "the green wooden bench in image 2"),
        ("man", None, [own("pose", "sitting")], "the man who is sitting"),
        ("dog", 3, [own("size", "larger")], "the larger of the two dogs in image 3"),
        ("furniture", 3, [own("size", "smaller")], "the smaller of the two pieces of furniture in image 3"),
        ("dog", 3, [own("side", "left")], "the dog on the left in image 3"),
        (
            "man",
            None,
            [Sight(relation="wearing", name="coat", attribute="color", value="red")],
            "the man in the red coat",
        ),
        ("person", None, [Sight(relation="holding", name="umbrella")], "the person holding an umbrella"),
        ("photograph", None, [shows("zebras")], "the photograph showing zebras"),
        ("photograph", None, [shows("bus", "orange")], "the photograph showing an orange bus"),
        ("photograph", None, [shows("bench"), shows("dog")], "the photograph showing a bench and a dog"),
        ("photograph", None, [shows("bat")], "the photograph showing a baseball bat"),
        ("animal", 2, [], "the animal in image 2"),
    ],
)
def test_a_description_is_a_plain_noun_phrase(noun, image, look, words):
    assert described(Description(noun=noun, image=image, look=tuple(look))) == words


def described_weave(thing_type="animal"):
    """Four lanes. Each has a photo by its number, the next photo by what it shows, and an animal by its type."""
    images = [Image(id=name, path=f"{name}.jpg", source="test", width=9, height=9) for name in ANIMALS]
    photos = [Node(id=f"p{n}", name="photograph", type="photo", image=n, box=(0, 0, 9, 9)) for n in range(1, 5)]
    things = [Node(id=name, name=name, type=thing_type, image=n, box=(0, 0, 5, 5)) for n, name in enumerate(ANIMALS, 1)]
    world = World(id="w", domain="photo", split="train", images=images, passages=[], nodes=photos + things, facts=[])
    lanes = ["e1", "e2", "e3", "e4"]
    by_content = [Description(noun="photograph", look=(shows(name),)) for name in ANIMALS]
    by_type = [Description(noun="animal", image=n, look=()) for n in range(1, 5)]

    def link(shift, ends, descriptions):
        pairs = [(lanes[(lane + shift) % 4], end.id) for lane, end in enumerate(ends)]
        return LayerLink(0, pairs, ends, descriptions=descriptions)

    return Weave(world, [lanes], [link(0, photos, []), link(1, photos, by_content), link(2, things, by_type)])


@pytest.mark.parametrize("thing_type", ["animal", "surface", "a type of next year"])
def test_a_span_points_as_its_fact_does_and_its_place_betrays_no_image(thing_type):
    passages = Counter()
    for seed in range(120):
        rng = Random(seed)
        world = write_passages(invent(described_weave(thing_type), rng), STYLES[seed % len(STYLES)], rng)
        images = {node.id: node.image for node in world.nodes}
        for fact in world.facts:
            span = world.passages[fact.passage].text[slice(*fact.span)].lower()
            assert (described(fact.description) if fact.description else f"image {images[fact.object]}") in span
            if fact.description and fact.description.image is None:
                passages[world.passages[fact.passage].after_image == images[fact.object]] += 1
    assert passages[True] < 0.3 * passages.total()
