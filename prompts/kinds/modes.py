"""This module words the five modes."""

from random import Random

from hopweave.graphs.descriptions import DEPICTS
from hopweave.graphs.programs.trace import COUNT, NAME, Trace
from hopweave.prompts.corpus.phrases import said
from hopweave.prompts.corpus.questions import POOLS, QuestionDraft
from hopweave.prompts.corpus.steps import word_steps
from hopweave.records import Split

__all__ = ["word_question", "word_steps"]


def word_question(trace: Trace, split: Split, rng: Random) -> str:
    draft = QuestionDraft(trace, split, rng)
    if len(trace.branches) > 1:
        return draft.meeting()
    final, after = draft.up_to_last_hop(), trace.program[trace.ending]
    if after == NAME:
        return draft.ask_name([final], [draft.phrase])
    if after.op == "filter":
        fits = said(str(after.look[0].attribute), str(after.look[0].value), plural=True)
        return draft.end("count" if trace.program[-1] == COUNT else "list", draft.members(final), fits=fits)
    draft.extend(final)
    pool = str(after.attribute) if after.attribute in POOLS else "attribute"
    kind = str(after.type if after.attribute == DEPICTS else after.attribute)
    return draft.end(pool, draft.phrase, kind=kind)
