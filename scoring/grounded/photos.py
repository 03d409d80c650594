"""This module reads what a sentence finds in a world's photos: what they show, how many, and what is described."""

from collections.abc import Iterator

from hopweave.graphs import lexicon
from hopweave.graphs.routes.sights import AREA, COUNT_OF, SHOWS, percent_of
from hopweave.graphs.words import plural
from hopweave.records import PHOTO, Fact, Node
from hopweave.scoring.grounded.claims import ReadingState
from hopweave.scoring.grounded.marks import Mention, Sentence
from hopweave.scoring.grounded.reference import Reference
from hopweave.scoring.grounded.words import DATA, phrase

_NUMERALS = {word: str(number) for number, word in enumerate(DATA["numerals"].split(), 1)}


def read_photos(reading: ReadingState, sentence: Sentence, reference: Reference) -> None:
    """Notes the seen facts that a sentence states by saying where something is, what it is, or how many there are."""
    if sentence.doubted:
        return
    for predicate in sorted(name for name in reference.asked if name.startswith(COUNT_OF)):
        _read_count(reading, sentence, predicate)
    if AREA in reference.asked:
        _read_area(reading, sentence)
    for mention in sentence.mentions:
        if mention.meaning and mention.meaning.sights is not None:
            _read_description(reading, sentence, mention, reference)
        elif mention.meaning and any(_is_thing(node) for node in mention.meaning.nodes + mention.meaning.near):
            _read_subject(reading, sentence, mention, reference)


def _read_description(reading: ReadingState, sentence: Sentence, mention: Mention, reference: Reference) -> None:
    """To repeat a description states nothing. To add its image, or its thing's name, states what it rests on."""
    assert mention.meaning
    if not mention.nodes and not sentence.denies:
        reading.invent(_cited_photo(reading, sentence), SHOWS, None, "image")
        mention.used = True
    cited = {number for at, number in sentence.images if not mention.start <= at < mention.end}
    named = {node.id for other in sentence.mentions if _is_name(other) for node in other.nodes}
    parts = {part for sight in mention.meaning.sights or () for part in (sight.value, sight.name) if part}
    for node in (node for node in mention.nodes if node.image in cited or node.id in named):
        for fact in (fact for fact in reference.facts if fact and fact.seen_in == "image"):
            ends = [reading.index.nodes[end] for end in (fact.subject, fact.object) if end]
            words = {fact.value} if fact.value else {end.name for end in ends if end is not node}
            if ends[0].image == node.image and not parts.isdisjoint(words):
                reading.affirm(fact, negated=sentence.denies)


def _read_subject(reading: ReadingState, sentence: Sentence, mention: Mention, reference: Reference) -> None:
    """A name that the text or the question gave must be found in its image. Any other is itself the finding."""
    if mention.used and any(claim.sentence == reading.position for claim in reading.astray):
        return  # It is named in passing, for something that is off the chain.
    index, cited = reading.index, {number for _, number in sentence.images}
    facts = [fact for node in mention.nodes if (fact := index.shown.get(node.id))]
    known = reading.named.keys() | {
        node.id for other in sentence.mentions if other is not mention for node in other.nodes
    }
    for fact in (fact for fact in facts if fact.id in reading.wanted):
        thing = index.nodes[str(fact.object)]
        is_finding = thing.name not in reference.described and not known.isdisjoint((fact.subject, thing.id))
        if thing.image in cited or is_finding:
            reading.affirm(fact, negated=sentence.denies)
            reading.remember([index.nodes[fact.subject]])
            mention.used = True
            return
    if mention.used or sentence.cues or sentence.values or sentence.denies or len(cited) != 1:
        return
    if facts and SHOWS in sentence.rest:
        reading.affirm(facts[0])
        mention.used = True
    elif not mention.nodes:
        reading.invent(_cited_photo(reading, sentence), SHOWS, None, "image")
        mention.used = True


def _read_count(reading: ReadingState, sentence: Sentence, predicate: str) -> None:
    photo = _cited_photo(reading, sentence) or next((node for node in reading.recent() if node.type == PHOTO), None)
    for at, number in _numbers_of(sentence, predicate.removeprefix(COUNT_OF)):
        facts: list[Fact] = reading.index.attributes.get(photo.id, []) if photo else []
        if fact := next((fact for fact in facts if (fact.predicate, fact.value) == (predicate, number)), None):
            reading.affirm(fact, negated=sentence.denies)
        elif not sentence.denies:
            reading.invent(photo, predicate, number, "image")
        for mention in sentence.mentions:
            mention.used |= 0 < mention.start - at <= 2


def _numbers_of(sentence: Sentence, noun: str) -> Iterator[tuple[int, str]]:
    """Where a number stands before the noun, as in "3 dogs" or "two small dogs", and which it is."""
    nouns = {noun, lexicon.TYPE_NOUNS.get(noun, noun)}
    forms = {word for one in nouns for form in (one, plural(one)) for word in phrase(form) if word != "of"}
    for at in range(sentence.start, sentence.end):
        number = _NUMERALS.get(sentence.words[at], sentence.words[at])
        if number.isdecimal() and at not in sentence.pointers and not forms.isdisjoint(sentence.words[at + 1 : at + 3]):
            yield at, number


def _read_area(reading: ReadingState, sentence: Sentence) -> None:
    """Nobody can see an exact share of a picture, so one within a factor of two is right."""
    places = (at for at in range(sentence.start, sentence.end) if sentence.gaps[at + 1].startswith("%"))
    for at in (at for at in places if sentence.words[at].isdecimal()):
        before = (mention for mention in reversed(sentence.mentions) if mention.end <= at)
        things = [node for mention in before for node in mention.nodes if _is_thing(node)][:1]
        for thing in things:
            said = int(sentence.words[at])
            for fact in (fact for fact in reading.index.attributes.get(thing.id, ()) if fact.predicate == AREA):
                if said / 2 <= percent_of(fact) <= said * 2:
                    reading.affirm(fact, negated=sentence.denies)
                else:
                    reading.invent(thing, AREA, f"{said}%", "image")


def _cited_photo(reading: ReadingState, sentence: Sentence) -> Node | None:
    return reading.index.photos.get(sentence.images[0][1]) if sentence.images else None


def _is_name(mention: Mention) -> bool:
    return mention.meaning is not None and mention.meaning.sights is None


def _is_thing(node: Node) -> bool:
    return node.image is not None and node.type != PHOTO
