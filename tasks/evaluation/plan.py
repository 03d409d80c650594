"""This module plans an evaluation, and finds whatever is wrong with it before any model is asked."""

import logging
from dataclasses import dataclass

from hopweave.errors import ModelError
from hopweave.scoring.settings import MetricSettings
from hopweave.scoring.steps import step_encoder
from hopweave.tasks.evaluation.folder import EvaluationFolder
from hopweave.tasks.evaluation.questions import QuestionSet, choose
from hopweave.tasks.evaluation.runs import EvaluationRun, runs_of
from hopweave.tasks.evaluation.settings import EvaluationSettings


@dataclass(frozen=True)
class EvaluationPlan:
    folder: EvaluationFolder
    question_set: QuestionSet
    runs: list[EvaluationRun]


def plan_of(settings: EvaluationSettings) -> EvaluationPlan:
    plan = EvaluationPlan(EvaluationFolder(settings.to), choose(settings), runs_of(settings))
    plan.folder.check(plan.question_set, plan.runs)
    reasons = any(run.form != "direct" for run in plan.runs) and any(one.steps for _, one in plan.question_set.samples)
    if reasons and (encoder := MetricSettings(**settings.metrics).encoder):
        try:
            step_encoder(encoder)
        except ModelError:
            logging.getLogger(__name__).warning(
                "the encoder %s cannot be loaded, so steps will not be matched", encoder
            )
    return plan
