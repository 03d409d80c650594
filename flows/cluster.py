"""This module runs jobs on an existing Dask cluster, in place of this machine's worker processes.

Only a job's work travels. Its Prefect task stays with the flow, so the workers need neither a way to Prefect's server
nor its key, and a job that is found in the store costs no round trip.
"""

import asyncio
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeVar

from hopweave.errors import BuildError, SettingsError
from hopweave.services.pool import alone

CONNECT_SECONDS = 15.0
"""This is how long the scheduler has to answer, at first and after a lost connection."""
EMPTY_SECONDS = 300.0
"""A job waits this long on a cluster that has no worker. An adaptive one starts them only once there is work."""
_POLL_SECONDS = 2.0

Result = TypeVar("Result")


class ClusterError(BuildError):
    """The cluster can run no job."""


class Cluster:
    """A cluster stands in for a `Pool`. It keeps `workers` jobs in flight, which by default is one for each worker."""

    def __init__(self, address: str, workers: int | None) -> None:
        try:
            from prefect_dask.task_runners import DaskTaskRunner
        except ImportError:
            raise SettingsError(
                "cluster.address needs prefect-dask. Run `pip install '.[dask]'` in a clone, or remove the setting."
            ) from None
        self.name = f"the Dask cluster at {address}"
        self._open = ExitStack()
        try:
            _greet(address)
            runner = DaskTaskRunner(address=address, client_kwargs={"timeout": CONNECT_SECONDS})
            self._client: Any = self._open.enter_context(runner).client
            releases = self._client.run(version, "hopweave", on_error="return")
        except Exception as error:
            self.close()
            raise ClusterError(
                f"{self.name} cannot be reached ({error}); start its scheduler, or correct cluster.address"
            ) from None
        try:
            for release in releases.values():
                self._check(release if isinstance(release, str) else None)
        except ClusterError:
            self.close()
            raise
        self.workers: int = workers or max(len(releases), 1)

    def call(self, function: Callable[[], Result]) -> Result:
        """Runs a picklable function on a worker, and waits for it. If the worker is lost, Dask finds another."""
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            future = self._client.submit(_sealed(function), pure=False)
            self._wait(future)
            release, result = future.result()
        except KilledWorker:
            raise BuildError(
                f"every worker of {self.name} that took this job has died; see their logs, and give them more "
                "memory or lower shard_size"
            ) from None
        except (CancelledError, ClosedClientError):
            raise self._gone() from None
        self._check(release)
        outcome: Result = pickle.loads(result)
        return outcome

    def close(self) -> None:
        self._open.close()

    def _wait(self, future: Any) -> None:
        staffed_at = time.monotonic()
        while not future.done():
            try:
                future.exception(timeout=_POLL_SECONDS)
            except TimeoutError:
                if self._has_workers():
                    staffed_at = time.monotonic()
                elif time.monotonic() - staffed_at > EMPTY_SECONDS:
                    raise ClusterError(f"{self.name} has no workers; start some with `dask worker`") from None

    def _has_workers(self) -> bool:
        try:
            return bool(self._client.nthreads())
        except Exception:
            # Dask reports a closed connection in several ways, by how far it has got with closing.
            raise self._gone() from None

    def _gone(self) -> ClusterError:
        return ClusterError(f"the connection to {self.name} was lost; start its scheduler, and run again")

    def _check(self, release: str | None) -> None:
        if release != (ours := version("hopweave")):
            found = f"hopweave {release}" if release else "no hopweave"
            raise ClusterError(f"a worker of {self.name} has {found}; install hopweave=={ours} on every worker")


def _greet(address: str) -> None:
    """Raises unless a scheduler answers. Dask's client would wait for ever on another server that says nothing."""
    distributed: Any = import_module("distributed")

    async def kind() -> object:
        tls = distributed.Security().get_connection_args("client")
        async with distributed.rpc(address, connection_args=tls, timeout=CONNECT_SECONDS) as server:
            return (await server.identity())["type"]

    # In a thread, since the caller's may have an event loop running, as a notebook's does.
    with ThreadPoolExecutor(1) as thread:
        try:
            found = thread.submit(asyncio.run, asyncio.wait_for(kind(), CONNECT_SECONDS)).result()
        except TimeoutError:
            raise OSError(f"no answer in {CONNECT_SECONDS:g} seconds") from None
    if found != "Scheduler":
        raise OSError(f"a {found} answers there, not a scheduler")


def _sealed(function: Callable[[], object]) -> Callable[[], tuple[str | None, bytes]]:
    """Wraps the function so that only a worker with this release opens it, since another could give other rows.

    The wrapper is local, so Dask sends its code, and it uses only the standard library. It runs without Hopweave.
    """
    ours, payload = version("hopweave"), pickle.dumps(partial(alone, function))

    def hopweave_job() -> tuple[str | None, bytes]:
        try:
            release = version("hopweave")
        except PackageNotFoundError:
            return None, b""
        return release, pickle.dumps(pickle.loads(payload)()) if release == ours else b""

    return hopweave_job
