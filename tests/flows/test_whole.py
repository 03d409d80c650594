"""Whole runs in fresh processes, each with a server of its own."""

import os
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import httpx
import pytest

import hopweave
from tests.builds import COMMAND, rows, settings_for
from tests.processes import run

pytestmark = pytest.mark.slow


def answers(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)


def test_prefect_server_start_shows_the_runs_with_all_their_task_runs(gallery, tmp_path):
    environment = os.environ | {"PREFECT_HOME": str(tmp_path / "home"), "PREFECT_SERVER_ANALYTICS_ENABLED": "false"}
    (tmp_path / "hopweave.toml").write_text(f"shard_size = 12\n[[sources]]\npath = '{gallery}'")
    # The first build is a script with no main guard.
    (tmp_path / "script.py").write_text("import hopweave\nprint(hopweave.build().tasks_run)")
    jobs = int(run(sys.executable, "script.py", cwd=tmp_path, env=environment).stdout)
    assert "No stage was run again" in run(COMMAND, "build", cwd=tmp_path, env=environment).stdout

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/api"
    start = [Path(COMMAND).with_name("prefect"), "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(start, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: answers(url))
            flows, tasks = (
                httpx.post(f"{url}/{kind}/filter", json={}, trust_env=False, timeout=60).json()
                for kind in ("flow_runs", "task_runs")
            )
        finally:
            server.terminate()
    assert [flow["state_name"] for flow in flows] == ["Completed"] * 4
    # Besides its jobs, each build has a task that publishes, one that exports for review, and one for the subflow.
    assert Counter(task["state_name"] for task in tasks) == {"Completed": jobs + 4, "Cached": jobs, "Unchanged": 2}
    assert {"natural read source0", "natural dedupe all", "publish"} <= {task["name"] for task in tasks}


def test_the_local_server_dies_with_a_killed_parent(tmp_path):
    script = "from hopweave.flows.server import local_server\nwith local_server() as url:\n print(url)\n input()"
    environment = os.environ | {"PREFECT_HOME": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-uc", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as parent:
        url = parent.stdout.readline().strip()
        assert answers(url)
        parent.kill()
    wait_for(lambda: not answers(url))


@pytest.mark.usefixtures("prefect_server")
def test_one_worker_and_two_give_the_same_rows(gallery, tmp_path):
    for workers in (1, 2):
        hopweave.build(settings_for(tmp_path / str(workers), gallery, workers=workers, shard_size=12))
    assert rows(tmp_path / "1") == rows(tmp_path / "2")
