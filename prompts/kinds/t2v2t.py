"""This module words a question whose look picks one member of a set, from which the text goes on."""

from random import Random

from hopweave.graphs.programs.trace import Trace
from hopweave.prompts.corpus.phrases import said
from hopweave.prompts.corpus.questions import QuestionDraft
from hopweave.prompts.corpus.steps import word_steps
from hopweave.records import Split

__all__ = ["word_question", "word_steps"]


def word_question(trace: Trace, split: Split, rng: Random) -> str:
    draft, (sight,) = QuestionDraft(trace, split, rng), trace.program[trace.ending].look
    draft.say_set(draft.up_to_last_hop())
    draft.say("next", f"the one that {said(str(sight.attribute), str(sight.value))}")
    path = trace.path(len(trace.program) - 2, trace.results[-2].node)
    draft.phrase = "that one"
    final = draft.extend_to_last(draft.clauses(trace.program[trace.ending + 1 : -1], path))
    return draft.ask_name([final], [draft.phrase])
