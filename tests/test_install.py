"""The package as users install it, with dependencies that no lock file holds."""

import os
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from tests.processes import run

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
UV = os.environ.get("UV", "uv")


@pytest.fixture
def checkout(tmp_path):
    """The working tree as a repository of its own, so that building leaves nothing in the real one."""
    folder = tmp_path / "checkout"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.hooksPath=none")
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        run(*git, *arguments, cwd=folder)
    return folder


def wheel_of(checkout):
    run(UV, "build", "--wheel", cwd=checkout)
    (wheel,) = checkout.glob("dist/*.whl")
    return wheel


def from_a_wheel(checkout):
    return [wheel_of(checkout)]


def from_git(checkout):
    return [f"git+{checkout.as_uri()}"]


def at_the_lower_bounds(checkout):
    project = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    if not project["requires-python"].startswith(">={}.{},".format(*sys.version_info)):
        pytest.skip("the oldest releases have wheels only for the oldest Python")
    return ["--resolution", "lowest-direct", *project["dependencies"], wheel_of(checkout)]


@pytest.mark.parametrize("route", [from_a_wheel, from_git, at_the_lower_bounds])
def test_an_installed_copy_runs_the_demo_from_another_folder(route, checkout, tmp_path):
    packages = route(checkout)
    venv = tmp_path / "venv"
    run(UV, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    run(UV, "pip", "install", "--python", venv, *packages, cwd=tmp_path)
    shutil.rmtree(checkout)

    # Python keeps the bytecode of what the commands import, which is quicker than compiling every package.
    settings = {"PREFECT_HOME": str(tmp_path / "home"), "PYTHONDONTWRITEBYTECODE": ""}
    options = {"cwd": tmp_path, "env": os.environ | settings}
    shown = run(venv / "bin/hopweave", "demo", **options).stdout
    quoted = [line[1:] for line in (ROOT / "README.md").read_text(encoding="utf-8").splitlines() if line[:1] == ">"]
    assert "Answer: " in shown
    assert " ".join("".join(quoted).replace("**", "").split()) in " ".join(shown.split())
    assert "Published version 1" in shown
    assert "passes" in run(venv / "bin/hopweave", "audit", "hopweave-demo", **options).stdout
    assert "Wrote" in run(venv / "bin/hopweave", "init", **options).stdout
    assert "jsonl" in run(venv / "bin/hopweave", "export", "--help", **options).stdout
    shutil.rmtree(venv)
