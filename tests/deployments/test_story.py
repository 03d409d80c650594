"""The operator's story, on the services of docker-compose.yml and in Prefect's UI."""

import json
import re
import subprocess
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from hopweave.sources.demo import write_demo
from hopweave.sources.papers.demo import write_demo_papers
from hopweave.sources.videos.demo import write_demo_videos
from tests.builds import COMMAND
from tests.deployments.prefect_api import ended_run, find, runs_of, start_run, subflows
from tests.deployments.stack import Stack
from tests.servers import wait_for

pytestmark = pytest.mark.slow

NIGHTLY, BACKFILL = "hopweave-nightly", "hopweave-backfill"
OUT = "s3://datasets/nightly"
SETTINGS = f"""
out = "{OUT}"
workers = 1
questions.count = 20
sources = [
    {{ path = "s3://sources/photos/scene_graphs.json", split = "train", check_colours = false }},
    {{ path = "s3://sources/videos", split = "train", domain = "video" }},
    {{ path = "s3://sources/papers", split = "train", domain = "paper" }},
]
schedule.timezone = "Europe/Paris"
"""


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path) as services:
        services.start("seaweedfs")
        services.start("postgres")
        services.start("prefect", PREFECT_SERVER_SERVICES_SCHEDULER_MAX_RUNS="3")
        services.wait_until("seaweedfs")
        yield services


def test_a_night_fails_for_video_and_the_backfill_completes_it(stack, page):
    api = stack.api
    stack.files().mkdir("sources")
    upload(stack, "photos", write_demo)
    upload(stack, "papers", write_demo_papers)

    # Three nights pass with no worker: a sixth field counts seconds. Deploying again then sets the real schedule.
    deploy(stack, "* * * * * *")
    wait_for(lambda: len(late_runs(api)) >= 3)
    deploy(stack, "30 2 * * *")
    missed = len(late_runs(api))
    assert [deployment["name"] for deployment in find(api, "deployments")] == [BACKFILL, NIGHTLY]

    stack.start("worker", PREFECT_WORKER_QUERY_SECONDS="1")
    stack.wait_until("worker")
    night = ended_run(api, NIGHTLY)
    assert (night["state_name"], night["auto_scheduled"]) == ("Failed", True)
    assert states(subflows(api, night)) == {"natural": "Completed", "video": "Failed", "paper": "Completed"}
    assert len(runs_of(api, NIGHTLY, "CANCELLED")) == missed - 1
    coming = [start_of(run).astimezone(ZoneInfo("Europe/Paris")) for run in runs_of(api, NIGHTLY, "SCHEDULED")]
    assert f"{min(coming):%M:%S}" == "30:00"
    assert min(coming).hour in (2, 3)  # 02:30 does not exist on the night that the clocks go forward
    first = latest_version(stack)
    assert (first["number"], set(first["domains"]), set(first["failures"])) == (1, {"natural", "paper"}, {"video"})

    log_in(stack, page)
    check_pages(stack, page, night)

    upload(stack, "videos", write_demo_videos)
    submit_backfill_form(stack, page)
    wait_for(lambda: runs_of(api, BACKFILL, "PENDING", "RUNNING"))
    intruder = start_run(api, NIGHTLY)
    backfill = ended_run(api, BACKFILL)
    assert (backfill["state_name"], backfill["state"]["message"]) == ("Completed", "Published version 2.")
    assert backfill["parameters"]["domains"] == []
    assert states(subflows(api, backfill)) == {"video": "Completed"}
    assert api.get(f"/flow_runs/{intruder['id']}").json()["state_name"] == "Cancelled"
    second = latest_version(stack)
    assert (second["number"], second["failures"]) == (2, {})
    assert second["domains"] == first["domains"] | {"video": second["domains"]["video"]}
    assert sum(file["rows"] for file in second["domains"]["video"]["questions"]) == 20
    assert "Version 2 passes" in command(stack, "audit", OUT)


def check_pages(stack, page, night):
    def visit(run, tab):
        page.goto(f"{stack.address}/v2/runs/flow-run/{run['id']}")
        page.get_by_role("tab", name=tab, exact=True).click()

    def shows(text):
        expect(page.get_by_text(text).first).to_be_visible()

    visit(subflows(stack.api, night)["natural"], "Task Runs")
    shows("natural filter round0/all")
    page.get_by_role("tab", name="Logs").click()
    shows("Kept 5 of 5 photos.")
    visit(night, "Logs")
    assert night["name"].startswith("refresh 20")
    shows(night["name"])
    shows(re.compile(r"paper has 20 questions on \d+ distinct visual facts"))
    shows("BuildError: video: s3://sources/videos")
    page.get_by_role("tab", name="Artifacts").click()
    pages = {
        "changes": "video failed: s3://sources/videos",
        "cost": "no request to a model",
        "funnel": "dedupe",
        "rejects": "surplus",
        "samples": "?",
    }
    for name, text in pages.items():
        page.get_by_text(f"hopweave-{name}").click()
        expect(page.get_by_role("tab", name="Raw")).to_be_visible()
        shows(text)
        page.go_back()


def log_in(stack, page):
    page.goto(stack.address)
    page.locator("input[type=password]").fill(stack.login)
    page.keyboard.press("Enter")
    page.wait_for_url("**/dashboard*")


def submit_backfill_form(stack, page):
    deployment = stack.api.get(f"/deployments/name/hopweave-backfill/{BACKFILL}").json()
    page.goto(f"{stack.address}/v2/deployments/deployment/{deployment['id']}/run")
    expect(page.get_by_role("textbox", name="config")).to_have_value(str(stack.project / "hopweave.toml"))
    page.get_by_role("button", name="Select domains").click()
    expect(page.get_by_role("option")).to_have_text(["natural", "video", "paper", "encyclopedia"])
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("scheduled to start now")).to_be_visible()


def upload(stack, name, write):
    write(stack.folder / name)
    stack.files().put(str(stack.folder / name), f"sources/{name}", recursive=True)


def deploy(stack, cron):
    (stack.project / "hopweave.toml").write_text(f'{SETTINGS}schedule.cron = "{cron}"')
    stack.start("deploy")
    stack.wait_until("deploy", "service_completed_successfully")


def start_of(run):
    return datetime.fromisoformat(run["expected_start_time"])


def late_runs(api):
    return [run for run in runs_of(api, NIGHTLY, "SCHEDULED") if start_of(run) < datetime.now(UTC)]


def states(runs):
    return {name: run["state_name"] for name, run in runs.items()}


def command(stack, *arguments):
    return subprocess.check_output([COMMAND, *arguments], env=stack.environment("worker"), text=True)


def latest_version(stack):
    files = stack.files()
    return json.loads(files.cat_file(max(files.find(f"{OUT}/versions"))))
