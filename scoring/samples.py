"""This module scores replies on their answers, their steps' wording and, where there is a graph, their facts."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from hopweave.errors import ModelError
from hopweave.graphs.proof.visual_facts import VisualFacts
from hopweave.records import Question, World
from hopweave.scoring.answers import Key, is_right, item_counts, token_f1
from hopweave.scoring.completions import Completion
from hopweave.scoring.results import ReplyScore
from hopweave.scoring.settings import MetricSettings
from hopweave.scoring.steps import score_steps

__all__ = ["MetricSettings", "Sample", "ScoringInput", "score_samples"]


class ScoringInput(Struct, frozen=True, kw_only=True):
    """One model's reply to one question. The `reply` is None if it is missing. The form "direct" has no step scores.

    A question from elsewhere leaves its `world_id`, `domain` and `mode` empty, and its `hops` 0, if it has none.
    """

    model: str = "model"
    setting: str = "both"
    form: str = "cot"
    question: Question
    world: World | None = None
    reply: Completion | None
    evidence_found: float | None = None

    @property
    def steps(self) -> list[str]:
        return self.reply.steps if self.reply else []

    @property
    def has_step_scores(self) -> bool:
        return self.form != "direct" and bool(self.question.steps)


Sample = ScoringInput
"""The name under which `ScoringInput` was first released."""


def score_samples(samples: Iterable[ScoringInput], settings: MetricSettings | None = None) -> list[ReplyScore]:
    """A result for each sample, in order. A missing or unparsable answer is wrong, and missing steps score 0."""
    settings = settings or MetricSettings()
    results = []
    for sample in samples:
        result = _score_answer(sample, settings)
        _add_grounding(result, sample)
        results.append(result)
    _add_step_scores(results, settings)
    return results


def score_as_possible(samples: Iterable[ScoringInput], settings: MetricSettings) -> tuple[list[ReplyScore], str | None]:
    """Scores as `score_samples` does, but if the encoder cannot load, omits its scores and gives a warning."""
    results = score_samples(samples, replace(settings, encoder=None))
    try:
        _add_step_scores(results, settings)
    except ModelError as error:
        return results, f"precision, recall, Match F1 and Ordered Match F1 are missing, because {error}"
    return results, None


def _score_answer(sample: ScoringInput, settings: MetricSettings) -> ReplyScore:
    question, key = sample.question, Key.of(sample.question)
    answer = sample.reply.answer_to(key) if sample.reply else None
    if sample.reply and settings.normalisation == "crit":
        answer = sample.reply.verbatim or sample.reply.answer  # CRIT grades a hedge as it does any other words.
    graded = answer, key, settings.normalisation
    true_positives, false_positives, false_negatives = item_counts(*graded)
    return ReplyScore(
        model=sample.model,
        setting=sample.setting,
        form=sample.form,
        id=question.id,
        world_id=question.world_id or question.id,
        domain=question.domain or None,
        mode=question.mode or None,
        hops=question.hops or None,
        evidence_found=sample.evidence_found,
        question=question.question,
        expected=question.answer,
        reference_steps=[step.text for step in question.steps],
        status="missing" if sample.reply is None else "unparsable" if answer is None else "answered",
        answer=answer,
        steps=sample.steps,
        exact_match=float(is_right(*graded)),
        token_f1=token_f1(*graded),
        chance=1 / len(key.choices) if key.choices else None,
        items=(true_positives, false_positives, false_negatives),
    )


def _add_grounding(result: ReplyScore, sample: ScoringInput) -> None:
    world, question = sample.world, sample.question
    has_facts = question.broken_at is not None or any(step.fact_id for step in question.steps)
    if world is None or not world.facts or not has_facts:
        return
    from hopweave.scoring.grounded import diagnose, ground

    result.visual_facts = VisualFacts(world).keys(question)
    if sample.has_step_scores:
        result.grounded = ground(world, question, sample.steps).score
    if result.answer is not None and not result.exact_match:
        result.diagnosis = diagnose(world, question, sample.steps, result.answer)


def _add_step_scores(results: list[ReplyScore], settings: MetricSettings) -> None:
    reasoned = [result for result in results if result.form != "direct" and result.reference_steps]
    if not reasoned or settings.encoder is None:
        return
    traces = [(result.steps, result.reference_steps) for result in reasoned]
    for result, scores in zip(reasoned, score_steps(traces, settings), strict=True):
        result.precision, result.recall, result.match_f1, result.ordered_match_f1 = scores
