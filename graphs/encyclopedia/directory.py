"""This module identifies entities across a corpus, so that each has the same node in every entry."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from hopweave.articles import Article, ArticleImage
from hopweave.graphs.encyclopedia.fields import FieldEntity, FieldStatement, kind_of, realm, statements
from hopweave.graphs.encyclopedia.names import key
from hopweave.graphs.lexicon import UNKNOWN_TYPE
from hopweave.hashing import digest
from hopweave.records import Node

_NAME_WORDS = range(2, 4)
"""A surname is taken for a full name of this many words. Longer ones end in a place, or in "the Elder"."""


@dataclass(slots=True)
class ListedArticle:
    """The title, kind and field statements that the directory keeps of an article."""

    title: str
    kind: str | None
    stated: list[FieldStatement]


class Directory:
    """All the entities of a corpus whose titles are distinct. `same` maps other names to an entity's own."""

    def __init__(self, articles: Iterable[Article], same: Mapping[str, str]) -> None:
        self.listings: dict[str, ListedArticle] = {}
        """By the key of the title, as `pictures` are."""
        self.pictures: dict[str, ArticleImage] = {}
        self._same = {key(other): name for other, name in same.items()}
        aliases: defaultdict[str, set[str]] = defaultdict(set)
        for article in articles:
            stated, title = statements(article), key(article.title)
            if article.pictures:
                self.pictures[title] = article.pictures[0]
            self.listings[title] = ListedArticle(article.title, kind_of(article, stated), stated)
            for alias in article.aliases:
                aliases[key(alias)].add(title)
        self._aliases = {alias: min(titles) for alias, titles in aliases.items() if len(titles) == 1}
        mentions = Counter(one.object for one in self._statements() if isinstance(one.object, FieldEntity))
        self._surnames = _surnames({self._name(mention) for mention in mentions if realm(mention.type) == "person"})
        self._nodes = self._settle(mentions)
        self.told: defaultdict[str, list[FieldStatement]] = defaultdict(list)
        """What the fields of other articles say about an entity, by its id."""
        for about, one in sorted({(one.about, one) for one in self._statements() if one.about}, key=repr):
            self.told[self.node(about).id].append(one)

    def subject(self, title: str) -> Node:
        """The node of an article's subject, without its picture."""
        return self._nodes["", key(title)]

    def node(self, mention: FieldEntity) -> Node:
        """Gives an entity's node. One that only prose names, and no field, is identified by its name and realm."""
        identity = self._identity(mention)
        return self._nodes.get(identity) or Node(id=_id(identity), name=self._name(mention), type=mention.type)

    def unwritten(self) -> Iterator[Node]:
        """Yields the entities that other articles state facts about, and that have no article of their own."""
        return (node for (realm, _), node in sorted(self._nodes.items()) if realm and node.id in self.told)

    def _statements(self) -> Iterator[FieldStatement]:
        return (one for listing in self.listings.values() for one in listing.stated)

    def _name(self, mention: FieldEntity) -> str:
        return self._same.get(key(mention.name), mention.name)

    def _identity(self, mention: FieldEntity) -> tuple[str, str]:
        """Gives the realm and the key that identify an entity. An article's subject has no realm."""
        name, where = key(self._name(mention)), realm(mention.type)
        if mention.target and (title := self._title(key(mention.target))):
            return "", title
        name = self._surnames.get(name, name) if where == "person" else name
        title = self._title(name)
        # The material "Silk" is not the painting "Silk".
        if title and realm(self.listings[title].kind or mention.type) == where:
            return "", title
        return where, name

    def _title(self, name: str) -> str | None:
        return name if name in self.listings else self._aliases.get(name)

    def _settle(self, mentions: Counter[FieldEntity]) -> dict[tuple[str, str], Node]:
        """Makes each entity's node, with its commonest type and longest name, unless an article gives them."""
        types: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        names: dict[tuple[str, str], str] = {}
        for mention, count in sorted(mentions.items(), key=lambda item: (len(self._name(item[0])), item[0][:2])):
            identity = self._identity(mention)
            types[identity][mention.type] += count
            names[identity] = self._name(mention)
        kinds = {identity: counts.most_common(1)[0][0] for identity, counts in types.items()}
        for title, listing in self.listings.items():
            names["", title] = listing.title
            kinds["", title] = listing.kind or kinds.get(("", title), UNKNOWN_TYPE)
        return {identity: Node(id=_id(identity), name=name, type=kinds[identity]) for identity, name in names.items()}


def _id(identity: tuple[str, str]) -> str:
    return digest(identity)[:16]


def _surnames(people: Iterable[str]) -> dict[str, str]:
    """The full name of each surname that only one person has, so that "Goya" is Francisco Goya."""
    bearers: defaultdict[str, set[str]] = defaultdict(set)
    for name in map(key, people):
        if len(name.split()) in _NAME_WORDS:
            bearers[name.split()[-1]].add(name)
    return {surname: min(names) for surname, names in bearers.items() if len(names) == 1}
