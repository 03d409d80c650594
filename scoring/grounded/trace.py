"""This module reads all of a model's steps, and finds where they state each of the question's steps."""

from collections.abc import Sequence

from msgspec import Struct

from hopweave.scoring.grounded.attributes import read_attributes
from hopweave.scoring.grounded.claims import Assertion, ReadingState
from hopweave.scoring.grounded.frames import read_twins
from hopweave.scoring.grounded.gaps import Gap
from hopweave.scoring.grounded.looks import Look
from hopweave.scoring.grounded.marks import Sentence
from hopweave.scoring.grounded.photos import read_photos
from hopweave.scoring.grounded.reference import HIGHER, LOWER, Conclusion, Reference
from hopweave.scoring.grounded.relations import read_relations
from hopweave.scoring.grounded.results import gives
from hopweave.scoring.grounded.sentences import sentences
from hopweave.scoring.grounded.tables import read_cells, read_lines, read_quoted
from hopweave.scoring.grounded.words import listed

_COUNTING = listed("numerals") | {"none", "both", "all"}
_AGREEING, _DISAGREEING = listed("agreeing"), listed("disagreeing")
_RANKING = HIGHER | LOWER
_CONCLUDING = listed("concluding") | _RANKING


class StatedStep(Struct, frozen=True):
    """Where a trace states one of the question's steps."""

    sentence: int
    step: int
    credit: float


def read(reference: Reference, steps: Sequence[str]) -> ReadingState:
    index = reference.index
    reading = ReadingState(index, reference.wanted)
    reading.sentences = [sentence for step, text in enumerate(steps) for sentence in sentences(index, step, text)]
    for position, sentence in enumerate(reading.sentences):
        reading.position, before = position, len(reading.claims)
        if sentence.is_list:
            continue
        reading.resolve(sentence)
        if sentence.mentions and (sentence.cues or len(sentence.mentions) > 1):
            read_relations(reading, sentence)
        if index.twins and sentence.images:
            read_twins(reading, sentence)
        if index.has_tables:
            if index.quoted:
                read_quoted(reading, sentence)
            if sentence.values:
                read_cells(reading, sentence, reference.asked)
            read_lines(reading, sentence)
        if sentence.values and not (reference.counts and _counts(sentence)):
            read_attributes(reading, sentence, reference.asked, reference.nodes)
        if index.photos:
            read_photos(reading, sentence, reference)
        if reference.looks and any(look.share_in(sentence) == 1 for look in reference.looks.values()):
            # A look is a list, whose "on the left" or "stone" is easily taken to be said of the wrong thing.
            reading.claims[before:] = [one for one in reading.claims[before:] if one.fact or one.seen_in == "text"]
        for mention in sentence.mentions:
            if len(mention.nodes) == 1 or (mention.meaning and index.has_tables):
                reading.remember(mention.nodes)
    return reading


def statements(reference: Reference, reading: ReadingState) -> list[StatedStep | None]:
    """For each of the question's steps, where the trace first states it, unless it is taken back later."""
    stated: dict[str, StatedStep] = {}
    for claim in reading.claims:
        if claim.fact is None:
            stated = {id: found for id, found in stated.items() if not _contradicts(reference, claim, id)}
        elif claim.fact.id in reference.wanted:
            known = stated.get(claim.fact.id)
            if known is None or claim.credit > known.credit:
                stated[claim.fact.id] = StatedStep(claim.sentence, claim.step, claim.credit)
    found = [stated.get(fact.id) if fact else None for fact in reference.facts]
    if reference.index.has_tables:
        _imply_lines(reference, reading, found)
    for place, look in reference.looks.items():
        found[place] = _seen(reading, look)
    for place, conclusion in reference.conclusions.items():
        grounds = [ground for other in reference.question.steps[place].depends_on if (ground := found[other])]
        if grounds:
            found[place] = _concluded(reading, conclusion, max(ground.sentence for ground in grounds))
            # Going on with the right row shows that it was chosen.
            later = (found[other] for other, earlier in enumerate(reference.earlier) if place in earlier)
            found[place] = found[place] or next(filter(None, later), None)
    if reference.gap:
        found[-1] = _seen(reading, reference.gap)
    return found


def _counts(sentence: Sentence) -> bool:
    """Whether it is like "two of them are red", which says of no one thing that it is red."""
    named = any(mention.meaning for mention in sentence.mentions)
    return not named and any(word.isdecimal() or word in _COUNTING for word in sentence.rest)


def _seen(reading: ReadingState, look: Look | Gap) -> StatedStep | None:
    """The first of the sentences that find the most of a look, or of a gap."""
    shares = [look.share_in(sentence) for sentence in reading.sentences]
    if not any(shares):
        return None
    position = shares.index(max(shares))
    return StatedStep(position, reading.sentences[position].step, shares[position])


def _contradicts(reference: Reference, claim: Assertion, id: str) -> bool:
    fact = reference.index.facts[id]
    if claim.denied or claim.value is None or claim.subject is None:
        return claim.denied is fact
    return (claim.subject.id, claim.predicate) == (fact.subject, fact.predicate)


def _imply_lines(reference: Reference, reading: ReadingState, found: list[StatedStep | None]) -> None:
    """Counts the steps that find a row or a column as stated, if one of its cells is read."""
    for place, fact in enumerate(reference.facts):
        if fact and reference.finds_line(place) and not found[place]:
            line = reference.index.nodes[fact.subject]
            for claim in reading.claims:
                if claim.value is not None and (claim.subject is line or claim.predicate == line.name):
                    found[place] = StatedStep(claim.sentence, claim.step, 1.0)
                    break


def _concluded(reading: ReadingState, conclusion: Conclusion, since: int) -> StatedStep | None:
    for position in (*range(since, len(reading.sentences)), *range(since)):
        sentence = reading.sentences[position]
        if conclusion.agrees is not None:
            is_reached = position >= since and _verdict(sentence) == conclusion.agrees
        else:
            is_final = not _CONCLUDING.isdisjoint(sentence.rest) and not sentence.negated
            is_reached = is_final and _concludes(sentence, conclusion)
        if is_reached:
            return StatedStep(position, sentence.step, 1.0)
    return None


def _verdict(sentence: Sentence) -> bool | None:
    """Whether a sentence answers a comparison with yes or with no, if it does either."""
    words = sentence.words[sentence.start : sentence.end]
    if "no" in (*words[:1], *words[-1:]):
        return False
    agrees, disagrees = not _AGREEING.isdisjoint(words), not _DISAGREEING.isdisjoint(words)
    return None if agrees == disagrees or sentence.doubted else agrees != sentence.denies


def _concludes(sentence: Sentence, conclusion: Conclusion) -> bool:
    if conclusion.answers:
        return all(gives(sentence, answer) for answer in conclusion.answers)
    named = [
        m for m in sentence.mentions if m.meaning and any(node.type != "column" and node.image for node in m.nodes)
    ]
    ranks = [(sentence.rest[word], 1 if word in HIGHER else -1) for word in _RANKING.intersection(sentence.rest)]
    if not (conclusion.rank and ranks and named):
        said = {node.id for mention in named[-1 if conclusion.rank else 0 :] for node in mention.nodes}
        return conclusion.nodes <= said if not conclusion.rank else bool(conclusion.nodes & said)
    at, rank = max(ranks)
    before, after = [m for m in named if m.start < at], [m for m in named if m.start > at]
    than = sentence.words[at] in ("<", ">", "exceeds") or sentence.rest.get("than", -1) > at
    if than and before and after:
        winner = before[-1] if rank == conclusion.rank else after[0]
        chosen = [winner, *(after[-1:] if sentence.rest.get("so", -1) > at else ())]
    elif rank == conclusion.rank or than:
        chosen = after[:1] or before[-1:]
        if before and "," not in "".join(sentence.gaps[before[-1].end : at + 1]):
            chosen = before[-1:]
    else:
        return False
    return any(node.id in conclusion.nodes for node in chosen[-1].nodes)
