"""A world of three photos in parallel lanes, made by hand, and the operations of routes through it."""

from hopweave.records import PHOTO, Description, Fact, Image, Node, Operation, Sight, World

RESOLVE, COLOUR = Operation(op="resolve"), Operation(op="read", attribute="color")
_PHOTOS = (
    ("Ann", "giraffe", "bus", "red", (230, 20, 250, 180), "yellow"),
    ("Bo", "zebra", "truck", "blue", (330, 20, 100, 95), "purple"),
    ("Cy", "elephant", "train", "green", (330, 20, 150, 150), "black"),
)


def start(name):
    return Operation(op="start", node=name)


def follow(predicate, **more):
    return Operation(op="follow", predicate=predicate, **more)


def back(predicate):
    return follow(predicate, inverse=True)


def pick_photo(name):
    return Operation(op="pick", type="photograph", look=(Sight(relation="shows", name=name),))


def world():
    """Ann took image 1, washed its vehicle and repaired the next one's bench, and so did Bo and Cy in their turn.

    Di, Ed and Flo each bought one of the photos and sketched its vehicle, which the text only describes.
    """
    nodes, facts = [], []

    def seen(subject, predicate, id="", **end):
        id = id or f"{subject}-{predicate.replace(' ', '-')}"
        facts.append(Fact(id=id, subject=subject, predicate=predicate, seen_in="image", origin="source", **end))

    def told(who, predicate, thing, noun=None, **sight):
        description = Description(noun=noun, look=(Sight(**sight),)) if noun else None
        stated = {"seen_in": "text", "origin": "invented", "description": description}
        facts.append(Fact(id=f"{who}-{predicate}", subject=who, predicate=predicate, object=thing, **stated))

    for n, ((who, animal, vehicle, colour, box, paint), buyer) in enumerate(
        zip(_PHOTOS, ("Di", "Ed", "Flo"), strict=True), 1
    ):
        nodes += [
            *(Node(id=name, name=name, type="person") for name in (who, buyer)),
            Node(id=f"{n}-photo", name="photograph", type=PHOTO, image=n, box=(0, 0, 500, 375)),
            Node(id=f"{n}-{animal}", name=animal, type="animal", image=n, box=(20, 20, 150, 200)),
            Node(id=f"{n}-{vehicle}", name=vehicle, type="vehicle", image=n, box=box),
            Node(id=f"{n}-bench", name="bench", type="furniture", image=n, box=(200, 240, 150, 110)),
        ]
        seen(f"{n}-photo", "shows", f"{n}-photo-shows-{animal}", object=f"{n}-{animal}")
        seen(f"{n}-photo", "count of animal", value="1")
        seen(f"{n}-{vehicle}", "color", value=colour)
        seen(f"{n}-bench", "color", value=paint)
        told(who, "took", f"{n}-photo")
        told(who, "washed", f"{n}-{vehicle}")
        told(who, "repaired", f"{n % 3 + 1}-bench")
        told(buyer, "bought", f"{n}-photo", "photograph", relation="shows", name=animal)
        told(buyer, "sketched", f"{n}-{vehicle}", "vehicle", attribute="color", value=colour)
    images = [Image(id=str(n), path="", source="", width=500, height=375) for n in (1, 2, 3)]
    return World(id="w", domain="natural", split="train", images=images, passages=[], nodes=nodes, facts=facts)
