"""docker-compose.yml and the image, as far as they can be checked without an engine."""

import json
import re
import tomllib

import pytest

from tests.deployments.stack import ROOT, SECRETS, compose, read_services


def test_the_build_context_has_every_folder_of_the_package_and_no_secret():
    lines = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    folders = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"].values()
    assert lines[0] == "*"
    assert {f"!{folder}" for folder in folders} <= set(lines)
    assert "!.env" not in lines


@pytest.mark.slow
def test_images_are_pinned_ports_are_on_loopback_and_servers_are_checked(tmp_path):
    services = read_services(tmp_path)
    images = [service["image"] for service in services.values() if "build" not in service]
    images += re.findall(r"^FROM (\S+)", (ROOT / services["worker"]["build"]["dockerfile"]).read_text(), re.MULTILINE)
    assert [image for image in images if not re.search(r":\d+\.\d+", image)] == []
    assert {port.get("host_ip") for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["deploy"]


@pytest.mark.slow
@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(secret, tmp_path):
    others = {name: value for name, value in SECRETS.items() if name != secret}
    done = compose("config", "-q", HOPWEAVE_PROJECT=str(tmp_path), **others)
    assert done.returncode != 0
    assert secret in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("given", [{}, {"HOPWEAVE_API_KEY": ""}, {"HOPWEAVE_API_KEY": "mine"}])
def test_the_worker_gets_a_servers_own_key_and_an_empty_one_is_not_a_missing_one(given, tmp_path):
    done = compose("config", "--format", "json", HOPWEAVE_PROJECT=str(tmp_path), **SECRETS, **given)
    environment = json.loads(done.stdout)["services"]["worker"]["environment"]
    assert environment["HOPWEAVE_API_KEY"] == given.get("HOPWEAVE_API_KEY")
