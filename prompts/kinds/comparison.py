"""This module words a comparison of two routes."""

from random import Random

from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.routes.comparing import YES
from hopweave.graphs.routes.sights import AREA
from hopweave.prompts.grammar.vocabulary import load, pools
from hopweave.prompts.kinds.route import phrase_of, statement
from hopweave.records import Split, Step, World

_QUESTIONS: dict[str, dict[Split, list[str]]] = {
    attribute: pools(templates) for attribute, templates in load("questions")["comparisons"].items()
}


def word_question(trace: Trace, split: Split, rng: Random) -> str:
    """The short route stands first, so that the long one ends the sentence."""
    first, second = trace.inputs[-1]
    short = phrase_of(trace, range(first + 1), rng, ends_sentence=False)
    long = phrase_of(trace, range(first + 1, second + 1), rng)
    return rng.choice(_QUESTIONS[str(trace.program[-1].attribute)][split]).format(short, long)


def word_steps(trace: Trace, world: World) -> list[Step]:
    """Each route ends on what is seen of its thing, and a last step compares the two."""
    steps: list[Step] = []
    ends, begin = [], 0
    for last, reading in zip(trace.inputs[-1], trace.results[-1].facts, strict=True):
        facts = [*(fact for result in trace.results[begin : last + 1] for fact in result.facts), reading]
        for number, fact in enumerate(facts):
            before = [len(steps) - 1] if number else []
            steps.append(Step(text=statement(trace.graph, fact), fact_id=fact.id, depends_on=before))
        ends.append(len(steps) - 1)
        begin = last + 1
    if trace.program[-1].attribute == AREA:
        said = f"So the first takes up {'more' if trace.answer == YES else 'less'} of its picture."
    else:
        said = f"So the two are {'the same' if trace.answer == YES else 'different'}."
    return [*steps, Step(text=said, fact_id=None, depends_on=ends)]
