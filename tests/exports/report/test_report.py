import json
from pathlib import Path

import pytest
from lxml import html

from hopweave.errors import HopweaveError, SettingsError
from hopweave.exports.report import read_summary, write_report
from hopweave.scoring.results import Diagnosis
from tests.exports.report.results import result, run

MARKUP = '</li><script>document.title = "run"</script><img src=x>{{ 7 * 7 }}'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "new" / "report.html"


def test_micro_f1_is_pooled_and_lost_replies_are_counted_as_wrong(file):
    results = [
        result("a", items=(8, 0, 0)),
        result("b", False, status="missing", answer=None, items=(0, 0, 1)),
        result("c", False, status="unparsable", answer=None, items=(0, 0, 1)),
        result("d", False, diagnosis=Diagnosis(kind="visual perception", hop=2, decoy="bench")),
    ]
    [one] = write_report(results, {}, file).runs
    assert {name: score.value for name, score in one.scores.items()} == {
        "exact_match": 0.25,
        "token_f1": 0.25,
        "micro_f1": 16 / 20,
    }
    assert one.replies == {"answered": 2, "unparsable": 1, "missing": 1}
    assert (one.errors["visual perception"], one.left_at_hop, one.decoys_followed) == (1, {2: 1}, 1)
    assert "only 4 worlds" in file.read_text()


def test_the_page_counts_each_visual_fact_once(file):
    results = [result("a", visual_facts=["x", "y"]), result("b", visual_facts=["y", "z"])]
    assert write_report(results, {}, file).visual_facts == 3
    assert "2 questions on 3 distinct visual facts" in file.read_text()


def test_the_json_has_accuracy_by_mode_and_hops_whatever_the_order_of_the_results(file):
    results = list(run(0.8, worlds=12))
    summary = write_report(results, {"split": "test"}, file)
    assert read_summary(file) == summary == write_report(results[::-1], {"split": "test"}, file)
    slices = json.loads(file.with_suffix(".json").read_text())["runs"][0]["slices"]
    [cell] = [part["scores"]["exact_match"] for part in slices if (part["mode"], part["hops"]) == ("t2v", 3)]
    right = [one.exact_match for one in results if (one.mode, one.hops) == ("t2v", 3)]
    assert (cell["value"], cell["questions"]) == (sum(right) / 9, 9)


def test_differences_are_paired_on_shared_questions_between_runs_that_differ_in_one_thing(file):
    results = [result(f"q{n}", n % 2 == 0) for n in range(300)]
    results += [result(f"q{n}", n % 2 == 0 or n % 20 == 1, model="large") for n in range(100, 500)]
    results += [result("q0", model="other", setting="retrieved")]
    summary = write_report(results, {}, file)
    [difference] = summary.differences
    score = difference.scores["exact_match"]
    assert (difference.first.model, difference.varies, score.questions) == ("large", "model", 200)
    assert 0 < score.low < score.value == pytest.approx(0.05)
    small, large, _ = (one.scores["exact_match"] for one in summary.runs)
    assert large.low < small.high
    assert "do not all have the same questions" in file.read_text()


def test_traces_disagree_by_the_grounded_score_and_else_by_match_f1(file):
    results = [
        result("lucky", match_f1=0.2),
        result("hollow", match_f1=1.0, grounded=0.0),
        result("sound", match_f1=0.1, grounded=1.0),
        result("slipped", False, grounded=0.9),
        result("lost", False, grounded=0.1),
        result("direct"),
    ]
    [one] = write_report(results, {}, file).runs
    assert (one.unsupported.ids, one.squandered.ids) == (["hollow", "lucky"], ["slipped"])


def test_what_a_model_wrote_stays_text(file):
    fields = dict.fromkeys(["model", "setting", "domain", "mode", "question", "answer"], MARKUP)
    steps = [MARKUP, "half a character: \ud83d"]
    results = [result(hops=1, grounded=0.0, steps=steps, **fields), result(hops=1)]
    write_report(results, {MARKUP: [{"key": MARKUP}]}, file)
    page = html.fromstring(file.read_text())
    assert page.xpath("//script | //img | //*[@src or @href]") == []
    assert page.xpath("//li/text()")[0] == MARKUP == read_summary(file).runs[0].unsupported.traces[0].steps[0]


def test_many_runs_get_a_plot_for_each_setting(file):
    write_report([one for m in "abc" for s in "xyz" for one in run(0.5, worlds=1, model=m, setting=s)], {}, file)
    assert len(html.fromstring(file.read_text()).xpath("//svg[@aria-label='Accuracy by hops']")) == 3


def test_a_folder_stands_for_the_report_in_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SettingsError, match=r"report\.json cannot be read"):
        read_summary(Path())
    summary = write_report([result()], {}, tmp_path / "report.html")
    assert read_summary(Path()) == summary


def test_bad_input_is_named(file):
    with pytest.raises(HopweaveError, match="two results for 'q'"):
        write_report([result(), result()], {}, file)
    with pytest.raises(HopweaveError, match="no results"):
        write_report([], {}, file)
    with pytest.raises(SettingsError, match=r"name an \.html file"):
        write_report([result()], {}, file.with_suffix(".json"))
    with pytest.raises(SettingsError, match="cannot be read"):
        read_summary(file)
    file.parent.mkdir()
    for content, message in ('{"format": 2}', "upgrade hopweave"), ("[]", "is not a report"):
        file.with_suffix(".json").write_text(content)
        with pytest.raises(SettingsError, match=message):
            read_summary(file)


@pytest.mark.slow
def test_the_page_asks_for_nothing_switches_metric_and_fits_a_phone(file, page):
    summary = write_report([*run(0.9, model="large" * 20), *run(0.5)], {}, file)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(file.as_uri())
    for title, metric in ("Exact match", "exact_match"), ("Grounded", "grounded"):
        page.get_by_role("radiogroup").get_by_text(title).click()
        shown = page.get_by_label("By domain").locator(".figure:visible b").first.inner_text()
        assert shown == f"{100 * summary.runs[0].slices[0].scores[metric].value:.1f}"
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert asked == [file.as_uri()]
