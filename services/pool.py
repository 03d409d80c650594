"""This module runs the worker processes that do the CPU work.

They are loky's, which start a fresh interpreter and do not import the caller's script again. So a script needs no
main guard, and the workers never pay for importing Prefect.
"""

import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import loky
import psutil
from loky.process_executor import ShutdownExecutorError

from hopweave.errors import BuildError

Result = TypeVar("Result")

# There is a worker on every core, so a library's own threads would only compete.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_STOPPED = "the build was stopped"
_TURN = threading.Lock()


class Pool:
    """A pool of worker processes. The first call starts it, so a run that finds everything done starts none."""

    def __init__(self, workers: int | None) -> None:
        self.workers: int = workers or loky.cpu_count()
        self._executor: loky.ProcessPoolExecutor | None = None
        self._lock = threading.Lock()
        self._closed = False

    def call(self, function: Callable[[], Result]) -> Result:
        """Runs a picklable function in a worker, and waits for it. Any thread may call this."""
        executor = self._running()
        try:
            result: Result = executor.submit(function).result()
        except ShutdownExecutorError:
            raise BuildError(_STOPPED) from None
        except loky.BrokenProcessPool:
            # A worker was killed, most often for memory. The caller's retry gets new ones.
            with self._lock:
                if self._executor is executor:
                    self._executor = None
            raise
        return result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._executor is not None:
                self._executor.shutdown(kill_workers=True)
                self._executor = None

    def _running(self) -> loky.ProcessPoolExecutor:
        with self._lock:
            if self._closed:
                raise BuildError(_STOPPED)
            if self._executor is None:
                self._executor = loky.ProcessPoolExecutor(
                    self.workers, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD
                )
            return self._executor


def alone(function: Callable[[], Result]) -> Result:
    """Runs one function at a time in a worker that has several threads, as Dask's may. PDFium is not thread-safe."""
    with _TURN:
        return function()


def _follow(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends this worker if the parent is killed."""

    def watch() -> None:
        # On Windows an orphan keeps its parent's number, so the parent itself is asked. A zombie has ended too.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
