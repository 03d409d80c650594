"""A program that was written against the release still runs, and gets the same results."""

import json

import pytest

from tests.release import program
from tests.release.interface import describe, released
from tests.release.project import differences, request_digest, unpacked
from tests.scripted import failure

RELEASED = released()
RECORDED = json.loads(program.RESULTS.read_text(encoding="utf-8"))


def signatures(name, described):
    yield name, described.get("parameters", {})
    for method, inner in described.get("methods", {}).items():
        yield f"{name}.{method}", inner["parameters"]


def whole_interface():
    """Each name, argument, attribute, command, flag, setting and route, spelt as a session notes it."""
    for name, described in RELEASED["names"].items():
        yield from (f"{name}.{attribute}" for attribute in described.get("attributes", ()))
        for function, parameters in signatures(name, described):
            yield from (function, *(f"{function}({one})" for one in parameters if "*" not in one))
    for flow, parameters in RELEASED["flows"].items():
        yield from (f"{flow}({one})" for one in parameters)
    for command, flags in RELEASED["commands"].items():
        yield from (f"hopweave {command}", *(f"hopweave {command} {flag}" for flag in flags))
    yield from (f"setting {key}" for key in RELEASED["settings"])
    yield from RELEASED["routes"]


def test_every_public_name_keeps_its_arguments_fields_and_methods_and_requires_no_new_one():
    now = {name: describe(name) for name in RELEASED["names"]}
    assert differences(RELEASED["names"], now) == []
    before = dict(pair for name, described in RELEASED["names"].items() for pair in signatures(name, described))
    after = dict(pair for name, described in now.items() for pair in signatures(name, described))
    added = {f"{name}({one})": after[name][one] for name in before for one in after[name] if one not in before[name]}
    assert [name for name, parameter in added.items() if "optional" not in parameter] == []


def test_the_program_uses_the_whole_interface():
    used = {name for part in program.PARTS for name in RECORDED[part.__name__]["used"]}
    assert sorted(set(whole_interface()) - used) == []


@pytest.mark.parametrize(
    "part", [pytest.param(part, marks=() if part in program.QUICK else pytest.mark.slow) for part in program.PARTS]
)
def test_the_program_gets_the_results_that_the_release_gave(part, tmp_path, request):
    if part not in program.QUICK:
        request.getfixturevalue("prefect_server")
    recorded = RECORDED[part.__name__]

    def reply(body):
        return recorded["replies"].get(request_digest(body)) or failure(400, "the release sent no such request")

    with unpacked(tmp_path, reply) as project:
        part(session := program.Session(project))
    assert differences(recorded["results"], session.results) == []
    assert sorted(session.used) == recorded["used"]
