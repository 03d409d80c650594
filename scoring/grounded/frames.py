"""This module reads where a sentence follows someone from one frame of a video into another."""

from hopweave.scoring.grounded.claims import ReadingState
from hopweave.scoring.grounded.marks import Sentence
from hopweave.scoring.grounded.words import listed

_LATER = listed("later")


def read_twins(reading: ReadingState, sentence: Sentence) -> None:
    """Notes the links between frames that a sentence states, or implies by finding the same one there."""
    named = {node.id for mention in sentence.mentions for node in mention.nodes}
    known = {node.id for node in reading.recent(2)}
    cited = {number for _, number in sentence.images}
    says_so = not _LATER.isdisjoint(sentence.rest)
    for fact in (fact for fact in reading.index.twins if fact.id in reading.wanted):
        for here, there in ((fact.subject, str(fact.object)), (str(fact.object), fact.subject)):
            leaves = here in known or (says_so and here in named)
            arrives = reading.index.nodes[there].image in cited and there not in known
            if leaves and arrives and (there in named or (says_so and (here in named or not named))):
                reading.affirm(fact, negated=sentence.denies)
                reading.remember([reading.index.nodes[there]])
                break
