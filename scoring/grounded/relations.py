"""This module reads the relations that a sentence asserts: who did what to whom."""

from collections.abc import Iterator
from itertools import pairwise, product

from hopweave.graphs.geometry import SPATIAL
from hopweave.graphs.lexicon import WORN_TYPES
from hopweave.records import Fact, Node
from hopweave.scoring.grounded.claims import ReadingState
from hopweave.scoring.grounded.index import kind
from hopweave.scoring.grounded.marks import Mention, RelationCue, Sentence
from hopweave.scoring.grounded.words import EMPTY, listed

UNCONFIRMED = 0.5
"""The credit for the right two ends, joined by words that are not known to name any relation."""
_BACKWARDS = listed("backwards")
_GLUE = frozenset(("and", "the", "row", "rows", "as", "well", "also", "plus", "or"))
_PREPOSITIONS = frozenset(("in", "on", "at", "to", "for", "into"))


def read_relations(reading: ReadingState, sentence: Sentence) -> None:
    before = len(reading.claims)
    done: frozenset[str] = frozenset()
    for cue in sentence.cues:
        limit = next(
            (other.start for other in sentence.cues if other.start > cue.start and not other.weak), sentence.end
        )
        left = [mention for mention in reversed(sentence.mentions) if mention.end <= cue.start][:4]
        right = [mention for mention in sentence.mentions if cue.end <= mention.start < limit]
        if not right and cue.predicates & done:
            continue  # The tail of "invited Ben to dinner".
        if _read_cue(reading, sentence, cue, left, right):
            done = cue.predicates
    if len(reading.claims) == before and len(sentence.mentions) > 1 and not sentence.denies:
        _read_unknown(reading, sentence)


def _read_cue(
    reading: ReadingState, sentence: Sentence, cue: RelationCue, left: list[Mention], right: list[Mention]
) -> bool:
    """Takes the first pair of mentions that fits. A pair that is only a guess is taken if it is true."""
    false = None
    for first, second, sure in _pairs(reading, sentence, cue, left, right):
        ends = _ends(reading, sentence, cue, first, second)
        if ends is None:
            continue
        if _facts(reading, cue, *ends):
            _claim(reading, sentence, cue, *ends)
            return True
        if any(node in second.nodes for node in first.nodes) and not (first.meaning and second.meaning):
            continue  # In "the child is riding, as its legs show", nobody rides anybody.
        if false is None or (sure and not false[0].meaning):
            false = ends
        if sure:
            break
    if false is None or not (false[0].meaning or false[1].meaning):
        return False
    if cue.weak and not (_is_plain(sentence.words, cue, *false) or _is_only_reading(reading, sentence, cue, *false)):
        return False
    _claim(reading, sentence, cue, *false)
    return True


def _is_only_reading(
    reading: ReadingState, sentence: Sentence, cue: RelationCue, subject: Mention, to: Mention
) -> bool:
    """Whether a word with many uses can be taken at its word, since nothing else joins the two names."""
    named = bool(subject.meaning and to.meaning) and len(sentence.cues) == 1
    linked = _links(reading, subject, to) or _links(reading, to, subject)
    return named and not linked and not cue.predicates.isdisjoint(reading.index.ends)


def _pairs(
    reading: ReadingState, sentence: Sentence, cue: RelationCue, left: list[Mention], right: list[Mention]
) -> Iterator[tuple[Mention, Mention, bool]]:
    """Yields the possible subjects and objects of a cue in the active voice, and whether each pair is sure."""
    for near in right[:2]:
        for mention in left:
            yield mention, near, bool(mention.meaning and near.meaning and not mention.used)
    if len(right) > 1:  # "The one who hired Ben is Ana."
        for other in right[1:3]:
            yield other, right[0], bool(other.meaning and right[0].meaning)
    for other in left[1:]:
        if _PREPOSITIONS.isdisjoint(sentence.words[left[0].end : cue.start]):  # "Ben is the one Ana hired."
            yield left[0], other, bool(other.meaning and left[0].meaning)
        else:  # "Ana put the cup on a poster."
            yield other, left[0], bool(other.meaning and left[0].meaning)
    following = reading.sentences[reading.position + 1 : reading.position + 2]
    # "I need whoever hired Ben. That is Ana."
    if following and not (following[0].cues or following[0].is_list) and (left or right):
        reading.resolve(following[0])
        for reply in [mention for mention in following[0].mentions if mention.meaning][:1]:
            if not following[0].denies:
                yield (reply, right[0], False) if right else (left[0], reply, False)


def _ends(
    reading: ReadingState, sentence: Sentence, cue: RelationCue, first: Mention, second: Mention
) -> tuple[Mention, Mention] | None:
    """The pair as subject and object, or None if the relation joins no such things."""
    one, other = _kinds(first), _kinds(second)
    known = {ends for predicate in cue.predicates for ends in reading.index.ends.get(predicate, ())}
    if not known:
        stated = first.meaning and second.meaning and "person" in one | other and not reading.index.has_tables
        return (first, second) if stated or "organisation" in one | other else None
    forwards, backwards = not known.isdisjoint(product(one, other)), not known.isdisjoint(product(other, one))
    words = sentence.words
    plain = _is_plain(words, cue, first, second)
    if not (forwards or backwards or plain):
        return None
    passive = not {"by", "from"}.isdisjoint(words[cue.end : max(second.start, cue.end + 1)][:3])
    if any(name.endswith(" by") for name in cue.predicates.intersection(reading.index.ends)):
        passive = not (passive or words[cue.end - 1] == "by")  # "Was painted by" is passive already.
    if forwards != backwards and not plain:
        return (first, second) if forwards else (second, first)
    seen = not cue.predicates.isdisjoint(reading.index.seen)
    if seen and cue.predicates.isdisjoint(SPATIAL) and not plain:
        # Who holds what is plain from what they are, however it is put: "a flag is in her hand".
        if _facts(reading, cue, second, first):
            return second, first
        if _facts(reading, cue, first, second):
            return first, second
    if not seen and forwards == backwards:
        passive = passive or not _BACKWARDS.isdisjoint(words[max(cue.start - 4, 0) : cue.end + 1])
    owned = first.owner and 0 <= cue.start - first.end <= 1
    return (second, first) if passive ^ owned ^ cue.backwards else (first, second)


def _is_plain(words: list[str], cue: RelationCue, first: Mention, second: Mention) -> bool:
    """Whether it is "A hired B" or "A was hired by B" to the letter, so that even nonsense must be believed."""
    if not (first.meaning and second.meaning and first.end <= cue.start < second.start) or first.used:
        return False
    start = first.end + 3 * (words[first.end : first.end + 2] == ["in", "image"])
    between = " ".join(words[start : second.start]).removesuffix(" the")
    if between in cue.predicates:
        return True
    verb, _, said = between.partition(" ")
    if verb in ("was", "is") and said.endswith(" by") and said[:-3] in cue.predicates:
        return True
    return verb == "is" and said.endswith("ing") and said in cue.predicates


def _kinds(mention: Mention) -> set[str]:
    """Gives the sorts of node that a mention can mean, even if the cited image shows none of them."""
    meaning = mention.meaning
    return set(map(kind, mention.nodes or (meaning.nodes + meaning.near if meaning else ())))


def _links(reading: ReadingState, subject: Mention, to: Mention) -> list[Fact]:
    links = reading.index.links
    return [fact for one in subject.nodes for other in to.nodes for fact in links.get((one.id, other.id), ())]


def _facts(reading: ReadingState, cue: RelationCue, subject: Mention, to: Mention) -> list[Fact]:
    return [fact for fact in _links(reading, subject, to) if fact.predicate in cue.predicates]


def _claim(reading: ReadingState, sentence: Sentence, cue: RelationCue, subject: Mention, to: Mention) -> None:
    index = reading.index
    pairs = [(subject, to)]
    if len(sentence.mentions) > 2:
        pairs += [(subject, more) for more in _listed_with(sentence, to, subject)]
        pairs += [(more, to) for more in _listed_with(sentence, subject, to)]
    for one, other in pairs:
        if facts := _facts(reading, cue, one, other):
            fact = reading.best(facts)
            reading.affirm(fact, negated=cue.negated)
            if not index.has_tables:
                one.nodes, other.nodes = (index.nodes[fact.subject],), (index.nodes[str(fact.object)],)
        elif not cue.negated:
            predicate = min(cue.predicates, key=lambda name: (name not in index.ends, name))
            reading.invent(_first(one), predicate, _first(other), "image" if predicate in index.seen else "text")
        one.used = other.used = True


def _first(mention: Mention) -> Node | None:
    return min(mention.nodes, key=lambda node: node.type != "label", default=None)


def _listed_with(sentence: Sentence, mention: Mention, partner: Mention) -> Iterator[Mention]:
    """The others of "A, B and C", but for one that belongs to another relation."""
    onward = mention.start > partner.start
    others = [m for m in sentence.mentions if m.start != mention.start and (m.start > mention.start) == onward]
    last = mention
    for other in others if onward else reversed(others):
        start, end = (last.end, other.start) if onward else (other.end, last.start)
        between = [word for word in sentence.words[start:end] if word not in ("in", "image") and not word.isdigit()]
        if other.used or not other.meaning or not _GLUE.issuperset(between) or _kinds(other).isdisjoint(_kinds(last)):
            return
        if onward and "and" in between and any(0 <= tag.start - other.end < 5 for tag in sentence.cues):
            return
        yield other
        last = other


def _read_unknown(reading: ReadingState, sentence: Sentence) -> None:
    for first, second in pairwise(sentence.mentions):
        if not (first.meaning or second.meaning):
            continue
        facts = _links(reading, first, second) + _links(reading, second, first)
        for fact in (fact for fact in facts if fact.id in reading.wanted and fact.predicate not in SPATIAL):
            # "Her shirt" and "the man in a hat" need no verb.
            worn = fact.seen_in == "image" and reading.index.nodes[str(fact.object)].type in WORN_TYPES
            if worn or not EMPTY.issuperset(sentence.rest):
                reading.affirm(fact, credit=1.0 if worn else UNCONFIRMED)
                first.used = second.used = True
                break
