"""A program that was written against the release still runs, and gets the same results from stored data."""

import json

import pytest

from tests.release import program
from tests.release.interface import describe, released
from tests.release.models import Models, about_sources
from tests.release.project import differences, request_digest, unpacked
from tests.scripted import failure

RELEASED = released()
RECORDED = json.loads(program.RESULTS.read_text(encoding="utf-8"))
# The one default that has changed. It decides only how a new build words its passages.
RECORDED["settings"]["results"]["defaults"][0]["writer"]["styles"] = ["catalogue", "news", "report"]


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


def run(part, folder, script):
    """Runs a part of the program. `script` answers the requests that the release did not send."""
    recorded = RECORDED[part.__name__]
    with unpacked(folder, lambda body: recorded["replies"].get(request_digest(body)) or script(body)) as project:
        part(session := program.Session(project))
    assert sorted(session.used) == recorded["used"]
    return session


def types_of(row):
    return frozenset((name, type(value)) for name, value in row.items())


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
    "part",
    [
        pytest.param(part, marks=() if part in program.QUICK else pytest.mark.slow)
        for part in program.PARTS
        if part is not program.builds
    ],
)
def test_the_program_gets_the_results_that_the_release_gave(part, tmp_path, request):
    if part not in program.QUICK:
        request.getfixturevalue("prefect_server")
    session = run(part, tmp_path, lambda _: failure(400, "the release sent no such request"))
    assert differences(RECORDED[part.__name__]["results"], session.results) == []


@pytest.mark.slow
def test_the_program_s_builds_give_the_same_results_but_for_which_questions_they_ask(prefect_server, tmp_path):
    session = run(program.builds, tmp_path, models := Models(tmp_path))
    expected = dict(RECORDED["builds"]["results"])
    (old,), (new,) = expected.pop("questions"), session.results["questions"]
    assert differences(expected, session.results) == []
    assert set(map(types_of, new)) == set(map(types_of, old))
    assert about_sources(models.replies) == set()
    audit = session.project.json("audit", "everything")
    assert (audit["passed"], set(audit["domains"])) == (True, {"natural", "video", "paper", "encyclopedia"})
