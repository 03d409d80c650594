"""What a build pays for, and what it says about that."""

import shutil

import pytest

import hopweave
from hopweave.cli.reports import show_build, show_status
from hopweave.errors import SettingsError
from hopweave.flows.launch import launch
from hopweave.tasks.upkeep.status import status_of
from tests.authors import Author
from tests.builds import rows, settings_for
from tests.scripted import ScriptedServer, failure

PRICES = {"author": {"input": 1, "output": 2}}


def written_by(server, out, gallery, **limits):
    return settings_for(out, gallery, writer={"model": "author", "api_base": server.url}, models=limits)


def requests_in(usage):
    return sum(row.requests for row in usage)


@pytest.mark.usefixtures("prefect_server")
def test_a_capped_build_is_finished_by_the_next_and_nothing_is_bought_twice(gallery, tmp_path, capsys):
    with ScriptedServer(Author()) as server:
        capped = launch(written_by(server, tmp_path, gallery, cap_tokens=1500))
        assert "the cap models.cap_tokens = 1500 is reached" in capped.failures["natural"]
        assert 0 < sum(row.input_tokens + row.output_tokens for row in capped.spent) <= 1500

        finished = launch(written_by(server, tmp_path, gallery, prices=PRICES))
        usage = finished.version.domains["natural"].usage
        assert requests_in(capped.spent) + requests_in(finished.spent) == requests_in(usage) == len(server.requests)
        assert all(row.dollars == pytest.approx((row.input_tokens + 2 * row.output_tokens) / 1e6) for row in usage)

        published = rows(tmp_path)
        shutil.rmtree(tmp_path / "stages")
        again = launch(written_by(server, tmp_path, gallery, prices=PRICES))
        assert (len(server.requests), rows(tmp_path)) == (requests_in(usage), published)

    show_build(finished)
    show_build(again)
    show_status(status_of(hopweave.open_dataset(tmp_path)))
    shown = capsys.readouterr().out
    assert f"This run sent {requests_in(finished.spent)} requests" in shown
    assert "This run sent no request" in shown
    assert "the model replies behind it" in shown


@pytest.mark.usefixtures("prefect_server")
def test_a_wrong_key_fails_the_build_after_one_request(gallery, tmp_path):
    with ScriptedServer(lambda body: failure(401, "Incorrect API key")) as server:
        report = launch(written_by(server, tmp_path, gallery, concurrency=1))
    assert "has no key that it accepts" in report.failures["natural"]
    assert len(server.requests) == 1


def test_a_cap_that_could_not_hold_is_found_before_any_work(gallery, tmp_path):
    with ScriptedServer(Author()) as server, pytest.raises(SettingsError, match="the price of author is not known"):
        hopweave.build(written_by(server, tmp_path / "out", gallery, cap_dollars=1))
    assert not (tmp_path / "out").exists()
