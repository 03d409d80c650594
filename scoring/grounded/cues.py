"""This module maps words to relations: a predicate's own words, the grammar's wordings, and their synonyms."""

from collections.abc import Iterable
from functools import lru_cache

from hopweave.prompts.grammar.vocabulary import RELATIONS, RELEASED
from hopweave.prompts.papers.phrases import DEEDS, DEEDS_TO_SEVERAL
from hopweave.scoring.grounded.words import DATA, EMPTY, Phrase, listed, phrase, phrases, stem

Meant = frozenset[str]
Cues = tuple[dict[str, Meant], dict[Phrase, Meant]]

WEAK = listed("weak")
_TAKING = phrases(DATA["taking"])
_SYNONYMS = {stem(word) if " " not in word else word: phrases(others) for word, others in DATA["synonyms"].items()}


@lru_cache(maxsize=1 << 12)
def cues_of(predicate: str) -> frozenset[Phrase]:
    """Gives the cues that name a predicate, each of which is a stem or the words of a phrase."""
    own = _telling(predicate)
    relations = filter(None, (RELATIONS.get(predicate), RELEASED.get(predicate)))
    wordings = [wording for relation in relations for wording in (*relation.of_subject, *relation.of_object)]
    found: list[Phrase] = [(word,) for wording in (predicate, *wordings) for word in _telling(wording)]
    found += _SYNONYMS.get(predicate) or [other for word in own for other in _SYNONYMS.get(stem(word), ())]
    return frozenset((stem(cue[0]),) if len(cue) == 1 else cue for cue in found)


def _telling(wording: str) -> list[str]:
    """The words that tell a relation from others: "poem", and not "wrote", in "wrote a poem about"."""
    words = [word for word in phrase(wording) if word not in EMPTY]
    return [word for word in words if word not in WEAK] or words


def with_known(predicates: Iterable[str], *, of_photos: bool) -> Cues:
    """The predicates that each stem may mean, and each longer cue.

    Relations are known in a world that lacks them too, so that a wrong verb is not taken for an unknown synonym. In a
    world `of_photos`, "a picture of" and "a print" are things that the text is about, and name no older relation.
    """
    known, cues = _KNOWN[of_photos]
    stems, longer = _by_cue(frozenset(predicates) - known, *cues)
    if of_photos:
        longer |= {cue: longer.get(cue, frozenset()) | {"took"} for cue in _TAKING}
    return stems, longer


def _by_cue(predicates: Iterable[str], stems: dict[str, Meant], longer: dict[Phrase, Meant]) -> Cues:
    stems, longer = stems.copy(), longer.copy()
    for predicate in predicates:
        for cue in cues_of(predicate):
            if len(cue) == 1:
                stems[cue[0]] = stems.get(cue[0], frozenset()) | {predicate}
            else:
                longer[cue] = longer.get(cue, frozenset()) | {predicate}
    return stems, longer


_KNOWN = {
    of_photos: (known, _by_cue(known, {}, {}))
    for of_photos, known in (
        (False, frozenset((*RELEASED, *DEEDS, *DEEDS_TO_SEVERAL))),
        (True, frozenset(RELATIONS) - {"photographed"}),
    )
}
