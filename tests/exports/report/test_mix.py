import tomllib

import pytest
from typer.testing import CliRunner

from hopweave import SettingsError
from hopweave.cli.main import app
from hopweave.exports.report import write_report
from hopweave.exports.report.mix import next_mix
from hopweave.exports.report.records import ReportMethod
from hopweave.exports.report.summary import summarise
from hopweave.settings import QuestionSettings
from tests.exports.report.results import result


def asked(count, right, hops=1, mode="t2v", **fields):
    return [result(f"{mode}{hops}-{n}", n < right, hops=hops, mode=mode, **fields) for n in range(count)]


def mix_of(results, **options):
    return next_mix(summarise(results, {}, ReportMethod(resamples=10)), **options)


def test_a_weak_spot_gains_weight_as_far_as_the_sample_bears_it_out():
    hops = mix_of(asked(100, 100, 1) + asked(100, 0, 2) + asked(2, 0, 3)).hops
    assert 0 < hops["1"] < hops["4"] == hops["5"] < hops["3"] < hops["2"]
    assert hops["3"] - hops["4"] < (hops["2"] - hops["4"]) / 5


def test_a_model_with_no_errors_keeps_an_even_mix_and_no_mode_is_added_to_a_closed_dataset():
    mix = mix_of(asked(5, 5, 1) + asked(5, 5, 2))
    assert (set(mix.hops.values()), mix.modes) == ({1}, {"t2v": 1})


def test_runs_that_lack_a_modality_count_only_when_asked_for():
    blind = asked(20, 0, 1, setting="text-only") + asked(20, 20, 2, setting="text-only")
    results = asked(20, 20, 1) + asked(20, 0, 2) + blind
    usual, chosen = mix_of(results).hops, mix_of(results, setting="text-only").hops
    assert usual["1"] == chosen["2"] < usual["2"] == chosen["1"]


@pytest.mark.parametrize(
    ("hops", "options", "message"),
    [(None, {}, "no scores by hops"), (1, {"model": "smal"}, '"small"'), (1, {"metric": "grounded"}, "exact_match")],
)
def test_what_the_report_lacks_is_named(hops, options, message):
    with pytest.raises(SettingsError, match=message):
        mix_of(asked(2, 1, hops), **options)


def test_the_command_prints_settings_that_a_build_accepts(tmp_path):
    write_report(asked(20, 18) + asked(20, 2, mode="v2t"), {}, tmp_path / "report.html")
    printed = tomllib.loads(CliRunner().invoke(app, ["mix", str(tmp_path / "report.html")]).output)
    weights = QuestionSettings(**printed["questions"], open_domain=True).mode_weights
    assert weights["t2v"] < weights["image_set"] < weights["v2t"]
