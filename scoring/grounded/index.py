"""This module indexes a world once: the phrases that name its nodes, values and relations, and its facts."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.geometry import PLACES
from hopweave.graphs.papers.lines import COLUMN, LABELLED, MARKED, ROW
from hopweave.graphs.routes.sights import AREA, SHOWS
from hopweave.graphs.videos.vocabulary import SAME_AS
from hopweave.prompts.grammar.descriptions import described
from hopweave.records import PHOTO, Description, Fact, Node, Sight, World
from hopweave.scoring.grounded import cues
from hopweave.scoring.grounded.words import DATA, EMPTY, Phrase, is_number, phrase, phrases, stem

LINES = (ROW, COLUMN)
_FINDING = (LABELLED, MARKED)
QUOTED: dict[str, frozenset[str]] = {name: frozenset(words.split()) for name, words in DATA["quoted"].items()}
_SHORTENED = ("person", "organisation", "event")
_OTHER_WORDS = {value: phrases(words) for value, words in (DATA["places"] | DATA["values"]).items()}


class Meaning(Struct, gc=False):
    """All that a phrase can mean in a world."""

    nodes: tuple[Node, ...] = ()
    near: tuple[Node, ...] = ()
    """Nodes that it names loosely: by a surname, a synonym or a part of a label."""
    values: tuple[tuple[str, str], ...] = ()
    """An attribute's kind and value."""
    cell_in: tuple[str, ...] = ()
    """The columns in which a cell shows it."""
    columns: tuple[str, ...] = ()
    predicates: frozenset[str] = frozenset()
    shy: bool = False
    """Whether it is so common a word that it is a name only in quotes, after "row" or before "in image"."""
    sights: tuple[Sight, ...] | None = None
    """What it says of its nodes, if it is a description and not a name."""


def kind(node: Node) -> str:
    """Gives the sort of a node, which decides the relations that it can be an end of."""
    return "pictured" if node.image and node.type not in (*LINES, PHOTO) else node.type


class PhraseIndex:
    """The meaning of each phrase in one world, and the world's facts by their ends."""

    def __init__(self, world: World) -> None:
        self.nodes = {node.id: node for node in world.nodes}
        self.kinds = {node.id: kind(node) for node in world.nodes}
        self.facts = {fact.id: fact for fact in world.facts}
        self.links: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        self.attributes: dict[str, list[Fact]] = defaultdict(list)
        self.labels: dict[str, list[Fact]] = defaultdict(list)
        """The attributes by which a row or a column is found: its labels and its marks."""
        self.ends: dict[str, set[tuple[str, str]]] = defaultdict(set)
        """The kinds of subject and object that each relation has."""
        self.seen: set[str] = set()
        """The relations that are seen in images."""
        self.quoted: dict[str, list[Fact]] = defaultdict(list)
        """What a paper's own text says of each label."""
        self.quoting: dict[str, list[Fact]] = defaultdict(list)
        """The same facts, by their subject."""
        self.twins: list[Fact] = []
        self.photos = {node.image: node for node in world.nodes if node.type == PHOTO}
        """The node of each photo as a whole, by the number of its image."""
        self.shown: dict[str, Fact] = {}
        """For each thing by which its photo is known, the fact that the photo shows it."""
        self.meanings: dict[Phrase, Meaning] = defaultdict(Meaning)
        for fact in world.facts:
            self._add_fact(fact)
        self.exhibits = {phrase(image.label): n for n, image in enumerate(world.images, 1) if image.label}
        self.has_tables = any(node.type in LINES for node in world.nodes)
        self._years = {phrase(node.name) for node in world.nodes if node.type == "year"}
        self.stems = self._add_cues()
        self._add_values()
        self._add_names()
        for fact in world.facts:
            if fact.description and self.kinds[str(fact.object)] != PHOTO:
                self._add_description(self.nodes[str(fact.object)], fact.description)
        self.meanings.pop((), None)
        self.openers = {words[0] for words in self.meanings}
        self.lengths: dict[Phrase, tuple[int, ...]] = {}
        """For two words, the lengths of the phrases that begin with them, longest first, and then 1."""
        for words in sorted([words for words in self.meanings if len(words) > 1], key=len):
            lengths = self.lengths.get(words[:2], (1,))
            if len(words) > lengths[0]:
                self.lengths[words[:2]] = (len(words), *lengths)

    def _add_fact(self, fact: Fact) -> None:
        if fact.object is None:
            self.attributes[fact.subject].append(fact)
            if fact.predicate in _FINDING:
                self.labels[fact.subject].append(fact)
        elif fact.predicate == SAME_AS:
            self.twins.append(fact)
        elif fact.predicate == SHOWS and self.kinds[fact.subject] == PHOTO:
            self.shown[fact.object] = fact
        elif fact.predicate in QUOTED:
            self.quoted[fact.object].append(fact)
            self.quoting[fact.subject].append(fact)
        else:
            self.links[fact.subject, fact.object].append(fact)
            self.ends[fact.predicate].add((self.kinds[fact.subject], self.kinds[fact.object]))
            if fact.seen_in == "image":
                self.seen.add(fact.predicate)

    def _add_cues(self) -> dict[str, frozenset[str]]:
        # Annotators' "standing beside" and "near" are in no chain, and their words have other uses.
        followed = (name for name in self.ends if name not in self.seen or name in (*lexicon.RELATIONS, "playing"))
        stems, longer = cues.with_known(followed, of_photos=bool(self.photos))
        for cue, predicates in longer.items():
            self.meanings[cue].predicates = predicates
        return stems

    def _add_values(self) -> None:
        values = set()
        columns = set()
        for subject, facts in self.attributes.items():
            if self.nodes[subject].type == PHOTO:
                continue
            if self.nodes[subject].type not in LINES:
                values |= {(fact.predicate, str(fact.value)) for fact in facts if fact.predicate != AREA}
                continue
            for fact in facts:
                if fact.predicate not in _FINDING:
                    self.meanings[phrase(str(fact.value))].cell_in += (fact.predicate,)
                    columns.add(fact.predicate)
        for column in sorted(columns):
            for name in {column, *column.split(" / ")}:
                self._name(phrase(name)).columns += (column,)
        for name in {name for name, _ in values}:
            values |= {(name, value) for value in lexicon.VALUES.get(name) or PLACES.get(name) or ()}
        for name, value in sorted(values):
            for words in _wordings(name, value):
                self.meanings[words].values += ((name, value),)

    def _add_names(self) -> None:
        linked = {end for ends, facts in self.links.items() if any(map(_can_be_followed, facts)) for end in ends}
        linked |= self.shown.keys()
        names = [(node, phrase(node.name)) for node in self.nodes.values() if node.type != PHOTO]
        for node, words in names:
            # A "stand" or a "building" that no chain can reach must not hide the word's other use.
            hides = self.kinds[node.id] == "pictured" and node.id not in linked and self._is_taken(words)
            meaning = self._name(words)
            if hides and all(other.id not in linked for other in meaning.nodes):
                meaning.shy = True
            meaning.nodes += (node,)
        for node, own in names:
            for words in self._other_names(node, own):
                if words != own and (node.type in LINES or not self._is_taken(words)):
                    self._name(words).near += (node,)
        # A row's short name also stands for the label by which the text knows that row.
        for meaning in [meaning for meaning in self.meanings.values() if meaning.near] if self.has_tables else ():
            rows = {node.name for node in meaning.near if node.type == "row"}
            if len(rows) == 1:
                meaning.near += tuple(node for node in self.meanings[phrase(*rows)].nodes if node.type == "label")

    def _add_description(self, node: Node, description: Description) -> None:
        """A bare noun, such as "the animal", is left to point back as a pronoun does."""
        for one in {description, replace(description, image=None)} if description.look else {description}:
            meaning = self.meanings[phrase(described(one))[1:]]
            meaning.nodes, meaning.sights = (*meaning.nodes, node), description.look

    def _other_names(self, node: Node, words: Phrase) -> Collection[Phrase]:
        if node.type in LINES:
            labels = [str(fact.value) for fact in self.labels.get(node.id, ()) if fact.predicate == LABELLED]
            return set(map(phrase, {*labels, *node.name.split(" / "), node.name.partition(" (")[0]}))
        if node.image:
            return _synonyms(node.name)
        if node.type in _SHORTENED:
            return {words[:1], words[-1:]}
        if len(words) == 1 and words[0].startswith("["):
            return {(word, words[0].strip("[]")) for word in ("reference", "ref")}
        return ()

    def _name(self, words: Phrase) -> Meaning:
        meaning = self.meanings[words]
        meaning.shy = self.has_tables and _is_common(words) and words not in self._years
        return meaning

    def _is_taken(self, words: Phrase) -> bool:
        if words in self.meanings and self.meanings[words].values:
            return True
        return len(words) == 1 and (words[0] in EMPTY or stem(words[0]) in self.stems)


@lru_cache(maxsize=1 << 12)
def _synonyms(name: str) -> frozenset[Phrase]:
    names = {*lexicon.aliases("name", name), *lexicon.sense(name).confusable}
    return frozenset((*map(phrase, names), phrase(name)[-1:]))


@lru_cache(maxsize=1 << 12)
def _wordings(attribute: str, value: str) -> frozenset[Phrase]:
    aliases = () if attribute in PLACES else lexicon.aliases(attribute, value)
    return frozenset((phrase(value), *map(phrase, aliases), *_OTHER_WORDS.get(value, ())))


def _is_common(words: Phrase) -> bool:
    for word in words:  # noqa: SIM110  Three times as fast as all() on so few words.
        if not (word in EMPTY or is_number(word) or word[-1] in "*=<>+#"):
            return False
    return True


def _can_be_followed(fact: Fact) -> bool:
    return fact.seen_in == "text" or fact.predicate in lexicon.RELATIONS or fact.predicate in DATA["sides"]
