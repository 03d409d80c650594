"""This module marks what each sentence of a step mentions: nodes, relations, values and images."""

import re

from hopweave.graphs.routes.sights import SHOWS
from hopweave.records import PHOTO, Sight
from hopweave.scoring.grounded.cues import WEAK
from hopweave.scoring.grounded.index import Meaning, PhraseIndex
from hopweave.scoring.grounded.marks import Mention, RelationCue, Sentence, ValueMention
from hopweave.scoring.grounded.words import DATA, EMPTY, Phrase, is_number, listed, phrases, split, stem

_NUMBERS = {word: n for name in ("ordinals", "numerals") for n, word in enumerate(DATA[name].split(), 1)}
_IMAGES, _ORDINALS = listed("images"), listed("ordinals")
_CITING = _IMAGES | _ORDINALS | {"table", "figure"}
_NUMBERED = listed("numbered") | _IMAGES
_POINTING = _NUMBERED | {f"{word}s" for word in _NUMBERED}
_NAMING, _ABBREVIATIONS = listed("naming"), listed("abbreviations")
_ARTICLES = frozenset(("a", "an", "the", "that", "this", "its"))
_PLACING = frozenset(("in", "from", "of", "on", "at", "to", "within"))
_SHOWING = ("of", "showing", "with")
_LONGEST_VALUE = 16
_STOP = re.compile(r"[;\n]|[.!][\"')]? ")
_RELATIVE = frozenset(("who", "whom", "that", "which", "whose", "where"))
_SIDES = {
    words: (predicate, bool(backwards))
    for predicate, both in DATA["sides"].items()
    for backwards, entries in enumerate(both)
    for words in phrases(entries)
}
_ROLES: dict[Phrase, tuple[str, str]] = {
    **{words: (name, "") for name in ("negations", "doubts", "turns", "idioms") for words in phrases(DATA[name])},
    **{
        words: (name, sort)
        for name in ("pronouns", "nouns")
        for sort in DATA[name]
        for words in phrases(DATA[name][sort])
    },
    **dict.fromkeys(_SIDES, ("sides", "")),
}
_OPENERS = frozenset(words[0] for words in _ROLES)


def sentences(index: PhraseIndex, step: int, text: str) -> list[Sentence]:
    words, gaps = split(text)
    count = len(words)
    words += ("", "", "")  # So that looking ahead, or behind the first word, needs no check.
    sentence = Sentence(step, words, gaps, 0)
    found = [sentence]
    openers, stems, has_tables = index.openers, index.stems, index.has_tables
    at = 0
    while at < count:
        word, gap = words[at], gaps[at]
        if gap != " " and at:
            if _STOP.search(gap) and words[at - 1] not in _ABBREVIATIONS:
                sentence.end = at
                sentence = Sentence(step, words, gaps, at)
                found.append(sentence)
            elif "," in gap or ":" in gap:
                sentence.negated = sentence.doubted = False
        end = (
            (word in _CITING and _image(index, sentence, at))
            or (word in _IMAGES and index.photos and _photo(index, sentence, at))
            or (word in openers and _phrase(index, sentence, at))
            or (word in _POINTING and _pointer(sentence, at))
            or (word in _OPENERS and _role(sentence, at))
        )
        if not end:
            end = at + 1
            sentence.rest[word] = at
            if word not in EMPTY:
                if predicates := stems.get(stem(word)):
                    _add_cue(sentence, RelationCue(at, end, predicates, sentence.negated, word in WEAK))
                elif has_tables and is_number(word) and words[at - 1] not in _NAMING:
                    _add_cell(sentence, at, end, weak=False)
        at = end
    sentence.end = count
    return found


def _image(index: PhraseIndex, sentence: Sentence, at: int) -> int:
    word, following = sentence.words[at : at + 2]
    if not _is_joined(sentence, at + 1):
        return 0
    end = at + 2
    if word in _ORDINALS:
        number = _NUMBERS[word] if following in _IMAGES else None
    elif word in _IMAGES:
        number = int(following) if following.isdecimal() and len(following) < 3 else _NUMBERS.get(following)
    else:
        end = _number_end(sentence, at + 1)
        number = index.exhibits.get(tuple(sentence.words[at:end]))
    if number is None:
        return 0
    sentence.images.append((at, number))
    sentence.pointers += range(at + 1, end)
    if number in index.photos and not _is_where(sentence.words, at):
        _add_mention(sentence, Mention(at, end, Meaning(nodes=(index.photos[number],))))
    return end


def _is_where(words: list[str], at: int) -> bool:
    """Whether an image is named as the place of something, and not as what a fact is about."""
    before = at - 1 - (words[at - 1] in _ARTICLES)
    return words[before] in _PLACING and words[before - 1] != "photographer"


def _photo(index: PhraseIndex, sentence: Sentence, at: int) -> int:
    """Marks "the photograph of a bench and a dog", or else a bare "that photograph", which points back."""
    words, end = sentence.words, at + 1
    photos = set(index.photos)
    sights: list[Sight] = []
    while words[end] in (("and",) if sights else _SHOWING):
        start = end + 1 + (words[end + 1] in _ARTICLES)
        stop = start + max((n for n in (1, 2, 3) if tuple(words[start : start + n]) in index.meanings), default=0)
        meaning = index.meanings.get(tuple(words[start:stop]), Meaning())
        things = [node for node in meaning.nodes or meaning.near if node.id in index.shown and node.image in photos]
        if not things:
            break
        photos, end = {thing.image for thing in things}, stop
        sights.append(Sight(relation=SHOWS, name=things[0].name))
    if sights:
        nodes = tuple(photo for number, photo in index.photos.items() if number in photos)
        _add_mention(sentence, Mention(at, end, Meaning(nodes=nodes, sights=tuple(sights))))
    elif not _is_where(words, at):
        sentence.mentions.append(Mention(at, end, points=PHOTO))
    return end


def _pointer(sentence: Sentence, at: int) -> int:
    """Passes over "step 2" or "images 1 and 3", whose numbers are neither cells nor answers."""
    words, end = sentence.words, at + 1
    if not (_is_joined(sentence, end) and is_number(words[end])):
        return 0
    end = _number_end(sentence, end)
    is_open = words[at] not in _NUMBERED
    while is_open and words[end]:
        is_open = words[end] not in ("and", "or", "to")
        following = end if is_open else end + 1
        if not words[following].isdecimal() or (is_open and sentence.gaps[end] != ", "):
            break
        end = following + 1
    sentence.rest[words[at]] = at
    sentence.pointers += range(at + 1, end)
    return end


def _is_joined(sentence: Sentence, at: int) -> bool:
    """Whether a word goes with the one before it, unlike the 2 of "In the image, 2 are red"."""
    if not sentence.words[at]:
        return False
    gap = sentence.gaps[at].strip()
    return gap in ("", "_", "-") or (gap == "." and sentence.words[at - 1] in _ABBREVIATIONS)


def _number_end(sentence: Sentence, at: int) -> int:
    """The end of an exhibit's number, which may have two parts, as in "Table 2-1" or "Table A.1"."""
    return at + 2 if sentence.words[at + 1].isdecimal() and sentence.gaps[at + 1] in ("-", ".") else at + 1


def _phrase(index: PhraseIndex, sentence: Sentence, at: int) -> int:
    words = sentence.words
    for length in index.lengths.get((words[at], words[at + 1]), (1,)):
        end = at + length
        meaning = index.meanings.get(tuple(words[at:end]))
        if meaning is None or (words[at] in ("left", "right") and not _is_place(words, at)):
            continue
        named = bool(meaning.nodes or meaning.near or meaning.columns)
        if meaning.shy and not _is_set_off(sentence, at, end):
            named = False
        if named:
            if meaning.columns:
                sentence.columns = tuple(dict.fromkeys(sentence.columns + meaning.columns))
            if meaning.nodes or meaning.near:
                _add_mention(sentence, Mention(at, end, meaning, owner=words[end] == "'s"))
            if meaning.sights is not None:
                sentence.images += [(i, int(words[i + 1])) for i in range(at, end - 1) if words[i] == "image"]
        if meaning.values and not sentence.doubted:
            sentence.values.append(ValueMention(at, end, sentence.negated, meaning.values, weak=named))
        if meaning.cell_in:
            _add_cell(
                sentence, at, end, weak=named or not is_number(words[at]), columns=() if named else meaning.cell_in
            )
        if predicates := meaning.predicates or (length == 1 and not named and index.stems.get(stem(words[at]))):
            _add_cue(sentence, RelationCue(at, end, predicates, sentence.negated, "_".join(words[at:end]) in WEAK))
        elif not named and (words[at] in EMPTY or words[at] in _OPENERS) and length == 1 and not meaning.values:
            return 0
        elif not (named or meaning.values or meaning.cell_in):
            continue
        return end
    return 0


def _is_set_off(sentence: Sentence, start: int, end: int) -> bool:
    """Whether a common word is used as a name. An article cannot stand before a comma."""
    if sentence.gaps[start].endswith(('"', "'")) or sentence.words[start - 1] in _NAMING:
        return True
    if sentence.words[start] == "a":
        return sentence.gaps[end][:1] != " "
    return sentence.words[start - 1] == "the" and sentence.words[end : end + 2] == ["in", "image"]


def _is_place(words: list[str], at: int) -> bool:
    """Whether "left" or "right" is a part of the picture, unlike in "right in the middle"."""
    stressing = words[at + 1] in ("in", "at", "next", "by", "beside", "there", "above", "below")
    return not (_is_side(words, at) or (stressing and words[at - 1] not in ("the", "far", "is")))


def _is_side(words: list[str], at: int) -> bool:
    """Whether "left" or "right" places one thing by another, and not in the picture."""
    if words[at - 1] in ("'s", "its", "his", "her", "their"):
        return words[at - 2] not in _IMAGES
    after = [word for word in words[at + 1 : at + 6] if word not in ("hand", "side", "the", "that", "this", "its")]
    return after[:1] == ["of"] and not {*after[1:2]} & {
        *_IMAGES,
        *_ORDINALS,
        "scene",
        "shot",
        "centre",
        "center",
        "two",
    }


def _role(sentence: Sentence, at: int) -> int:
    words = sentence.words
    key = tuple(words[at : at + 3])
    while key and key not in _ROLES:
        key = key[:-1]
    if not key:
        return 0
    (role, sort), end = _ROLES[key], at + len(key)
    sentence.rest[key[0]] = at
    if role == "negations":
        sentence.negated = sentence.denies = words[end] != "only"
    elif role == "doubts":
        sentence.doubted = sentence.denies = True
    elif role == "turns":
        sentence.negated = sentence.doubted = False
    elif role == "sides":
        if key[0] not in ("left", "right") or _is_side(words, at):
            predicate, backwards = _SIDES[key]
            _add_cue(sentence, RelationCue(at, end, frozenset((predicate,)), sentence.negated, backwards=backwards))
    elif role == "pronouns" or (role == "nouns" and words[end] not in _RELATIVE):
        owner = (role == "nouns" and words[end] == "'s") or (sort == "owner" and words[end] not in EMPTY)
        sentence.mentions.append(Mention(at, end, points=sort, owner=owner))
    return end


def _add_mention(sentence: Sentence, mention: Mention) -> None:
    before = mention.start - 1 - (sentence.words[mention.start - 1] == "the")
    denied = sentence.negated and sentence.words[before] in ("not", "than", "of", "unlike", "nor")
    if denied and not sentence.is_list and not any(cue.negated for cue in sentence.cues):
        sentence.negated = False  # "Ana, not Ben, owns it" denies Ben alone.
        return
    sentence.mentions.append(mention)


def _add_cue(sentence: Sentence, cue: RelationCue) -> None:
    """Adds a cue, or joins it to the one before it, as the words of "wrote a poem" are one cue."""
    if sentence.doubted:
        return
    last = sentence.cues[-1] if sentence.cues else None
    parted = sentence.mentions and last and sentence.mentions[-1].start >= last.end
    if last is None or parted or cue.start - last.end > 3 or "and" in sentence.words[last.end : cue.start]:
        sentence.cues.append(cue)
        return
    if last.weak == cue.weak:
        last.predicates |= cue.predicates
    elif last.weak:
        last.predicates, last.weak = cue.predicates, False
    last.end, last.backwards = cue.end, last.backwards or cue.backwards


def _add_cell(sentence: Sentence, start: int, end: int, *, weak: bool, columns: tuple[str, ...] = ()) -> None:
    """Adds a cell's value, or joins it to the one before it, as the numbers of "22.4 ± 1.0" are one value."""
    words, gap = tuple(sentence.words[start:end]), sentence.gaps[start]
    last = sentence.values[-1] if sentence.values else None
    joined = gap == "-" or gap.strip() in ("±", "(", "/")
    if joined and last and last.end == start and len(last.words) < _LONGEST_VALUE and not (weak or last.weak):
        last.words, last.end = last.words + words, end
    elif not sentence.doubted:
        sentence.values.append(ValueMention(start, end, sentence.negated, words=words, columns=columns, weak=weak))
