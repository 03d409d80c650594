"""This module says whether a thing in a photo fits a part of a description. What nobody recorded is unknown."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from hopweave.graphs import geometry, lexicon
from hopweave.graphs.routes.subjects import contents_of, lacks, subjects_in
from hopweave.graphs.view import View, box_of
from hopweave.graphs.weaving.offers import look_for
from hopweave.records import PHOTO, Fact, Node, Sight

PHOTOGRAPH = "photograph"
"""What text calls a whole photo. Its node has this as its type in a corpus, and `PHOTO` in a world of routes."""
ANYTHING = "thing"
AREA = "area"
SHOWS = "shows"
COUNT_OF = "count of "
"""This begins the attribute of a photo that says how many it shows of a name or a type."""
EXCLUSIVE = ("color", "material", "pattern", "shape", "pose")
"""The attributes of which one value rules out the others."""
RANKS = {"size": ("smaller", "larger"), "side": ("left", "right")}
"""What tells the two things of a name in one photo apart by their boxes."""

MIN_SIZE_RATIO = 2

Fit = tuple[Fact, ...] | None
"""The facts by which a thing fits. There are none if it is known not to fit, and it is None if that is unknown."""


class Sights:
    """What is known of one photo. The weave and the proof share these judgements, so what is woven can be proven."""

    def __init__(self, view: View, photo: Node, facts: Iterable[Fact]) -> None:
        self.view, self.photo = view, photo
        self._things = {thing.id: thing for thing in view.things}
        self._facts: dict[tuple[str, str], list[Fact]] = {}
        self._related: dict[tuple[str, str], list[tuple[Node, Fact]]] = {}
        for fact in facts:
            if not fact.negated:
                self._facts.setdefault((fact.subject, fact.predicate), []).append(fact)

    def facts(self, thing: Node, predicate: str) -> Sequence[Fact]:
        return self._facts.get((thing.id, predicate), ())

    def value(self, thing: Node, attribute: str) -> Fact | None:
        """The fact that gives an attribute its only value, if it takes a look to know that."""
        facts = self.facts(thing, attribute)
        is_fair = len(facts) == 1 and self.view.worth_asking(thing, attribute, str(facts[0].value))
        return facts[0] if is_fair else None

    def meant_by(self, noun: str) -> list[Node]:
        """All that a reader might take for a name or a type."""
        if noun == PHOTOGRAPH:
            return [self.photo]
        if noun == ANYTHING:
            return self.view.things
        if noun in lexicon.TYPE_NOUNS:
            return self._by_type.get(noun, [])
        sense = lexicon.sense(noun)
        return [thing for thing in self.view.things if lexicon.confusable(sense, lexicon.sense(thing.name))]

    def verdict(self, thing: Node, sight: Sight, peers: Sequence[Node] = ()) -> Fit:
        """`peers` are the things in this photo that the description's noun could mean."""
        if sight.relation == SHOWS:
            return self._shows(str(sight.name))
        if sight.inverse:
            return self._is_related(thing, sight)
        if not lexicon.individual(thing.name):
            return None
        if sight.relation:
            return self._wears(thing, sight) if sight.attribute else self._relates(thing, sight)
        if sight.attribute in RANKS:
            return self._ranks(thing, sight, peers)
        return self._has(thing, sight)

    def related(self, thing: Node, predicate: str) -> list[tuple[Node, Fact]]:
        """The things to which a relation leads beyond doubt, each with its fact."""
        key = thing.id, predicate
        if key not in self._facts:
            return []
        if key not in self._related:
            self._related[key] = self._follow(thing, predicate)
        return self._related[key]

    def _follow(self, thing: Node, predicate: str) -> list[tuple[Node, Fact]]:
        links = [(self._things[fact.object], fact) for fact in self.facts(thing, predicate) if fact.object]
        return [
            (target, fact)
            for target, fact in links
            if (look := look_for(self.view, predicate, False, target))
            and sum(look.type in (None, other.type) for other, _ in links) == 1
            and self.view.settles(thing, look, target)
        ]

    @cached_property
    def subjects(self) -> dict[str, Node]:
        return subjects_in(self.view)

    def sole(self, type_name: str | None) -> Node | None:
        """The subject of a type, if all that the photo shows of that type bears its name."""
        names = {lexicon.sense(thing.name).lemma for thing in self._by_type.get(type_name or "", ())}
        subject = self.subjects.get(names.pop()) if len(names) == 1 else None
        return subject if subject and self.view.plainly_named(subject) else None

    def showing(self, thing: Node) -> Fact:
        return self._derived(self.photo, SHOWS, thing.id.rpartition("-")[2], object=thing.id)

    def count(self, noun: str) -> Fact | None:
        """The fact of how many things of a name or a type there are, where a stranger would count as many."""
        if not (things := self.view.count(noun)):
            return None
        return self._derived(self.photo, COUNT_OF + noun, value=str(len(things)))

    def area(self, thing: Node) -> Fact | None:
        """The fact of how much of the photo a thing takes up. A surface runs on behind whatever stands before it."""
        if thing.type in (lexicon.SURFACE, PHOTO):
            return None
        return self._derived(thing, AREA, value=f"{max(1, round(100 * self.view.area(thing)))}%")

    @cached_property
    def _by_type(self) -> dict[str, list[Node]]:
        by_type: dict[str, list[Node]] = {}
        for thing in self.view.things:
            by_type.setdefault(thing.type, []).append(thing)
        return by_type

    @cached_property
    def contents(self) -> set[str]:
        return contents_of(self.view)

    def _shows(self, name: str) -> Fit:
        if self.lacks(name):
            return ()
        return (self.showing(self.subjects[name]),) if name in self.subjects else None

    def lacks(self, name: str) -> bool:
        return lacks(self.contents, name, is_complete=self.marks_every(name))

    def marks_every(self, name: str) -> bool:
        """Whether the annotators set out to mark each thing of a name or a type. COCO's never mark a lamp."""
        image = self.view.image
        if not image.complete or not image.classes or name in lexicon.COUNTED_TYPES:
            return image.complete
        lemma = lexicon.sense(name).lemma
        return any(form in image.classes for form in (lemma, *lexicon.aliases("name", lemma)))

    def _has(self, thing: Node, sight: Sight) -> Fit:
        facts = self.facts(thing, str(sight.attribute)) if sight.attribute in EXCLUSIVE else ()
        if not facts or any(fact.value == "multicoloured" for fact in facts):
            return None
        if not any(_may_pass_for(str(fact.value), str(sight.value)) for fact in facts):
            return ()
        fact = self.value(thing, str(sight.attribute))
        return (fact,) if fact and fact.value == sight.value else None

    def _wears(self, person: Node, sight: Sight) -> Fit:
        """Somebody is known not to be in a red coat if the one top that they wear is of another colour."""
        worn = lexicon.sense(str(sight.name)).type
        for garment, fact in self.related(person, str(sight.relation)):
            if garment.type == worn:
                colour = self._has(garment, sight)
                return colour and ((fact, *colour) if sight.name in (garment.name, worn) else None)
        return None

    def _relates(self, thing: Node, sight: Sight) -> Fit:
        """A thing that touches nothing of the name is not holding it, whatever the annotation leaves out."""
        for target, fact in self.related(thing, str(sight.relation)):
            if target.name == sight.name:
                return (fact,)
        if not (targets := self.meant_by(str(sight.name))):
            return () if self.lacks(str(sight.name)) else None
        is_apart = all(
            lexicon.individual(one.name) and not geometry.inside(box_of(one), box_of(thing)) for one in targets
        )
        return () if is_apart and lexicon.sense(str(sight.name)).tier == "single" else None

    def _is_related(self, thing: Node, sight: Sight) -> Fit:
        """Where a relation leads from one thing to another beyond doubt, it leads to nothing else."""
        holders = [holder for holder in self.view.nameable.values() if holder.name == sight.name]
        links = [link for holder in holders for link in self.related(holder, str(sight.relation))]
        return tuple(fact for target, fact in links if target is thing) if len(links) == 1 else None

    def _ranks(self, thing: Node, sight: Sight, peers: Sequence[Node]) -> Fit:
        if len(peers) != 2 or peers[0].name != peers[1].name or any(one not in self.view.prominent for one in peers):
            return None
        attribute = str(sight.attribute)
        for first, second in (peers, peers[::-1]):
            if self._precedes(attribute, first, second):
                own = RANKS[attribute][thing is second]
                return (self._derived(thing, attribute, value=own),) if own == sight.value else ()
        return None

    def _precedes(self, attribute: str, first: Node, second: Node) -> bool:
        a, b, image = box_of(first), box_of(second), self.view.image
        if attribute == "side":
            return geometry.clearly(a, "left of", b, image)
        # One that is cut off, or is further away, may be the larger for all that its box says.
        is_level = abs(a[1] + a[3] - b[1] - b[3]) < 0.1 * image.height and not geometry.edges_touched(a, image)
        return is_level and first.type != "person" and MIN_SIZE_RATIO * self.view.area(first) <= self.view.area(second)

    def _derived(
        self, subject: Node, predicate: str, *ids: str, object: str | None = None, value: str | None = None
    ) -> Fact:
        """A fact that the names and boxes bear out. A world lists only those that a question may use."""
        return Fact(
            id="-".join((subject.id, *predicate.split(), *ids)),
            subject=subject.id,
            predicate=predicate,
            object=object,
            value=value,
            seen_in="image",
            origin="model" if self.view.image.annotator else "source",
        )


def _may_pass_for(value: str, sought: str) -> bool:
    """What an annotator calls grey, a reader may call black or white."""
    return lexicon.alike(value, sought) or (value == "grey" and sought in ("black", "white"))


def photo_node(view: View) -> Node:
    """The node of a photo as a whole, which text can be about too."""
    image = view.image
    return Node(id=f"{image.id[:8]}-photo", name=PHOTOGRAPH, type=PHOTO, box=(0, 0, image.width, image.height))


def percent_of(area: Fact) -> int:
    """The number in a fact that `Sights.area` gave."""
    return int(str(area.value).removesuffix("%"))


def needs_pixels(predicate: str) -> bool:
    """Whether a detector's boxes and class names would leave such a fact open. Most activities show in their gear."""
    return (predicate in lexicon.VALUES and predicate != "activity") or predicate == lexicon.TEXT
