"""This module reads what a sentence says of a paper: what its text calls a row, and what a cell shows."""

from collections.abc import Container

from hopweave.graphs.papers.lines import LABELLED, MARKED
from hopweave.records import Fact, Node
from hopweave.scoring.grounded.claims import ReadingState
from hopweave.scoring.grounded.index import LINES, QUOTED
from hopweave.scoring.grounded.marks import Mention, Sentence, ValueMention
from hopweave.scoring.grounded.words import EMPTY, is_number, listed, phrase

_SUMS = (listed("higher") | listed("lower") | listed("concluding")) - {"so", "therefore", "thus", "hence", "gives"}
_LOOKS = frozenset(("row", "rows", "column", "table", "image", "line", "labelled", "labeled"))


def read_quoted(reading: ReadingState, sentence: Sentence) -> None:
    """Notes the paper's statements that a sentence quotes, retells or points at, as in "the missing name is X"."""
    index = reading.index
    named = {node.id: mention for mention in sentence.mentions if mention.meaning for node in mention.nodes}
    if index.quoted.keys().isdisjoint(named) and index.quoting.keys().isdisjoint(named):
        return
    quoted = [fact for id in named for fact in index.quoting.get(id, ())]
    for label, mention in named.items():
        for fact in index.quoted.get(label, ()):
            source = named.get(fact.subject)
            if not (source or fact.id in reading.wanted):
                continue
            if source is mention or (source and source.used and fact.id not in reading.wanted):
                continue
            rivals = any(other.predicate == fact.predicate and other.id not in reading.wanted for other in quoted)
            pointed = not rivals and not mention.used and not QUOTED[fact.predicate].isdisjoint(sentence.rest)
            if source or (fact.id in reading.wanted and (pointed or _retells(sentence, index.nodes[fact.subject]))):
                reading.affirm(fact, negated=bool(source) and sentence.denies)
                mention.used = True
                if source:
                    source.used = True
    for fact in quoted:
        source, sort = named[fact.subject], index.nodes[str(fact.object)].type
        others = (node for id, m in named.items() if m is not source and (node := index.nodes[id]).type == sort)
        other = next(others, None) or next((n for m in named.values() if m is not source for n in m.nodes), None)
        if other and fact.id in reading.wanted and not (source.used or sentence.denies or sentence.values):
            reading.invent(index.nodes[fact.subject], fact.predicate, other, "text")
            source.used = named[other.id].used = True


def _retells(sentence: Sentence, quotation: Node) -> bool:
    telling = set(phrase(quotation.name)) - EMPTY
    shared = len(telling.intersection(sentence.words[sentence.start : sentence.end]))
    return shared >= 4 or (shared >= 2 and 2 * shared >= len(telling))


def read_cells(reading: ReadingState, sentence: Sentence, asked: Container[str]) -> None:
    named = [m for m in sentence.mentions if m.meaning and any(node.type == "row" for node in m.nodes)]
    values = [value for value in sentence.values if value.words and (not named or named[0].start != value.start)]
    for value in values:
        if value.weak and not (EMPTY.issuperset(value.words) or set(value.columns).isdisjoint(sentence.columns)):
            value.weak = False
    firm = [value for value in values if not value.weak]
    sums = not _SUMS.isdisjoint(sentence.rest)
    for value in values:
        rows = [row for row in named if row.start != value.start]
        paired = len(rows) == len(firm) and not value.weak
        owners = [rows[firm.index(value)]] if paired else _owners(sentence, rows, value)
        lines = [node for owner in owners for node in owner.nodes if node.type == "row"]
        if not rows:
            lines = [node for node in reading.recent() if node.type == "row"][:6]
        cells = [fact for line in lines for fact in reading.index.attributes.get(line.id, ()) if _shows(fact, value)]
        cells = [fact for fact in cells if not sentence.columns or fact.predicate in sentence.columns] or [
            fact for fact in cells if fact.id in reading.wanted and _retells_column(sentence, fact)
        ]
        if value.weak or not rows:
            cells = [fact for fact in cells if fact.id in reading.wanted or (not value.weak and not sums)]
        if cells:
            reading.affirm(reading.best(cells), negated=value.negated)
        elif lines and not (value.weak or value.negated or sums or (not rows and _was_read(reading, value))):
            column = min(sentence.columns, key=lambda name: name not in asked, default=None)
            reading.invent(lines[0], column, " ".join(value.words), "image")
        else:
            continue
        for owner in owners:
            owner.used = True


def _owners(sentence: Sentence, rows: list[Mention], value: ValueMention) -> list[Mention]:
    """The rows named since the value before, unless this is "5 for B"."""
    after = [row for row in rows if row.start >= value.end][:1]
    if after and sentence.words[value.end] in ("for", "in") and after[0].start - value.end < 4:
        return after
    since = max((other.end for other in sentence.values if other.end <= value.start and not other.weak), default=0)
    before = [row for row in reversed(rows) if row.start < value.start]
    return [row for row in before if row.start >= since] or before[:1] or after


def _shows(fact: Fact, value: ValueMention) -> bool:
    """Tells whether a cell shows a value. The first number of "22.4 ± 1.0" is enough."""
    printed = phrase(str(fact.value))
    same = value.words == printed or (value.words == printed[:1] and is_number(printed[0]))
    return same and fact.predicate not in (LABELLED, MARKED)


def _retells_column(sentence: Sentence, fact: Fact) -> bool:
    return set(phrase(fact.predicate)) <= set(sentence.words[sentence.start : sentence.end])


def _was_read(reading: ReadingState, value: ValueMention) -> bool:
    return any(claim.fact and claim.fact.value and _shows(claim.fact, value) for claim in reading.claims[-24:])


def read_lines(reading: ReadingState, sentence: Sentence) -> None:
    """Notes a row's or a column's label or mark as stated, if the sentence finds that line in an image."""
    if sentence.denies or (not sentence.images and _LOOKS.isdisjoint(sentence.rest)):
        return
    for mention in sentence.mentions:
        if not mention.meaning or (mention.used and not sentence.images):
            continue
        if not (lines := [node for node in mention.nodes if node.type in LINES]):
            continue
        facts = [fact for line in lines for fact in reading.index.labels.get(line.id, ())]
        own = {node.id for node in mention.meaning.nodes}
        exact = [fact for fact in facts if fact.subject in own]
        wanted = [fact for fact in exact or facts if fact.id in reading.wanted]
        for fact in wanted:
            reading.affirm(fact)
        if exact and not (wanted or mention.used or sentence.values) and lines[0].type == "row":
            reading.affirm(exact[0])
        mention.used = True
