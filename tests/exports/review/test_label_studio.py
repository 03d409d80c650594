"""The round trip through a real Label Studio. Run it with `-m label_studio`, and `label-studio` on PATH."""

import os
import shutil
import socket
import subprocess

import pytest

from hopweave.tasks.review.export import export_to
from hopweave.tasks.review.intake import ImportSummary, import_verdicts
from hopweave.tasks.review.queue import review_queue
from hopweave.tasks.review.status import review_status
from tests.reviews import Nights
from tests.servers import free_ports, wait_for

pytestmark = pytest.mark.label_studio

EMAIL, PASSWORD = "r@example.com", "dummy-password"
QUIET = {"LATEST_VERSION_CHECK": "false", "COLLECT_ANALYTICS": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}


@pytest.fixture
def label_studio(tmp_path):
    program = shutil.which("label-studio") or pytest.skip("label-studio is not on PATH")
    (port,) = free_ports(1)
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "-p", str(port)]
    command += ["--data-dir", tmp_path / "studio", "--username", EMAIL, "--password", PASSWORD]

    def is_up():
        assert server.poll() is None, f"Label Studio has stopped; see {log.name}"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with (tmp_path / "studio.log").open("wb") as log:
        server = subprocess.Popen(command, env=os.environ | QUIET, cwd=tmp_path, stdout=log, stderr=log)
    try:
        wait_for(is_up, seconds=900)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


def new_project(page, url, folder):
    page.goto(f"{url}/user/login/")
    page.fill("[name=email]", EMAIL)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda address: "login" not in address)
    settings = {"title": "Review", "label_config": (folder / "config.xml").read_text()}
    made = page.request.post(f"{url}/api/projects", data=settings)
    assert made.ok, made.text()
    project = made.json()["id"]
    file = {"name": "tasks-1.json", "mimeType": "application/json", "buffer": (folder / "tasks-1.json").read_bytes()}
    imported = page.request.post(f"{url}/api/projects/{project}/import", multipart={"file": file}, timeout=120_000)
    assert imported.ok, imported.text()
    return project


def width_of(image):
    """It fails if the browser cannot decode the image."""
    return image.evaluate("image => image.decode().then(() => image.naturalWidth)")


def annotate_one_and_skip_one(page, samples, screenshot):
    from playwright.sync_api import expect

    (world, first), (_, second), (_, third) = samples
    expect(page.get_by_role("heading", name=first.question)).to_be_visible()
    assert width_of(page.locator("img[alt=image]").first) > 0
    expect(page.get_by_text(f"of {len(world.images)}").first).to_be_visible()
    expect(page.get_by_text("Expected answer:")).to_be_hidden()

    page.get_by_placeholder("Your own answer").fill(first.answer)
    page.get_by_text("show the evidence").click()
    expect(page.get_by_text("Expected answer:")).to_be_visible()
    assert width_of(page.locator("img[alt=image]").last) > 0
    page.screenshot(path=screenshot)
    for key in "235":
        page.keyboard.press(key)
    page.get_by_placeholder("The right answer").fill("teal")
    page.get_by_placeholder("A note").fill("=cmd <b>it is faded</b>")
    page.get_by_role("button", name="Submit").first.click()

    expect(page.get_by_role("heading", name=second.question)).to_be_visible()
    page.get_by_role("button", name="Skip").first.click()
    expect(page.get_by_role("heading", name=third.question)).to_be_visible()


def test_verdicts_come_back_from_label_studio(label_studio, page, tmp_path):
    nights = Nights(tmp_path / "dataset", size=3)
    samples = review_queue(nights.dataset, "")
    export_to(nights.dataset, tmp_path / "review")
    project = new_project(page, label_studio, tmp_path / "review")
    page.goto(f"{label_studio}/projects/{project}/data?labeling=1")
    annotate_one_and_skip_one(page, samples, tmp_path / "evidence.png")

    intakes = []
    for kind in ("JSON", "JSON_MIN", "CSV"):
        exported = page.request.get(f"{label_studio}/api/projects/{project}/export?exportType={kind}")
        (tmp_path / kind).write_bytes(exported.body())
        intakes.append(import_verdicts(nights.dataset, [tmp_path / kind]))
    assert intakes[0] == ImportSummary(added=1, blank=1)
    assert [(intake.added, intake.known) for intake in intakes[1:]] == [(0, 1), (0, 1)]
    assert review_status(nights.build()).reviewers["label-studio-1"].right == 1
    _, corrected = nights.samples[samples[0][1].id]
    assert (corrected.answer, corrected.answer_origin) == ("teal", "review")
