"""This module provides a Prefect server for the length of a command: the configured one, or else a local one."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO

import httpx
from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

from hopweave.errors import BuildError, SettingsError

START_LIMIT_SECONDS = 600

_SERVER_SETTINGS = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    # A build uses no blocks. The memo is off too, or it would tell the user's own server that they are registered.
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    # One transaction for many task runs, and never more than a second late.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
}
_UI_SETTINGS = {
    "PREFECT_SERVER_UI_ENABLED": "true",
    "PREFECT_SERVER_UI_API_URL": "/api",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    # By default any site that the user visits may call the API, which can make a worker run a command.
    "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": "",
    # A lease in memory would be lost in a power cut, and the slot of its run would stay taken for good.
    "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem",
}


def is_configured() -> bool:
    return bool(get_current_settings().api.url)


@contextmanager
def configured_server() -> Iterator[str]:
    """Checks that it answers, where the first flow call would fail with a traceback."""
    from prefect.client.orchestration import get_client

    with get_client(sync_client=True) as client:
        try:
            client.hello()
        except httpx.HTTPError as error:
            url = client.api_url.copy_with(username=None, password=None)
            why = f"status {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else error
            raise BuildError(
                f"the Prefect server at {url} cannot be reached ({why}); "
                "start it, or unset PREFECT_API_URL to let hopweave start its own"
            ) from None
    yield str(client.api_url)


@contextmanager
def local_server(ui_port: int | None = None) -> Iterator[str]:
    """Runs a server on a free loopback port, over the user's own Prefect database, and points Prefect at it.

    Prefect's temporary server is not used: it is stopped before it has recorded the task runs, and a killed build
    leaves it running. With `ui_port` it is a whole server, with the UI and the scheduler, on that port.
    """
    environment = os.environ | get_current_settings().to_environment_variables(exclude_unset=True) | _SERVER_SETTINGS
    command = [sys.executable, "-P", "-m", "hopweave.flows.server_process"]
    if ui_port is not None:
        _check_free(ui_port)
        command.append(str(ui_port))
        # Prefect would copy the UI into its own package, which may be read-only.
        static = {"PREFECT_SERVER_UI_STATIC_DIRECTORY": str(get_current_settings().home / "ui")}
        environment = static | environment | _UI_SETTINGS
    _bypass_proxy()
    with (
        tempfile.TemporaryFile() as log,
        # Leaving this block closes the server's input, which stops it, and waits for that.
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=environment,
            # Out of reach of Ctrl-C, so that it can still record the interrupted run.
            start_new_session=True,
        ) as process,
    ):
        assert process.stdout is not None
        url = f"http://127.0.0.1:{process.stdout.readline().decode().strip()}/api"
        # Seconds of importing, done while the server does its own.
        import_module("hopweave.flows.refresh")
        import_module("prefect.flow_engine")
        _wait_until_ready(url, process, log)
        with temporary_settings({PREFECT_API_URL: url}):
            yield url


def _check_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise SettingsError(
            f"port {port} cannot be used ({os.strerror(error.errno or 0)}); choose another with --port, "
            "or set PREFECT_API_URL if a Prefect server has it"
        ) from None


def _bypass_proxy() -> None:
    """Prefect's clients would send loopback requests to the user's HTTP proxy."""
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if hosts != "*" and "127.0.0.1" not in hosts:
        os.environ["no_proxy"] = f"{hosts},127.0.0.1".lstrip(",")


def _wait_until_ready(url: str, process: "subprocess.Popen[bytes]", log: IO[bytes]) -> None:
    deadline = time.monotonic() + START_LIMIT_SECONDS
    with httpx.Client(timeout=5, trust_env=False) as client:
        while process.poll() is None and time.monotonic() < deadline:
            try:
                client.get(f"{url}/health").raise_for_status()
            except httpx.HTTPError:
                time.sleep(0.1)
            else:
                return
    log.seek(0)
    last_words = "\n".join(log.read().decode(errors="replace").strip().splitlines()[-5:])
    raise BuildError(
        "the local Prefect server did not start; set PREFECT_HOME to another folder, or PREFECT_API_URL to a "
        f"running server\n{last_words}".strip()
    )
