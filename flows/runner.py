"""This module runs jobs as Prefect tasks. A task is a thread that waits while a worker or a model does the job."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast
from uuid import UUID

from prefect import Task, get_run_logger, task
from prefect.cache_policies import NO_CACHE, CachePolicy
from prefect.client.schemas.objects import State, TaskRun
from prefect.futures import PrefectConcurrentFuture, PrefectFuture, as_completed
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner
from prefect.utilities.annotations import quote

from hopweave.callbacks import Listener
from hopweave.errors import BuildError, HopweaveError, RefusedError, SourceChangedError
from hopweave.flows.cache import Found, JobPolicy, Lookup, cached_in_store
from hopweave.flows.cluster import Cluster, ClusterError
from hopweave.manifest import Usage
from hopweave.services.gateway import Gateway, check_turnout
from hopweave.services.outages import StoreError
from hopweave.services.pool import Pool
from hopweave.services.store import Store
from hopweave.settings import Settings
from hopweave.tasks.job import Job, Outcome
from hopweave.tasks.preflight import check_all, prepare
from hopweave.tasks.publishing.funnel import add_up_turnout

UNCHANGED = "Unchanged"
"""A task that ran and found nothing new to write ends in a state of this name."""
MANY_JOBS = 16
"""A stage with this many is looked up by one task, so that a quiet night costs no task run for each shard."""
RETRY_DELAYS_SECONDS = [1.0, 5.0]
_OUTAGES = (StoreError, ClusterError, RefusedError, SourceChangedError)

Result = TypeVar("Result")


@dataclass
class Runner:
    """The flows of one build share a runner. It is not a flow parameter, because those are sent to Prefect's server."""

    settings: Settings
    pool: Pool | Cluster
    listener: Listener | None = None
    task_runs: list[UUID] = field(default_factory=list)
    finished: list[Outcome] = field(default_factory=list)
    """These are the current domain's finished jobs, with those of a stage that failed in part."""
    jobs_run: int = 0
    jobs_cached: int = 0
    outage: Exception | None = None
    """This error has outlasted a job's retries in this stage, and would cost each of the other jobs the same wait."""
    _worked: set[int] = field(default_factory=set)
    _gateway: Gateway | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def spent(self) -> list[Usage]:
        return self._gateway.spent if self._gateway else []

    def gateway(self, settings: Settings) -> Gateway:
        """Returns the one gateway of the whole run, so that its limits and its cap hold across shards and domains."""
        with self._lock:
            self._gateway = self._gateway or Gateway(settings.out, settings)
            return self._gateway

    def task_runner(self) -> TaskRunner[Any]:
        """It has one thread more than there are workers, so that a job is always waiting when a worker comes free."""
        return ThreadPoolTaskRunner(self.pool.workers + 1)

    def close(self) -> None:
        self.pool.close()
        if self._gateway:
            self._gateway.close()

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        """Runs one stage's jobs. All of them end before a failure is raised, so that the next run has less to do."""
        self.outage, self._worked = None, set()
        try:
            self._tell(jobs, 0)
            found = self._look_up_together(jobs) if len(jobs) >= MANY_JOBS else [None] * len(jobs)
            waiting = [job for job, outcome in zip(jobs, found, strict=True) if outcome is None]
            # Unquoted, a job's settings would be searched for futures, which costs more than the rest of the task.
            futures = [self._submit_cached(run_job, [job], job.name, quote(job)) for job in waiting]
            if not waiting:
                self._tell(jobs, len(jobs))
            for done, future in enumerate(as_completed(futures), len(jobs) - len(waiting) + 1):
                if isinstance(error := future.result(raise_on_failure=False), _OUTAGES):
                    self.outage = error
                self._tell(jobs, done)
        except BaseException:
            # After Ctrl-C the flow waits for its tasks, which would wait for their workers and models.
            if self._gateway:
                self._gateway.interrupt()
            self.pool.close()
            raise
        self.finished += [*filter(None, found), *(_outcome(one) for one in futures if one.state.is_completed())]
        results = map(_outcome, futures)
        outcomes = [outcome or next(results) for outcome in found]
        self.jobs_run += len(self._worked)
        self.jobs_cached += len(jobs) - len(self._worked)
        check_turnout(add_up_turnout(outcomes))
        return outcomes

    def work_on(self, job: Job, key: str) -> Outcome:
        """A job that uses models stays here, beside the gateway. Any other goes to a worker."""
        self._worked.add(id(job))
        if job.uses_models:
            return job.run(key, self.gateway(job.settings))
        outcome = self.pool.call(partial(job.run, key))
        out, last = job.settings.out, outcome.rejects
        if isinstance(self.pool, Cluster) and not Store(out).holds({last.path: last.size}):
            raise ClusterError(
                f"what a worker of {self.pool.name} wrote in {out} is not there; "
                "`out` must be on S3, or on a disk that every worker shares"
            )
        return outcome

    def submit(self, task: Task[..., State[Result]], *arguments: object) -> PrefectFuture[Result]:
        """Starts a task run, and notes it so that the build can wait for the server to record it."""
        # Prefect unwraps a returned state, which its annotations do not show.
        future = cast("PrefectConcurrentFuture[Result]", task.submit(*arguments))
        self.task_runs.append(future.task_run_id)
        return future

    def _submit_cached(
        self, task: Task[..., Found], jobs: Sequence[Job], name: str, *arguments: object
    ) -> PrefectFuture[Found]:
        named: Task[..., Any] = task.with_options(name=jobs[0].stage, task_run_name=name)
        with cached_in_store():
            return self.submit(named, Lookup(partial(self._search, jobs)), *arguments)

    def _look_up_together(self, jobs: Sequence[Job]) -> list[Outcome | None]:
        name = f"{jobs[0].domain} {jobs[0].stage}, {len(jobs)} shards"
        return [outcome for _, outcome in self._submit_cached(look_up_jobs, jobs, name).result()]

    def _search(self, jobs: Sequence[Job]) -> Found:
        if self.outage:
            raise BuildError(str(self.outage))
        with ThreadPoolExecutor(self.pool.workers + 1) as threads:
            return list(threads.map(_look_up, jobs)) if len(jobs) > 1 else [_look_up(jobs[0])]

    def _tell(self, jobs: Sequence[Job], done: int) -> None:
        if self.listener and jobs:
            self.listener(f"{jobs[0].domain}: {jobs[0].stage}", done, len(jobs))


_current: ContextVar[Runner] = ContextVar("runner")


def current_runner() -> Runner:
    return _current.get()


@contextmanager
def running(
    config: Settings | str, domains: Sequence[str] = (), listener: Listener | None = None, accept: Sequence[str] = ()
) -> Iterator[Runner]:
    """Yields the runner that a caller has set up, or else a new one, as when a deployment starts the flow."""
    if (runner := _current.get(None)) is not None:
        yield runner
        return
    settings = config if isinstance(config, Settings) else check_all(prepare(config, domains, accept))
    address = settings.cluster.address
    runner = Runner(settings, Cluster(address, settings.workers) if address else Pool(settings.workers), listener)
    token = _current.set(runner)
    try:
        yield runner
    finally:
        _current.reset(token)
        runner.close()


def _may_pass(task: Task[..., Any], run: TaskRun, state: State[Any]) -> bool:
    error = state.result(raise_on_failure=False)
    return isinstance(error, StoreError | SourceChangedError) or not isinstance(error, HopweaveError)


def retryable(name: str, cache_policy: CachePolicy = NO_CACHE) -> Callable[[Callable[..., Result]], Task[..., Result]]:
    """Makes a task that is tried again, unless its error is one that trying again will not mend."""
    return task(
        name=name,
        task_run_name=name,
        retries=len(RETRY_DELAYS_SECONDS),
        retry_delay_seconds=RETRY_DELAYS_SECONDS,
        retry_condition_fn=_may_pass,
        cache_policy=cache_policy,
        persist_result=cache_policy is not NO_CACHE,
        # A PREFECT_TASKS_REFRESH_CACHE that is meant for other flows must not build the dataset anew every night.
        refresh_cache=False,
    )


def _look_up(job: Job) -> tuple[str, Outcome | None]:
    key = job.key()
    return key, job.recall(key)


def _outcome(future: PrefectFuture[Found]) -> Outcome:
    ((_, outcome),) = future.result()
    assert outcome is not None
    return outcome


@retryable("look up", JobPolicy())
def look_up_jobs(lookup: Lookup) -> Found:
    """Tells which of a stage's jobs are done. Prefect calls it only if some are not."""
    found = lookup.take()
    get_run_logger().info("%d of %d were found in the store.", sum(bool(outcome) for _, outcome in found), len(found))
    return found


@retryable("job", JobPolicy())
def run_job(lookup: Lookup, job: Job) -> Found:
    ((key, outcome),) = lookup.take()
    if outcome:
        return [(key, outcome)]
    outcome = current_runner().work_on(job, key)
    for tally in outcome.tallies:
        reasons = ", ".join(f"{count} {reason}" for reason, count in tally.rejected.items())
        rejected = f" Rejected: {reasons}." if reasons else ""
        get_run_logger().info("Kept %d of %d %ss.%s", tally.kept, tally.entered, tally.unit, rejected)
    return [(key, outcome)]
