"""This module gives one word to each thing that a picture depicts, whatever a tag or a model calls it."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.resources import files

from hopweave.graphs.lexicon import UNKNOWN_TYPE, basic_sense
from hopweave.graphs.words import indefinite, plural, singular, term, words

_DATA = tomllib.loads(files(__package__).joinpath("subjects.toml").read_text(encoding="utf-8"))
_KINDS: dict[str, str] = {subject: kind for kind, subjects in _DATA["kinds"].items() for subject in (kind, *subjects)}
_SAME: dict[str, str] = {word: name for name, others in _DATA["same"].items() for word in (name.lower(), *others)}
_IMPLIED: dict[str, str] = {subject: wider for wider, subjects in _DATA["implied"].items() for subject in subjects}
_UNSEEN, _UNCOUNTABLE = frozenset(_DATA["unseen"]), frozenset(_DATA["uncountable"])
EVERYDAY = frozenset(_DATA["everyday"])
SLIGHT = frozenset(_DATA["slight"])
_COMMON = frozenset((*_KINDS, *EVERYDAY, *_UNCOUNTABLE, *_DATA["other"]))
_KNOWN = _COMMON | _UNSEEN | _SAME.keys() | _DATA["scenes"].keys()
_COUNTED = re.compile(r"\b(?:[Aa]n?|[Tt]wo|[Tt]hree|[Ss]everal|with(?: its| his| her| their)?) (?=([a-z]+)\b)")


@lru_cache(maxsize=1 << 16)
def subjects_of(tag: str) -> tuple[str, ...]:
    """The subjects that a tag stands for. One that is not known to be a common noun keeps its capitals."""
    tag = " ".join(tag.split())
    noun = _singular(tag.lower())
    if not noun or noun in _UNSEEN:
        return ()
    is_common = noun in _COMMON or tag[0].islower() or _is_thing(noun)
    named = _DATA["scenes"].get(noun) or [_SAME.get(noun, noun if is_common else tag)]
    return (*named, *(_IMPLIED[subject] for subject in named if subject in _IMPLIED))


def subjects_in(caption: str) -> Iterator[str]:
    """The things that a caption counts, as in "a lion with two cubs". Names and places in it may not be in view."""
    nouns = (_singular(found[1]) for found in _COUNTED.finditer(caption))
    return (subject for noun in nouns if noun in _COMMON for subject in subjects_of(noun))


def all_subjects(tags: Iterable[str]) -> list[str]:
    """Gives the subjects in the order of their tags, since a record lists the main ones first."""
    return list(dict.fromkeys(subject for tag in tags for subject in subjects_of(tag)))


def all_lacking(tags: Iterable[str]) -> list[str]:
    """Gives the subjects that tags deny. No wider one is added, as a picture with no hound may show a dog."""
    return sorted(
        {subject for tag in tags for subject in subjects_of(tag) if subject.lower() == _singular(tag.lower())}
    )


def implies(subject: str, other: str) -> bool:
    """Whether a picture of the one always shows the other, so that naming both says no more than the one."""
    return _IMPLIED.get(subject) == other


def hints_at(title: str, subject: str) -> bool:
    """Whether a word of a title suggests the subject without naming it, as "Milkmaid" does milk, and "Barge" a ship."""
    for word in words(title).split():
        is_part = len(subject) > 3 and (word.startswith(subject) or word.endswith(subject))
        cues = (cue for cue, suggested in _DATA["suggests"].items() if subject in suggested)
        if is_part or any(form.endswith(cue) for cue in cues for form in (word, singular(word))):
            return True
    return False


def is_name(subject: str) -> bool:
    return not subject.islower()


def kind_of(subject: str) -> str | None:
    """Gives a subject's kind, such as "animal" for a horse."""
    return _KINDS.get(subject)


def is_plainly_named(subject: str) -> bool:
    """Whether any two readers who are asked for its kind would give this name. One's ship is another's boat."""
    return kind_of(subject) in _DATA["asked"] and subject not in _DATA["kinds"] and subject not in SLIGHT


def phrase(subject: str) -> str:
    """The subject as it stands after "shows"."""
    if subject in _DATA["definite"]:
        return f"the {subject}"
    if is_name(subject) or subject in _UNCOUNTABLE:
        return subject
    return plural(subject) if subject in _DATA["several"] else indefinite(subject)


def tells(text: str, subjects: Iterable[str]) -> bool:
    """Whether the text names any of the subjects, in any of their forms."""
    said = words(text)
    return any(form in said for subject in subjects for form in _forms(subject))


@lru_cache(maxsize=1 << 14)
def _forms(subject: str) -> tuple[str, ...]:
    nouns = [subject.lower(), subject.lower().partition(" the ")[0], *_DATA["same"].get(subject, ())]
    # A missed form would leak an answer, so rarer plurals such as "persons" and "fishes" count too.
    return tuple({term(form) for noun in nouns for form in (noun, plural(noun), f"{noun}s", f"{noun}es")})


def _singular(noun: str) -> str:
    """Only a known noun is made singular, since "Venus" is no plural."""
    one = singular(noun)
    return one if noun not in _KNOWN and (one in _KNOWN or _is_thing(one)) else noun


def _is_thing(noun: str) -> bool:
    return basic_sense(noun).lemma == noun and basic_sense(noun).type != UNKNOWN_TYPE
