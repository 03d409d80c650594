"""This module reads what a sentence says of one subject. It stops wherever it is unsure, and so misses much."""

from dataclasses import dataclass, field, replace
from itertools import takewhile

from hopweave.graphs import lexicon
from hopweave.graphs.videos.phrases import DETERMINERS, PREPOSITIONS, NounPhrase, Token
from hopweave.graphs.videos.vocabulary import MOVING, PASTIMES, RELATION_VERBS, STATES, listed
from hopweave.videos import Trait

_JOINERS, _OPENERS, _FILLERS, _ASPECTS = map(listed, ("joiners", "openers", "fillers", "aspects"))
_MEANWHILE, _PASSING, _WEIGHTS, _RIDDEN = map(listed, ("meanwhile", "passing", "weights", "ridden"))
_ADVERBIAL = (PREPOSITIONS | _JOINERS | _OPENERS | listed("adverbs") | {""}) - {"it"}
_TOOLS = listed("tools")
_ARRIVING = (("up", "to"), ("up", "next"), ("in", "and"))
_UNHELD = ("vehicle", "furniture", "appliance", "person")
_LOOSE = ("holding", "carrying", "wearing", "playing", "riding")
"""These belong to the subject even far from it, as in "a man stands on a stage holding a guitar"."""


@dataclass(slots=True)
class CaptionClause:
    """What is said of a subject. It is `eventful` if the subject does one thing and then another."""

    traits: list[Trait] = field(default_factory=list)
    relations: list[tuple[str, NounPhrase]] = field(default_factory=list)
    eventful: bool = False


def read_clause(subject: NounPhrase, rest: list[Token]) -> CaptionClause:
    """Reads what is said of a subject. `rest` holds all the tokens that follow it."""
    match rest:
        case ["that", "is", *told]:
            return read_clause(subject, told)
        case ["and", NounPhrase(alive=True), "are", *shared] | ["are", *shared]:
            # Both do it, but a guitar that they "are playing" is not known to be either's.
            return replace(read_clause(subject, shared), relations=[])
    clause = CaptionClause()
    due = True  # whether a verb here would be the subject's
    acted = False
    at = 0
    while at < len(rest):
        token, before, after = rest[at], rest[at - 1] if at else None, rest[at + 1 :]
        at += 1
        if isinstance(token, NounPhrase):
            if token.alive or (due and acted):
                break
            due = False
        elif token in _OPENERS or (due and acted and token in DETERMINERS):
            break
        elif token == "is" and acted and not due:
            break  # It has a subject that the vocabulary lacks, as in "before an arm is shown holding a ball".
        elif token in _JOINERS:
            due = True
        elif (token in ("in", "with") and not acted and due) or (RELATION_VERBS.get(token) == "wearing"):
            worn, length = _attire(after)
            clause.relations += [("wearing", garment) for garment in worn if subject.type == "person"]
            at, due = at + length, due and bool(worn)
        elif token in _FILLERS or token.endswith("ly") or (token == "to" and before in _ASPECTS):
            # "A woman at a desk is typing": nothing but the subject can own the first verb.
            due = due or (token == "is" and not acted)
        else:
            finite = _is_finite(token, subject)
            clause.eventful |= acted and due and finite and before != "while" and token not in _MEANWHILE
            if token in _ASPECTS:
                continue
            inflected = finite or _is_participle(token) or before == "to"
            if (due and inflected) or token in _LOOSE or (finite and not acted and isinstance(before, NounPhrase)):
                _read_verb(clause, subject, token, after)
            acted, due = acted or (due and token not in PREPOSITIONS) or token in STATES, False
    clause.eventful |= _conflicting(clause.traits)
    return clause


def _is_participle(verb: str) -> bool:
    return any(word.endswith(("ing", "ed")) for word in verb.split())


def _is_finite(verb: str, subject: NounPhrase) -> bool:
    """Whether the word, if it is a verb, agrees with the subject, as in "a man jumps" and "men jump"."""
    if verb in PREPOSITIONS:
        return False
    if subject.plural:
        return not (verb in _ADVERBIAL or _is_participle(verb))
    return any(word.endswith("s") for word in verb.split())


def _read_verb(clause: CaptionClause, subject: NounPhrase, verb: str, after: list[Token]) -> None:
    state, relation = STATES.get(verb), RELATION_VERBS.get(verb)
    if state and _lasts(verb, state, after) and (subject.type == "person" or state.value != "riding"):
        clause.traits.append(state)
        if state.value == "riding" and (mount := _object(after, "on", "in")):
            if mount.type == "vehicle" or mount.name in _RIDDEN:
                clause.relations.append(("riding", mount))
        elif state.value == "sitting" and after and after[0] in ("on", "in"):
            seat = _object(after, "on", "in")
            if seat and (seat.type == "furniture" or seat.name in _RIDDEN):
                clause.relations.append(("sitting on", seat))
    elif relation and subject.type == "person":
        thing = _object(after, "on" if relation == "playing" else "up")
        if relation == "playing" and thing and thing.type == "instrument":
            clause.traits.append(Trait("activity", "playing music"))
            clause.relations.append(("playing", thing))
        elif pastime := _pastime(relation, after):
            clause.traits.append(pastime)
        elif thing is None:
            return
        elif relation == "lifting" and thing.name in _WEIGHTS:
            clause.traits.append(Trait("activity", "lifting weights"))
            clause.relations.append(("holding", thing))
        elif (relation == "holding" and thing.type not in _UNHELD) or (relation == "using" and thing.name in _TOOLS):
            clause.relations.append(("holding", thing))


def _lasts(verb: str, state: Trait, after: list[Token]) -> bool:
    """Whether the verb tells of a state, unlike "stands up", "walks away" and "runs a comb through"."""
    first, second, *_ = [*(token for token in after if not str(token).endswith("ly")), "", ""]
    if state.kind == "pose":
        if first in ("up", "down", "back") and not verb.endswith("ing") and state.value != "bending down":
            return False
        first = second if first in ("up", "down", "out") else first
    elif state.value == "climbing" and first in ("on", "in"):
        return False
    elif state.value in (*MOVING, "climbing", "riding") and (first in _PASSING or (first, second) in _ARRIVING):
        return (first, second) == ("back", "and")
    has_object = isinstance(first, NounPhrase) or not (first in _ADVERBIAL or first.endswith("ing"))
    return not (has_object and (state.kind == "pose" or state.value in MOVING))


def _pastime(verb: str, after: list[Token]) -> Trait | None:
    """Finds the activity that a verb's object names, as in playing "a game of volleyball" or doing "karate"."""
    known = PASTIMES.get(verb, {})
    phrase = takewhile(lambda token: token == "of" or token not in _ADVERBIAL, after)
    names = (token.name if isinstance(token, NounPhrase) else token for token in phrase)
    return next((known[name] for name in names if name in known), None)


def _object(after: list[Token], *particles: str) -> NounPhrase | None:
    """Finds the one thing that a verb acts on, or gives None if it is a plural or begins a list."""
    thing, following, other, *_ = (*after[bool(after) and after[0] in particles :], None, None, None)
    if not isinstance(thing, NounPhrase) or thing.plural or following == "'s":
        return None
    listing = following in ("and", ",") and (
        other in DETERMINERS or (isinstance(other, NounPhrase) and not other.alive)
    )
    return None if listing else thing


def _attire(after: list[Token]) -> tuple[list[NounPhrase], int]:
    """The clothes that are listed next, and how many tokens they take."""
    worn: list[NounPhrase] = []
    length = 0
    for at, token in enumerate(after, 1):
        if isinstance(token, NounPhrase) and token.type in lexicon.WORN_TYPES:
            worn.append(token)
            length = at
        elif token not in ("and", ",", "in"):
            break
    return [garment for garment in worn if not garment.plural], length


def _conflicting(traits: list[Trait]) -> bool:
    """Whether no one moment could show them all."""
    kinds = [trait.kind for trait in set(traits)]
    return len(kinds) > len(set(kinds)) or ("pose" in kinds and any(trait.value in MOVING for trait in traits))
