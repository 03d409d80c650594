"""This module reads where a trace says what the text lacks, which is the last step of an unanswerable question."""

from dataclasses import dataclass

from hopweave.records import Question
from hopweave.scoring.grounded.index import PhraseIndex
from hopweave.scoring.grounded.marks import Sentence
from hopweave.scoring.grounded.sentences import sentences

_LACKING = frozenset(("nothing", "none", "missing", "absent", "silent", "lacks", "unstated", "unknown"))


@dataclass(frozen=True, slots=True)
class Gap:
    """The text gives one of the `nodes` no relation with this `predicate`."""

    nodes: frozenset[str]
    predicate: str

    def share_in(self, sentence: Sentence) -> float:
        """A sentence that denies something of the entity earns half, and the rest if it names the relation too."""
        denies = sentence.denies or sentence.negated or not _LACKING.isdisjoint(sentence.rest)
        named = any(node.id in self.nodes for mention in sentence.mentions for node in mention.nodes)
        if sentence.is_list or not (denies and named):
            return 0.0
        return 1.0 if any(self.predicate in cue.predicates for cue in sentence.cues) else 0.5


def gap_of(index: PhraseIndex, question: Question) -> Gap | None:
    """The question's last step names the entity, and its program has the relation."""
    if question.broken_at is None or not question.steps:
        return None
    meanings = (one.meaning for said in sentences(index, 0, question.steps[-1].text) for one in said.mentions)
    nodes = frozenset(node.id for meaning in meanings if meaning for node in meaning.nodes if node.image is None)
    return Gap(nodes, str(question.program[question.broken_at].predicate))
