"""This module finds what a paper's own passages say of the labels in its tables, each with its span."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from hopweave.graphs.papers.labels import CITATION, names, pattern_of
from hopweave.graphs.papers.lines import MARKED
from hopweave.graphs.papers.prose import sentences
from hopweave.graphs.papers.tables import LABEL, MARK, TableIndex
from hopweave.papers import BibliographyEntry
from hopweave.records import Fact, Node, Origin, World

DEFINES, ANNOTATES, LISTED_AS, CITED_FOR = "defines", "annotates", "is listed as", "is cited for"
SPEAKS_OF, DESCRIBES = "speaks of", "describes"
GAP, CUT = "___", "…"

_QUOTED_WORDS = 24
"""The most on each side of a gap."""
_MIN_QUOTED_WORDS = 7
_MAX_NOTE_WORDS = 25
_DEFINITION = r"(?:, |: | ?= ?| (?:denotes|stands for|refers to) )([^\W\d](?:[^;,.:=()]|\.(?=\S)){3,80})(?=[;,.(]|$)"
_CLAUSE = re.compile(r"(?:and|or|but|which|with|as|in|respectively)\b")
_LIST_JOINT = re.compile(r",? (?:and|or|e) |, ")


class Entity(NamedTuple):
    type: str
    name: str


class Statement(NamedTuple):
    """A text fact whose ends are not yet nodes."""

    subject: Entity
    predicate: str
    object: Entity
    passage: int
    span: tuple[int, int]


def find_statements(
    tables: TableIndex, legends: Sequence[int], references: Sequence[BibliographyEntry]
) -> Iterator[Statement]:
    """`legends[n - 1]` is the index of the passage with image n's caption and notes. References come last."""
    texts = [passage.text for passage in tables.world.passages]
    labels = tables.labels()
    for image, index in enumerate(legends, 1):
        marks = [mark for shown, _, predicate, mark in tables.bearers if (shown, predicate) == (image, MARKED)]
        yield from _notes(texts[index], index, dict.fromkeys(marks), image)
    if references:
        listed = texts.pop()
        for reference in references:
            entry = entry_of(reference)
            span = listed.index(entry), listed.index(entry) + len(entry)
            work = Entity("work", str(reference.title).rstrip("."))
            yield Statement(work, LISTED_AS, Entity(LABEL, reference.mark), len(texts), span)
    for index, text in enumerate(texts):
        for span in sentences(text):
            sentence = text[slice(*span)]
            named = [label for label in labels if any(map(str.isalpha, label)) and names(sentence, label)]
            found = list(_definitions(sentence, named)) if index in legends else []
            if not found:
                found = [*_citations(sentence, named, references), *_remarks(sentence, named)]
            yield from (Statement(*triple, index, span) for triple in found)


def entry_of(reference: BibliographyEntry) -> str:
    """A reference as its list shows it."""
    return f"{reference.mark} “{reference.title}”"


def quoted_in(name: str) -> list[str]:
    """The runs of a passage's own words that an entity's name is made of."""
    return [piece.strip() for piece in name.replace(CUT, GAP).split(GAP)]


def with_statements(world: World, statements: Iterable[Statement], origin: Origin) -> World:
    """The world with a fact for each statement. One that is made twice keeps its first span."""
    nodes, facts = list(world.nodes), list(world.facts)
    ids = {Entity(node.type, node.name): node.id for node in nodes if node.image is None}
    known = {(fact.subject, fact.predicate, fact.object) for fact in facts}
    for subject, predicate, object, passage, span in statements:
        for entity in (subject, object):
            if entity not in ids:
                ids[entity] = f"e{len(ids)}"
                nodes.append(Node(id=ids[entity], name=entity.name, type=entity.type))
        if (triple := (ids[subject], predicate, ids[object])) not in known:
            known.add(triple)
            facts.append(
                Fact(
                    id=f"t{len(facts)}",
                    subject=ids[subject],
                    predicate=predicate,
                    object=ids[object],
                    seen_in="text",
                    origin=origin,
                    passage=passage,
                    span=span,
                )
            )
    return replace(world, nodes=nodes, facts=facts)


_Triple = tuple[Entity, str, Entity]


def _notes(legend: str, index: int, marks: Iterable[str], image: int) -> Iterator[Statement]:
    """Every table has its own "a" and "*", so a mark's type says whose it is."""
    for mark in marks:
        found = list(re.finditer(rf"(?<=\n){re.escape(mark)} (.+)", legend))
        if len(found) == 1:
            note = found[0][1][slice(*next(sentences(found[0][1])))].rstrip(".")
            quote = " ".join(note.split()[:_MAX_NOTE_WORDS])
            yield Statement(Entity("note", quote), ANNOTATES, Entity(mark_type(image), mark), index, found[0].span())


def mark_type(image: int | None) -> str:
    return f"{MARK} of image {image}"


def _definitions(sentence: str, labels: Iterable[str]) -> Iterator[_Triple]:
    """As legends have them: "Ho, observed heterozygosity; He, expected heterozygosity"."""
    for label in labels:
        match = re.search(rf"(?:^|[;:,] |^\S ){re.escape(label)}{_DEFINITION}", sentence)
        if match and not _CLAUSE.match(match[1]) and not any(names(match[1], other) for other in labels):
            yield Entity("term", match[1].strip()), DEFINES, Entity(LABEL, label)


def _citations(sentence: str, labels: Iterable[str], references: Sequence[BibliographyEntry]) -> Iterator[_Triple]:
    for label in labels:
        for reference in references:
            if names(sentence, f"{label} {reference.mark}"):
                yield Entity(LABEL, reference.mark), CITED_FOR, Entity(LABEL, label)


def _remarks(sentence: str, labels: Iterable[str]) -> Iterator[_Triple]:
    """The sentence around a name, with a gap in its place. Names that are listed together share one remark."""
    mentions = _mentions(sentence, labels)
    breaks = [0]
    for before, after in pairwise(mentions):
        breaks.append(breaks[-1] + (not _LIST_JOINT.fullmatch(sentence, before[1], after[0])))
    for _, group in groupby(zip(breaks, mentions, strict=False), key=lambda pair: pair[0]):
        run = [mention for _, mention in group]
        joints = [sentence[before[1] : after[0]] for before, after in pairwise(run)]
        lead, tail = sentence[: run[0][0]].split(" "), sentence[run[-1][1] :].rstrip(".").split(" ")
        quote = _lead_in(lead) + GAP.join(["", *joints, ""]) + _lead_out(tail)
        if len(re.findall(r"[^\W\d_]{2,}", CITATION.sub("", quote))) >= _MIN_QUOTED_WORDS:
            yield from ((Entity("remark", quote), SPEAKS_OF, Entity(LABEL, label)) for _, _, label in run)


def _lead_in(words: Sequence[str]) -> str:
    """A long run is cut where a clause begins, if one does within reach."""
    kept = " ".join(words[-_QUOTED_WORDS:])
    return kept if len(words) <= _QUOTED_WORDS else f"{CUT} {re.sub(r'^.*?[,;:] (?=.{20})', '', kept, count=1)}"


def _lead_out(words: Sequence[str]) -> str:
    kept = " ".join(words[:_QUOTED_WORDS])
    return kept if len(words) <= _QUOTED_WORDS else f"{re.sub(r'(?<=.{20})[,;:] [^,;:]*$', '', kept)} {CUT}"


def _mentions(sentence: str, labels: Iterable[str]) -> list[tuple[int, int, str]]:
    """Where the sentence uses a label as a name. Plain words, like "life expectancy", can be guessed from a remark."""
    found: list[tuple[int, int, str]] = []
    for label in sorted(labels, key=len, reverse=True):
        coined = any(letter.isupper() or letter.isdigit() for letter in label[1:])
        for match in pattern_of(label).finditer(sentence):
            proper = len(label) > 2 and match.start() > 0 and match[0][0].isupper()
            if (coined or proper) and all(match.end() <= start or end <= match.start() for start, end, _ in found):
                found.append((*match.span(), label))
    return sorted(found)
