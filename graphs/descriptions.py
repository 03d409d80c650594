"""This module finds the pictures that a description fits, and those that it might. What nobody recorded is unknown."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.encyclopedia import subjects
from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.routes.sights import SHOWS
from hopweave.graphs.view import box_of
from hopweave.graphs.words import words
from hopweave.records import Fact, Node, Operation, Sight

DEPICTS = "depicts"
POSITION = "position"
_SEVERAL = (DEPICTS, "activity")
"""The attributes of which one value doesn't rule out another."""


class DescriptionIndex:
    """An index of a graph by what its pictures show, and by what its text tells of them."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._bearers: defaultdict[str, list[Node]] = defaultdict(list)
        """The things that have a name, or are tagged with it."""
        self._denials: defaultdict[str, set[Picture]] = defaultdict(set)
        for picture in graph.pictures:
            for thing in picture.things:
                for name in graph.values(thing.id, DEPICTS) if picture.is_whole else (thing.name,):
                    self._bearers[name].append(thing)
                for fact in graph.seen.get(thing.id, ()):
                    if fact.negated and fact.predicate == DEPICTS:
                        self._denials[str(fact.value)].add(picture)
        self._names: defaultdict[str, list[str]] = defaultdict(list)
        """The names that have a lemma, and those that are of a type."""
        for name in self._bearers:
            for key in {_sense(name).lemma, _sense(name).type, *name.lower().split()[-1:]}:
                self._names[key].append(name)
        self._might_fit = cache(self._find_possible)
        self._naming = lru_cache(maxsize=1 << 12)(self._find_naming)
        self.told = lru_cache(maxsize=1 << 12)(self._words_about)

    def possible(self, look: Sequence[Sight]) -> set[Picture]:
        """The pictures that are not known to differ from the look. An untagged one counts as known."""
        smallest, *others = sorted(map(self._might_fit, look), key=len)
        return smallest.intersection(*others)

    def rests_on_labels(self, look: Sequence[Sight]) -> bool:
        """Whether some picture is ruled out only by a tag that it lacks."""
        tags = [str(sight.value) for sight in look if sight.attribute == DEPICTS]
        if not tags:
            return all(sight.attribute is None for sight in look)
        denials, rivals = [self._denials[tag] for tag in tags], len(self._graph.pictures) - 1
        return sum(map(len, denials)) < rivals or len(set().union(*denials)) < rivals

    def bearer(self, picture: Picture, sight: Sight) -> tuple[Node, Fact | None] | None:
        """The thing that surely fits a sight, and the fact that says so. A name alone needs none."""
        for thing in picture.things:
            if sight.name is None or (sight.name == thing.name and picture.view.visible(thing)):
                if sight.attribute is None:
                    return thing, None
                if (fact := self.verdict(thing, sight)) and affirms(fact, sight):
                    return thing, fact
        return None

    def fact_for(self, picture: Picture, sight: Sight) -> Fact | None:
        """The fact that bears a sight out. For a name alone it is that the photo shows the thing, if recorded."""
        if (borne := self.bearer(picture, sight)) is None:
            return None
        thing, fact = borne
        return fact or next((link.fact for link in self._graph.links(thing.id, (SHOWS, True)).values()), None)

    def fits(self, thing: Node, sight: Sight) -> bool | None:
        """None if it is not known."""
        fact = self.verdict(thing, sight)
        return affirms(fact, sight) if fact else None

    def verdict(self, thing: Node, sight: Sight) -> Fact | None:
        """The fact that settles whether a thing has a value, one way or the other."""
        facts = [fact for fact in self._graph.seen.get(thing.id, ()) if fact.predicate == sight.attribute]
        same = [fact for fact in facts if fact.value == sight.value]
        held = {str(fact.value): fact for fact in facts if not fact.negated}
        if same:
            # A thing of two colours is not simply of either, and two sources may disagree.
            mixed = sight.attribute not in _SEVERAL and sight.value in held and len(held) > 1
            return None if mixed or len({fact.negated for fact in same}) > 1 else same[0]
        if sight.attribute in _SEVERAL or any(lexicon.alike(value, str(sight.value)) for value in held):
            return None
        return next(iter(held.values()), None)

    def settled(self, sight: Sight) -> set[str]:
        """The ids of the nodes that have any fact which could give a verdict on a sight."""
        return self._having[str(sight.attribute), sight.value if sight.attribute == DEPICTS else None]

    def check_untold(self, picture: Picture, value: str) -> None:
        """Raises ItemError if a reader of the text needs no look to know of a value."""
        if gives_away(self.told(picture), value):
            raise ItemError("leak", f"the text about image {picture.image.source} gives '{value}' away")

    def told_alike(self, picture: Picture, look: Sequence[Sight]) -> set[Picture]:
        """If the text names some of the things in a picture's description: the pictures of which it names them all."""
        names = [sight.name for sight in look if sight.name and gives_away(self.told(picture), sight.name)]
        return set.intersection(*map(self._naming, names)) | {picture} if names else set()

    def _words_about(self, picture: Picture) -> str:
        """The words that a reader of the text can tie to a picture without seeing it."""
        if picture.is_whole:
            return words(" ".join((picture.things[0].name, *(passage.text for passage in picture.entry.passages))))
        ways = (way for thing in picture.things for way in self._graph.stated.get(thing.id, {}).values())
        return words(" ".join(self._graph.sentence(link.fact) for way in ways for link in way.values()))

    def _find_naming(self, name: str) -> set[Picture]:
        return {picture for picture in self._showing[name] if gives_away(self.told(picture), name)}

    @cached_property
    def _showing(self) -> dict[str, set[Picture]]:
        """By a thing's name: the pictures with one, of those that the text speaks of."""
        pictures: defaultdict[str, set[Picture]] = defaultdict(set)
        for id in self._graph.mentioned & self._graph.picture_of.keys():
            for thing in (picture := self._graph.picture_of[id]).things:
                pictures[thing.name].add(picture)
        return pictures

    @cached_property
    def _having(self) -> dict[tuple[str, str | None], set[str]]:
        having: defaultdict[tuple[str, str | None], set[str]] = defaultdict(set)
        for id, facts in self._graph.seen.items():
            for fact in facts:
                having[fact.predicate, fact.value if fact.predicate == DEPICTS else None].add(id)
        return having

    def _find_possible(self, sight: Sight) -> set[Picture]:
        graph = self._graph
        name = sight.value if sight.attribute == DEPICTS else sight.name
        if name is None:
            things = [graph.nodes[id] for id in graph.picture_of]
        else:
            things = [thing for other in self._could_mean(name) for thing in self._bearers[other]]
        return {graph.picture_of[thing.id] for thing in things if self._might_have(thing, sight)}

    def _might_have(self, thing: Node, sight: Sight) -> bool:
        if sight.attribute != POSITION:
            return self.fits(thing, sight) is not False
        # Few things are so plainly placed as to have a position, but a box shows which half of its image it is in.
        box, width = box_of(thing), self._graph.picture_of[thing.id].image.width
        is_left = box[0] + box[2] / 2 < width / 2
        return (
            thing.box is None or not lexicon.individual(thing.name) or sight.value != ("right" if is_left else "left")
        )

    def _could_mean(self, name: str) -> Iterator[str]:
        sense = _sense(name)
        keys = {*sense.confusable, *([sense.type] if sense.type != lexicon.UNKNOWN_TYPE else [])}
        for other in {name, *(other for key in keys for other in self._names.get(key, ()))}:
            if could_mean(name, other):
                yield other


def subjects_of(values: Mapping[str, Fact], read: Operation) -> Mapping[str, Fact]:
    """Those of a node's values that a `read` asks for. Of what a picture depicts, it may ask for one type."""
    if read.attribute == DEPICTS and read.type:
        return {value: fact for value, fact in values.items() if subjects.kind_of(value) == read.type}
    return values


def could_mean(name: str, other: str) -> bool:
    """Whether someone who looks for `name` might settle for what is called `other`."""
    is_a_kind = f" {other.lower()}".endswith(f" {name.lower()}")
    return is_a_kind or lexicon.confusable(_sense(name), _sense(other))


@lru_cache(maxsize=1 << 12)
def gives_away(told: str, word: str) -> bool:
    """Whether a text, as `words` gives it, has the word in any form, or another that means nearly the same."""
    kind, value = lexicon.ATTRIBUTES.get(word, ("name", word))
    return subjects.tells(told, (word, *lexicon.aliases(kind, value), *_sense(word).confusable))


def affirms(fact: Fact, sight: Sight) -> bool:
    return fact.value == sight.value and not fact.negated


def _sense(name: str) -> lexicon.Sense:
    return lexicon.basic_sense(name.lower())
