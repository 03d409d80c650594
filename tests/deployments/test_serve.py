"""`hopweave serve`, as a process."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing

import httpx
import pytest

import hopweave
from tests.builds import COMMAND
from tests.deployments.prefect_api import ended_run, runs_of, start_run
from tests.servers import wait_for

pytestmark = pytest.mark.slow

ENDLESS = "questions = { count = 1_000_000, max_per_fact = 1_000_000, max_rounds = 1000 }"


def test_one_command_gives_the_ui_the_schedule_and_a_worker_and_stops_cleanly(gallery, tmp_path):
    settings = f"workers = 1\n[[sources]]\npath = '{gallery}'"
    (tmp_path / "hopweave.toml").write_text(settings)
    environment = os.environ | {"PREFECT_HOME": str(tmp_path / "home"), "PREFECT_WORKER_QUERY_SECONDS": "1"}
    log = tmp_path / "log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            [COMMAND, "serve", "--port", "0"], cwd=tmp_path, env=environment, stdout=output, stderr=output
        ) as serve,
    ):
        try:
            wait_for(lambda: "Ctrl-C stops" in log.read_text() or serve.poll() is not None)
            assert serve.poll() is None, log.read_text()
            address = log.read_text().partition("UI is at ")[2].split()[0]
            with httpx.Client(base_url=f"{address}/api", timeout=60, trust_env=False) as api:
                assert "<title>Prefect" in api.get(f"{address}/v2/").text
                from_elsewhere = api.get("/health", headers={"Origin": "https://example.com"})
                assert "access-control-allow-origin" not in from_elsewhere.headers
                start_run(api, "hopweave-backfill")
                assert ended_run(api, "hopweave-backfill")["state"]["message"] == "Published version 1."
                coming = wait_for(lambda: runs_of(api, "hopweave-nightly", "SCHEDULED"))
                assert {run["expected_start_time"][11:16] for run in coming} == {"02:00"}

                (tmp_path / "hopweave.toml").write_text(f"{ENDLESS}\n{settings}")
                start_run(api, "hopweave-nightly")
                wait_for(lambda: "round1" in log.read_text())
                waiting = start_run(api, "hopweave-backfill")
                wait_for(
                    lambda: api.get(f"/flow_runs/{waiting['id']}").json()["state_name"] == "AwaitingConcurrencySlot", 60
                )
            serve.send_signal(signal.SIGTERM)
            assert serve.wait(60) == 0
        finally:
            serve.kill()
    assert log.read_text().endswith("Stopped.\n")
    assert "Traceback" not in log.read_text()
    with pytest.raises(httpx.ConnectError):
        httpx.get(address, trust_env=False)
    with closing(sqlite3.connect(tmp_path / "home/prefect.db")) as database:
        states = database.execute("select state_type from flow_run where start_time is not null order by start_time")
        assert [state for (state,) in states] == ["COMPLETED", "COMPLETED", "CRASHED", "CRASHED"]
        assert database.execute("select active_slots from concurrency_limit_v2").fetchall() == [(0,)]
    assert len(hopweave.open_dataset(tmp_path / "dataset").questions()) > 0
