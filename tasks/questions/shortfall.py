"""This module says how far a build fell short of `questions.count`, why, and what would give more."""

from collections.abc import Mapping

from hopweave.graphs.words import counted
from hopweave.records import Split
from hopweave.settings.questions import QuestionSettings, Splits, count_in
from hopweave.tasks.questions.fact_limit import PASSING_PER_ENDING
from hopweave.tasks.questions.rounds import LAST_ROUNDS, Progress

_NEEDS = {
    "attribute": "colours, materials or poses",
    "compare": "colours or materials",
    "count": "a complete annotation, such as COCO's",
    "text": "a source that gives the writing on things",
}


def shortfall(progress: Progress, endings: Mapping[Split, int], unit: str) -> str | None:
    """Returns a line for each target that was missed, if any was.

    `endings` counts the visual facts that questions rest on, and `unit` is what one item of the sources is called.
    """
    lines = (_line(progress, splits, count_in(endings, splits), unit) for splits in progress.short)
    return "\n".join(lines) or None


def none_asked(wanted: QuestionSettings, what: str) -> str:
    """Says that `what`, such as the photos, yield no questions, with each setting that may have left them out."""
    problem = f"the {what} yield no questions"
    if splits := [split for split, count in wanted.count.items() if count] if isinstance(wanted.count, dict) else []:
        problem += f" for the splits that questions.count names ({', '.join(splits)}); see [splits] and `split`"
    if kinds := [kind for kind, weight in wanted.kinds.items() if weight]:
        needs = "".join(f"; `{kind}` needs {_NEEDS[kind]}" for kind in kinds if kind in _NEEDS)
        problem += f". questions.kinds allows only {', '.join(kinds)}{needs}"
    return problem


def _line(progress: Progress, splits: Splits, facts: int, unit: str) -> str:
    wanted, split = progress.wanted, splits[0] if len(splits) == 1 else None
    reached, most = count_in(progress.reached, splits), wanted.max_per_fact
    line = f"only {reached:,} of the {wanted.targets[splits]:,} {f'{split} ' if split else ''}questions wanted"
    remedy = f"add {unit}s to the sources" + (f", or give {split} a larger share in [splits]" if split else "")
    if not facts:
        return f"{line}: no {unit}{' of that split' if split else ''} gave any. For more, {remedy}"
    if not progress.has_rounds:
        why = "The corpus gave no more"
    elif progress.has_run_dry(splits):
        why = f"The last {LAST_ROUNDS} of {len(progress.yields)} rounds added {progress.last_gain(splits) or 'none'}"
    else:
        why, remedy = f"The rounds ended because questions.max_rounds is {wanted.max_rounds}", f"raise it, or {remedy}"
    # A corpus counts only the facts that its questions end on.
    gave = "the sources gave" if progress.has_rounds else "they end on"
    passing = f" and {PASSING_PER_ENDING * most:,} come by it" * progress.has_rounds
    return (
        f"{line}: {gave} {counted(facts, 'distinct visual fact')}, and questions.max_per_fact lets "
        f"{most:,} end on each{passing}. {why}. For more, {remedy}. "
        "A higher max_per_fact mostly asks about the same facts again"
    )
