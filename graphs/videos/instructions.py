"""This module reads the steps of a recipe, which name nobody: "chop the onions" shows the cook chopping."""

from itertools import pairwise

from hopweave.graphs.videos.events import SEVERAL_EVENTS
from hopweave.graphs.videos.phrases import words_of
from hopweave.graphs.videos.vocabulary import ANYONE, HANDWORK, listed
from hopweave.videos import CaptionEntity, CaptionGraph, Cue

_STEPS = listed("steps") | HANDWORK.keys()
_IDIOMATIC = ("it", "to", "out", "off", "in", "of", "fry")
"""As in "cut it out", "cut to a street" and "stir fry"; and to "mix in" is mostly to add."""


def read_instruction(cue: Cue) -> CaptionGraph | None:
    """Reads a cue as a recipe's step, or gives None unless it opens with a verb of work by hand."""
    match words_of(cue.text):
        case [verb, *rest] if verb in HANDWORK and rest and rest[0] not in _IDIOMATIC:
            trait = HANDWORK[verb]
        case _:
            return None
    later = (word for before, word in pairwise(rest) if before in ("and", ",") and word in _STEPS)
    eventful = "then" in rest or any(HANDWORK.get(word) != trait for word in later)
    cook = CaptionEntity(key="cook", name=ANYONE, type="person", traits=[trait])
    return CaptionGraph(cue=cue, sights=[cook], doubt=SEVERAL_EVENTS if eventful else None)
