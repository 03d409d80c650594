"""This module tells which cues are true of no single frame, and which part of a cue is about what is seen."""

import re
from itertools import pairwise, takewhile

from hopweave.graphs.videos.phrases import NounPhrase, Token
from hopweave.graphs.videos.vocabulary import listed
from hopweave.graphs.words import sentences

SEVERAL_EVENTS = "several events"
NOT_SEEN = "said, not seen"

_SPEECH, _SEQUENCE, _UNSEEN = map(listed, ("speech", "sequence", "unseen"))
_NEW_SCENE = re.compile(r"^\W*(?:the )?scene changes\.\s*", re.IGNORECASE)


def without_preamble(text: str) -> str:
    """Removes the "Scene changes." with which audio description announces a new shot."""
    return _NEW_SCENE.sub("", text)


def doubt_about(text: str, tokens: list[Token]) -> str | None:
    """Why no frame could be trusted to show what the cue says, if its wording tells."""
    if "?" in text or any(token in _SPEECH for token in tokens):
        return NOT_SEEN
    if len(list(sentences(text))) > 1:
        return SEVERAL_EVENTS
    # "Then she sits" and "she is then seen sitting" only place the cue after the one before it.
    opening = next((at for at, token in enumerate(tokens) if isinstance(token, NounPhrase)), 0) + 2
    for at, (token, following) in enumerate(pairwise([*tokens, ""])):
        if token in _SEQUENCE and (at > opening or token not in ("then", "finally", "later", "eventually")):
            return SEVERAL_EVENTS
        # "Before a mirror" is a place.
        is_clause = following.alive if isinstance(following, NounPhrase) else following.endswith(("ing", "ly"))
        if at and (token == "after" or (token == "before" and is_clause)):
            return SEVERAL_EVENTS
        if (token, following) == ("cuts", "to"):
            return SEVERAL_EVENTS
        if token == "and" and isinstance(following, NounPhrase) and following.lead in (("he",), ("she",)):
            return SEVERAL_EVENTS
    return None


def seen_part(tokens: list[Token]) -> list[Token]:
    """The tokens up to the first that turns to what is said, intended, denied or over."""
    return list(takewhile(lambda token: token not in _UNSEEN, tokens))
