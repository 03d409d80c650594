"""This module cuts a caption into words and the noun phrases that the vocabulary knows."""

import re
from dataclasses import dataclass

from hopweave.graphs.videos.vocabulary import (
    ANYONE,
    BEINGS,
    COLOURS,
    CROWD,
    PEOPLE,
    RELATION_VERBS,
    STATES,
    THINGS,
    listed,
)
from hopweave.graphs.words import singular

DETERMINERS = listed("determiners")
PREPOSITIONS = listed("prepositions")
_GRAMMAR = DETERMINERS.union(PREPOSITIONS, *map(listed, ("joiners", "openers", "fillers", "unseen", "sequence")))
_ADJECTIVES = listed("adjectives") | listed("contrasts") | COLOURS.keys()
_GENDERS = {"male": "man", "female": "woman"}
_TOKEN = re.compile(r"'s\b|[^\W_]+(?:-[^\W_]+|'(?!s\b)[^\W_]+)*|[,;:\"]")
_MEASURE = re.compile(r"\b(?:pair|set|group|couple|team|bunch) of ")
_MAX_MODIFIERS = 4


@dataclass(frozen=True, slots=True, eq=False)
class NounPhrase:
    """A noun phrase. `lead` is its determiner and modifiers; a pronoun is its own lead."""

    name: str
    type: str
    lead: tuple[str, ...]
    plural: bool = False

    @property
    def alive(self) -> bool:
        return self.type in BEINGS

    @property
    def colour(self) -> str | None:
        """Gives the one colour next to the noun, if any. A "red haired dog" or a "black and red car" has none."""
        colours = [COLOURS[word] for word in self.lead if word in COLOURS]
        sure = len(colours) == 1 and self.lead[-1] in COLOURS and self.type != "person"
        return colours[0] if sure and colours[0] != "multicoloured" else None


Token = str | NounPhrase


def words_of(text: str) -> list[str]:
    """The words in lower case, and the punctuation that divides a sentence."""
    plain = text.lower().translate(str.maketrans("\u2019\u201c\u201d", '\'""'))
    return _TOKEN.findall(_MEASURE.sub("", plain))


def chunk(words: list[str]) -> list[Token]:
    """The words, with each known noun phrase, and each verb of two words, as one token."""
    tokens: list[Token] = []
    start = 0
    while start < len(words):
        token, start = _verb_at(words, start) or _phrase_at(words, start) or (words[start], start + 1)
        tokens.append(token)
    return tokens


def _verb_at(words: list[str], start: int) -> tuple[Token, int] | None:
    verb = " ".join(words[start : start + 2])
    return (verb, start + 2) if " " in verb and verb in STATES else None


def _phrase_at(words: list[str], start: int) -> tuple[NounPhrase, int] | None:
    if words[start] in ("he", "she"):
        return NounPhrase(ANYONE, "person", (words[start],)), start + 1
    if words[start] in ("they", "others"):
        return NounPhrase(CROWD, "person", (words[start],), plural=True), start + 1
    determined = words[start] in DETERMINERS
    for at in range(start + determined, min(len(words), start + determined + _MAX_MODIFIERS + 1)):
        lead = tuple(words[start:at])
        for end in (at + 2, at + 1):
            phrase = _noun(" ".join(words[at:end]), lead) if end <= len(words) else None
            if phrase and _is_head(phrase, words[end] if end < len(words) else None):
                return phrase, end
        between_colours = words[at] in ("and", ",") and bool(lead) and lead[-1] in COLOURS
        if not (words[at] in _ADJECTIVES or between_colours or (determined and _may_modify(words[at]))):
            break
    return None


def _noun(word: str, lead: tuple[str, ...]) -> NounPhrase | None:
    if name := PEOPLE.get(word):
        gendered = (_GENDERS[modifier] for modifier in lead if modifier in _GENDERS and name == ANYONE)
        return NounPhrase(next(gendered, name), "person", lead, plural=name == CROWD)
    # With nothing before it, "paddles" or "iron" is as likely a verb.
    if not lead and word in STATES:
        return None
    if word in THINGS:
        return NounPhrase(word, THINGS[word], lead)
    if (one := singular(word)) in PEOPLE:
        return NounPhrase(CROWD, "person", lead, plural=True)
    return NounPhrase(word, THINGS[one], lead, plural=True) if one in THINGS else None


def _is_head(phrase: NounPhrase, following: str | None) -> bool:
    """Whether the noun is what its phrase names, unlike the first of "guitar case" or "baby girl"."""
    if following is None or following in _GRAMMAR or (phrase.name == CROWD and following not in PEOPLE):
        return True
    if following in PEOPLE or following in THINGS or singular(following) in PEOPLE:
        return following in STATES and phrase.alive
    return phrase.alive or following.endswith(("ing", "ly", "ed", "s")) or following in ("together", "he", "she")


def _may_modify(word: str) -> bool:
    is_verb = word in STATES or word in RELATION_VERBS or word.endswith(("s", "ing"))
    return word not in _GRAMMAR and word not in ("he", "she") and not is_verb
