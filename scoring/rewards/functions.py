"""This module defines CRYSTAL's rewards (arXiv 2603.13099), and a variant on the grounded step score."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from hopweave.grading import essence, items_of
from hopweave.replies.marks import marks_in
from hopweave.scoring.answers import is_right
from hopweave.scoring.completions import parse
from hopweave.scoring.grounded import ground
from hopweave.scoring.rewards.overlap import overlap_f1
from hopweave.scoring.rewards.rollouts import Rollout, decode, rollouts

Reward = Callable[..., list[float]]

_ANSWER_WEIGHT, _STEP_WEIGHT = 0.6, 0.4
_IF_WRONG = 0.3
"""The share of their worth that steps keep when they lead to a wrong answer."""


def format_reward(completions: Sequence[object], **kwargs: Any) -> list[float]:
    """Gives 1 for steps and an answer, or for an answer alone where the row's `form` is "direct"."""
    return [
        float(one.given is not None and bool(one.reply.steps) != (one.form == "direct"))
        for one in rollouts(completions, kwargs)
    ]


def accuracy_reward(completions: Sequence[object], answer: Sequence[str], **kwargs: Any) -> list[float]:
    """Gives 1 for an exact match, as `hopweave score` grades it."""
    return [float(one.is_right) for one in rollouts(completions, kwargs | {"answer": answer})]


def additive_reward(
    completions: Sequence[object], answer: Sequence[str], reference_steps: Sequence[Sequence[str]], **kwargs: Any
) -> list[float]:
    """Gives the baseline reward: 0.6 for a right answer, plus 0.4 times the steps' F1 whatever the answer."""
    columns = kwargs | {"answer": answer, "reference_steps": reference_steps}
    return [_ANSWER_WEIGHT * one.is_right + _STEP_WEIGHT * _overlap(one) for one in rollouts(completions, columns)]


def causal_process_reward(
    completions: Sequence[object], answer: Sequence[str], reference_steps: Sequence[Sequence[str]], **kwargs: Any
) -> list[float]:
    """Gives the published reward: 0.6 + 0.4 F1 if the answer is right, else 0.12 F1. Steps match by words."""
    columns = kwargs | {"answer": answer, "reference_steps": reference_steps}
    return [_causal(one.is_right, _overlap(one)) for one in rollouts(completions, columns)]


def grounded_process_reward(
    completions: Sequence[object], evidence: Sequence[str | None], **kwargs: Any
) -> list[float]:
    """The Causal Process Reward with the grounded score as its F1. A row with no evidence keeps the published F1."""
    return [
        _causal(one.is_right and not _hedges(one), _grounded(one))
        for one in rollouts(completions, kwargs | {"evidence": evidence})
    ]


BY_NAME: Mapping[str, Reward] = {
    "format": format_reward,
    "accuracy": accuracy_reward,
    "additive": additive_reward,
    "causal_process": causal_process_reward,
    "grounded_process": grounded_process_reward,
}


def _causal(right: bool, steps: float) -> float:
    return _ANSWER_WEIGHT + _STEP_WEIGHT * steps if right else _STEP_WEIGHT * steps * _IF_WRONG


def _overlap(rollout: Rollout) -> float:
    return 0.0 if rollout.reference_steps is None else overlap_f1(rollout.steps, rollout.reference_steps)


def _grounded(rollout: Rollout) -> float:
    if not (rollout.evidence and rollout.steps):
        return _overlap(rollout)
    evidence = decode(rollout.evidence)
    return ground(evidence.world, evidence.question, rollout.steps).score


def _hedges(rollout: Rollout) -> bool:
    """Whether a step offers another answer under its own mark, or a "Yes" goes on to another of the world's values."""
    key, answer = rollout.key, rollout.reply.verbatim or rollout.given or ""
    if rollout.evidence and "," in answer and essence(key.answer) in (("yes",), ("no",)):
        others = items_of(answer) - {essence(key.answer)}
        if any(fact.value and essence(fact.value) in others for fact in decode(rollout.evidence).world.facts):
            return True
    steps = (step for step in rollout.reply.steps if "answer" in step.lower())
    labelled = (step for step in steps if any(mark.kind == "label" for mark in marks_in(step)))
    return any(not is_right(parse(step).answer_to(key), key) for step in labelled)
