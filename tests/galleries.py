"""Small corpora of paintings and photos, written by hand or at random, and short ways to write programs."""

from itertools import accumulate
from random import Random

from hopweave.graphs.lexicon import sense
from hopweave.records import Fact, Image, Node, Operation, Passage, Sight, World
from hopweave.settings import QuestionSettings, Settings, SourceSettings

ANIMALS = ("dog", "horse", "cat", "lion", "sheep", "deer")
COLOURS = ("red", "blue", "green", "yellow")
THINGS = ("bus", "bench", "boat", "truck", "couch", "kite", "umbrella", "suitcase")
BOXES = ((20, 20, 200, 200), (260, 20, 200, 200), (140, 260, 200, 200))


def settings(**questions):
    return Settings(sources=(SourceSettings(path="x"),), questions=QuestionSettings(open_domain=True, **questions))


def entity(name, /, **more):
    """Its type is its name without the digits, so Artist3 is an artist."""
    return Node(**{"id": name, "name": name, "type": name.rstrip("0123456789").lower()} | more)


def entry(id, triples=(), nodes=(), seen=(), label=None, split="train"):
    known = {node.id: node for node in nodes}
    pictured = bool(known)
    known |= {end: entity(end) for triple in triples for end in triple[::2] if end not in known}
    said = [f"{known[subject].name} {predicate} {known[target].name}. " for subject, predicate, target in triples]
    starts = accumulate(map(len, said), initial=0)
    facts = [
        Fact(
            id=f"{id}-t{n}",
            subject=subject,
            predicate=predicate,
            object=target,
            seen_in="text",
            origin="source",
            passage=0,
            span=(start, start + len(text) - 1),
        )
        for n, ((subject, predicate, target), start, text) in enumerate(zip(triples, starts, said, strict=False))
    ]
    facts += [
        Fact(
            id=f"{id}-s{n}",
            subject=subject,
            predicate=kind,
            value=value.removeprefix("no "),
            negated=value.startswith("no "),
            seen_in="image",
            origin="source",
        )
        for n, (subject, kind, value) in enumerate(seen)
    ]
    return World(
        id=id,
        domain="encyclopedia",
        split=split,
        images=[Image(id=id, path=f"media/{id}.jpg", source=id, label=label, width=500, height=500)] * pictured,
        passages=[Passage(id=f"{id}-text", text="".join(said), after_image=0, origin="source")],
        nodes=list(known.values()),
        facts=facts,
        style=label,
    )


def painting(id, shows, *links, title=None, split="train"):
    """A tag such as "no dog" is a known no."""
    node = entity(id, name=title or id, type="painting", image=1)
    seen = [(id, "depicts", tag) for tag in shows]
    return entry(id, [(id, *link) for link in links], [node], seen, label=node.name, split=split)


def photo(id, things, *links):
    """`things` are such as "red bus", or "bus" if its colour is unknown. The links are those of the first."""
    described = [thing.rpartition(" ")[::2] for thing in things]
    nodes = [
        Node(id=f"{id}-{n}", name=name, type=sense(name).type, image=1, box=BOXES[n])
        for n, (_, name) in enumerate(described)
    ]
    seen = [(node.id, "color", colour) for node, (colour, _) in zip(nodes, described, strict=True) if colour]
    return entry(id, [(subject, predicate, nodes[0].id) for subject, predicate in links], nodes, seen)


def random_gallery(seed, size=30, split="train"):
    rng = Random(seed)

    def one(kind, among):
        return f"{kind}{rng.randrange(among)}"

    entries = [
        entry(
            f"Artist{n}",
            [(f"Artist{n}", "was born in", one("Town", size // 2)), (f"Artist{n}", "died in", one("Town", size // 2))],
        )
        for n in range(size // 2)
    ]
    for n in range(size):
        animal = rng.choice(ANIMALS)
        tag, sign = one("tag", size), one("sign", 5)
        shows = [sign, animal, tag, *(f"no {other}" for other in ANIMALS[:3] if other != animal)]
        links = [("was painted by", one("Artist", size // 2)), ("is held by", one("Museum", size // 4))]
        entries.append(painting(f"Painting{n}", shows, *links, ("was given by", one("Donor", size)), split=split))
    return entries


def random_album(seed, size=40):
    rng = Random(seed)
    people = [f"Person{n}" for n in range(size // 2)]
    entries = [entry(person, [(person, "works for", f"Organisation{rng.randrange(size // 2)}")]) for person in people]
    for n in range(size):
        things = [f"{rng.choice([*COLOURS * 2, ''])} {name}".strip() for name in rng.sample(THINGS, 3)]
        links = {(rng.choice(people), predicate) for predicate in ("sketched", "sketched", "filmed")}
        entries.append(photo(f"photo{n}", things, *sorted(links)))
    return entries


def start(node):
    return Operation(op="start", node=node)


def find(*look):
    """Tags, or things with a colour, as in "red bus"."""
    parts = [sight.rpartition(" ")[::2] for sight in look]
    sights = (Sight(name=b, attribute="color", value=a) if a else Sight(attribute="depicts", value=b) for a, b in parts)
    return Operation(op="find", look=tuple(sights))


def follow(predicate, **more):
    """A "~" before the predicate follows it backwards."""
    return Operation(op="follow", predicate=predicate.removeprefix("~"), inverse=predicate.startswith("~"), **more)


def keep(attribute, value):
    return Operation(op="filter", look=(Sight(attribute=attribute, value=value),))
