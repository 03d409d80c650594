"""The small parts of a sentence: names, nouns, looks, and the clause that a hop becomes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from random import Random
from tomllib import loads

from hopweave.graphs import lexicon
from hopweave.graphs.descriptions import DEPICTS
from hopweave.graphs.encyclopedia import subjects
from hopweave.graphs.graph import Link
from hopweave.graphs.photos.pointers import landmark_phrase
from hopweave.graphs.words import indefinite, listed
from hopweave.prompts.grammar.names import mention
from hopweave.prompts.grammar.vocabulary import relation_of
from hopweave.records import Fact, Node, Operation, Sight

DATA = loads(files("hopweave.prompts.corpus").joinpath("phrases.toml").read_text(encoding="utf-8"))
_PAST_PASSIVE = re.compile(r"was (\w+ed) by")
_NAMES_ITS_OBJECT = re.compile(r"(.+?) the ([a-z]+(?: [a-z]+)?)(?<! of)(?<! in)(?<! to)(?<! for)(?<! by)")
_MADE_BY = re.compile(r"was (?:painted|made|sculpted|drawn) (by .*)")
_PASSIVE = re.compile(r"(?:was|is) ((?:\w+ed|held|made|built|bought|taken|lent|written|fed)(?: after| for)? by .*)")
_OF = "of {}"
WORKS = ("painting", "sculpture", "drawing", "print", "book", "film", "work")
_INSTITUTION = re.compile("|".join(rf"\b{word}\b" for word in DATA["institutions"]) + r"|museum\b")


@dataclass(frozen=True)
class Clause:
    """How a hop describes its result by its source, `{}`.

    If it is `direct`, the result is its subject ("painted {}"). If not, it ends on a gap ("{} belongs to").
    """

    noun: str
    text: str
    direct: bool
    naming: str = ""
    """What stands before a source that is a name, as "the family" does in "belongs to the family Felidae"."""

    other: bool = False

    @property
    def head(self) -> str:
        return f"other {self.noun}" if self.other else self.noun

    @property
    def is_person(self) -> bool:
        return self.noun in DATA["people"]

    def phrase(self, source: str) -> str:
        return self.text.replace("{}", source)

    @property
    def is_open(self) -> bool:
        """Whether the source stands last, so that it may be a long description."""
        return self.text.endswith("{}")

    def sharing(self, noun: str) -> "Clause":
        """This hop to the other one and the hop before it as one, as in "is held by the same museum as {}"."""
        text = DATA["sharing"].get(self.phrase(self.naming + "{}")) or self.phrase(f"the same {noun} as {{}}")
        return replace(self, text=text, naming="")

    def relative(self, source: str, *, alone: bool = True) -> str:
        """One that stands `alone` may be cut down, as in "the painting by X"."""
        text = self.phrase(source)
        if alone and self.noun in WORKS and (maker := _MADE_BY.fullmatch(self.text)):
            return maker[1].replace("{}", source)
        if alone and (self.noun, self.text) == ("artist", "painted {}"):
            return f"of {source}"
        if alone and not self.is_person and (passive := _PASSIVE.fullmatch(self.text)):
            return passive[1].replace("{}", source)
        if alone and self.text in DATA["sharing"].values():
            return text.removeprefix("is ")
        if self.direct:
            return f"{'who' if self.is_person else 'that'} {text}"
        if self.text == _OF:
            return text if alone else f"that {source} has"
        rest, _, last = text.rpartition(" ")
        if last in ("in", "to", "with", "at", "on", "from"):
            return f"{last} {'whom' if self.is_person else 'which'} {rest}"
        return f"{'whom' if self.is_person else 'that'} {text}"


def clause_of(hop: Operation, noun: str, rng: Random) -> Clause:
    predicate = str(hop.predicate)
    relation = relation_of(predicate)
    plain = relation.of_subject[0]
    if not hop.inverse and predicate in DATA["nouns"]:
        return Clause(DATA["nouns"][predicate], _OF, direct=False)
    if not hop.inverse and predicate in DATA["actives"]:
        return Clause(noun, f"{DATA['actives'][predicate]} {{}}", direct=True)
    if not (relation.of_object or hop.inverse) and noun in DATA["properties"]:
        return Clause(noun, _OF, direct=False)
    if not relation.of_object and (named := _NAMES_ITS_OBJECT.fullmatch(predicate)):
        verb, kind = named.groups()
        if hop.inverse:
            return Clause(noun, f"{verb} {{}}", direct=True, naming=f"the {kind} ")
        return Clause(kind, _OF if verb == "has" else f"{{}} {verb}", direct=False)
    if hop.inverse or relation.of_object:
        wordings = relation.of_subject if hop.inverse else relation.of_object
        return Clause(noun, rng.choice([one for one in wordings if one.endswith("{}")] or wordings), direct=True)
    if passive := _PAST_PASSIVE.fullmatch(predicate):
        return Clause(noun, f"{passive[1]} {{}}", direct=True)
    return Clause(noun, f"{{}} {plain.removesuffix(' {}')}", direct=False)


def name_of(node: Node, link: Link) -> str:
    """How a sentence refers to a node that has a name of its own."""
    if is_invented(link.fact) and node.image is None:
        return mention(node)
    if node.type in WORKS:
        return f"“{node.name}”"
    return with_the(node)


def with_the(node: Node) -> str:
    """A name, after "the" if it is that of an institution."""
    has_article = node.type != "person" and _INSTITUTION.search(node.name) and not node.name.startswith("The ")
    return f"the {node.name}" if has_article else node.name


def is_invented(fact: Fact) -> bool:
    return fact.origin == "invented"


def shown(look: Sequence[Sight]) -> str:
    """The things of a look, as they stand after "shows"."""
    return listed([_thing(sight) for sight in look])


def said(attribute: str, value: str, *, plural: bool = False, negated: bool = False) -> str:
    """A verb phrase for an attribute."""
    one, several = DATA["attributes"].get(attribute, ("is {}", "are {}"))
    if negated:
        one = one.replace("is", "is not", 1) if one.startswith("is ") else f"does not {several}"
    return str(several if plural else one).format(subjects.phrase(value) if attribute == DEPICTS else value)


def _thing(sight: Sight) -> str:
    value = str(sight.value)
    if sight.attribute == DEPICTS:
        return subjects.phrase(value)
    if sight.name is None:
        return f"something that {said(str(sight.attribute), value)}"
    if sight.attribute is None:
        return landmark_phrase(sight.name)
    noun = lexicon.phrase(sight.name)
    adjective = DATA["adjectives"].get(value, value)
    return indefinite(
        noun.replace(" of ", f" of {adjective} ") if noun.startswith("pair of ") else f"{adjective} {noun}"
    )
