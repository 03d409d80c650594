"""The evaluate flow chooses the questions, asks them by model, setting and shard, and then scores and reports."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast
from uuid import UUID

from prefect import Task, flow
from prefect.client.schemas.objects import State
from prefect.futures import PrefectConcurrentFuture, as_completed
from prefect.states import Completed, Failed
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner
from prefect.utilities.annotations import quote

from hopweave.callbacks import Listener
from hopweave.errors import HopweaveError
from hopweave.flows.runner import retryable
from hopweave.manifest import Usage
from hopweave.scoring.settings import MetricSettings
from hopweave.services.gateway import Gateway, check_turnout
from hopweave.tasks.evaluation.asking import Prediction, ask, shards_of
from hopweave.tasks.evaluation.plan import EvaluationPlan, plan_of
from hopweave.tasks.evaluation.report import EvaluationReport, report
from hopweave.tasks.evaluation.runs import EvaluationRun
from hopweave.tasks.evaluation.settings import EvaluationSettings

# The gateway sets the pace. More than one, so that it is busy while a shard waits for its last reply.
_SHARDS_AT_ONCE = 4

Result = TypeVar("Result")


@dataclass(frozen=True)
class Evaluation:
    """After a `failure`, the report has the runs that finished."""

    report: EvaluationReport | None
    spent: list[Usage]
    failure: str | None


@dataclass
class Watch:
    """A command shares this with the flow. It is not a flow parameter, because those are sent to Prefect's server."""

    plan: EvaluationPlan
    listener: Listener | None = None
    task_runs: list[UUID] = field(default_factory=list)

    def submit(self, task: Task[..., Result], name: str, *arguments: object) -> PrefectConcurrentFuture[Result]:
        future = task.with_options(task_run_name=_literal(name)).submit(*map(quote, arguments))
        started = cast("PrefectConcurrentFuture[Result]", future)
        self.task_runs.append(started.task_run_id)
        return started

    def tell(self, step: str, done: int, total: int) -> None:
        if self.listener:
            self.listener(step, done, total)


_watch: ContextVar[Watch] = ContextVar("watch")
_ask = retryable("ask")(ask)
_report = retryable("report")(report)


@contextmanager
def watched(watch: Watch) -> Iterator[None]:
    token = _watch.set(watch)
    try:
        yield
    finally:
        _watch.reset(token)


@flow(
    name="hopweave-evaluate",
    task_runner=cast("TaskRunner[Any]", ThreadPoolTaskRunner(_SHARDS_AT_ONCE)),
    persist_result=False,
)
def evaluate(settings: EvaluationSettings) -> State[Evaluation]:
    """Asks models the questions of a dataset, and reports on all the runs in the folder."""
    watch = _watch.get(None) or Watch(plan_of(settings))
    plan, failures, written = watch.plan, [], None
    with Gateway(settings.to, settings, plan.question_set.pictures) as gateway:
        try:
            for run in plan.runs:
                plan.folder.add(plan.question_set, run, _predict(watch, gateway, run))
        except HopweaveError as error:
            failures.append(str(error))
    try:
        written = _score(watch, MetricSettings(**settings.metrics))
    except HopweaveError as error:
        failures.append(f"{error}\nThe predictions are saved in {settings.to}, and are not paid for again.")
    evaluation = Evaluation(written, gateway.spent, "\n".join(failures) or None)
    return Failed(message=evaluation.failure, data=evaluation) if failures else Completed(data=evaluation)


def _score(watch: Watch, metrics: MetricSettings) -> EvaluationReport | None:
    watch.tell("scoring", 0, 1)
    written = watch.submit(_report, "report", watch.plan.folder, watch.plan.question_set, metrics).result()
    watch.tell("scoring", 1, 1)
    return written


def _predict(watch: Watch, gateway: Gateway, run: EvaluationRun) -> Sequence[Prediction]:
    shards = shards_of(watch.plan.question_set.samples)
    watch.tell(run.name, 0, len(shards))
    account = gateway.account()
    asking = account, watch.plan.question_set.context, run
    futures = [watch.submit(_ask, f"{run.name}, {n}", *asking, shard) for n, shard in enumerate(shards, 1)]
    # All of them end before a failure is raised, so that none is left with a closed gateway.
    ended = (future.result(raise_on_failure=False) for future in as_completed(list(futures)))
    for done, _ in enumerate((shard for shard in ended if isinstance(shard, list)), 1):
        watch.tell(run.name, done, len(shards))
    predictions = [prediction for future in futures for prediction in future.result()]
    check_turnout(account.turnout)
    return predictions


def _literal(name: str) -> str:
    """Prefect takes a task run's name for a format string."""
    return name.replace("{", "{{").replace("}", "}}")
