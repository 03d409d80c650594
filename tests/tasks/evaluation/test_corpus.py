import re

import pytest

from hopweave.errors import SettingsError, SourceError
from hopweave.requests import RequestImage
from hopweave.scoring import MetricSettings
from hopweave.services.gateway import Gateway
from hopweave.tasks.evaluation.asking import ask
from hopweave.tasks.evaluation.plan import plan_of
from hopweave.tasks.evaluation.report import report
from hopweave.tasks.evaluation.settings import settings_from
from tests.corpora import CHAINS, publish_corpus
from tests.scripted import ScriptedServer, prompt_of

FOUND = {
    "q1": ["work-1", "picture-1", "pupil%201"],
    "q2": ["pupil%202", "picture-2", "stray", "work-2"],
    "q3": ["picture-3"],
    "q4": ["work-0"],
}


@pytest.fixture
def settings_with(tmp_path):
    dataset = publish_corpus(tmp_path / "dataset")

    def settings(found=FOUND, **options):
        lines = [f"{query} Q0 {id} 0 {-rank} mine" for query, ids in found.items() for rank, id in enumerate(ids)]
        (file := tmp_path / "My Run.txt").write_text("\n".join(lines))
        usual = {"source": dataset.store.root, "to": str(tmp_path / "out"), "model": ["sage"], "form": "direct"}
        return settings_from(usual | {"retrieved": [str(file)], "top_k": 3} | options, {})

    return settings


def follow_the_chain(body):
    """Right only if it is shown both passages, and the picture under its label."""
    prompt = prompt_of(body)
    pupil, painter, work, colour = next(chain for chain in CHAINS if f"teacher of {chain[0]}" in prompt)
    needed = f"{pupil}\nStudied under {painter}.", f"{painter}\nPainted {work}.", f" ({work}):"
    return f"Answer: {colour if all(part in prompt for part in needed) else 'unknown'}"


def test_accuracy_is_reported_for_each_oracle_and_against_how_much_of_the_chain_was_retrieved(settings_with, caplog):
    with ScriptedServer(follow_the_chain) as server:
        settings = settings_with(api_base=server.url, setting=["closed-book,gold-text,gold-images,both"])
        plan = plan_of(settings)
        with Gateway(settings.to, settings, plan.question_set.pictures) as gateway:
            for run in plan.runs:
                plan.folder.add(
                    plan.question_set, run, ask(gateway, plan.question_set.context, run, plan.question_set.samples)
                )
    written = report(plan.folder, plan.question_set, MetricSettings(encoder=None))
    accuracy = {run.name.setting: run.scores["exact_match"].value for run in written.summary.runs}
    assert accuracy == {"closed-book": 0, "text-only": 0, "images-only": 0, "both": 1, "top3-my-run": 0.2}
    slices = {
        part.retrieved: (part.scores["exact_match"].value, part.scores["exact_match"].questions)
        for run in written.summary.runs
        for part in run.slices
        if part.retrieved
    }
    assert slices == {"whole chain": (1, 1), "half or more": (0, 1), "under half": (0, 1), "none": (0, 2)}
    assert len(re.findall("<h2>(?:By|Accuracy by) evidence retrieved", written.file.read_text(encoding="utf-8"))) == 2
    assert "no results for q5" in caplog.text


def test_an_image_comes_just_after_its_label_and_an_oracle_shows_one_modality(settings_with):
    question_set = plan_of(settings_with()).question_set
    sample = next(sample for sample in question_set.samples if sample[1].id == "q2")
    assert question_set.context.parts(*sample, "top3-my-run", "cot")[:-1] == (
        "Edith\nStudied under Falk.\n\nImage 1 (Glacier):",
        RequestImage("media/2.jpg"),
        "\n\nImage 2:",
        RequestImage("media/stray.jpg"),
    )
    assert question_set.context.parts(*sample, "images-only", "cot")[:-1] == (
        "Image 1 (Glacier):",
        RequestImage("media/2.jpg"),
    )
    [text] = question_set.context.parts(*sample, "text-only", "cot")
    assert "Falk\nPainted Glacier." in text


@pytest.mark.parametrize(
    ("found", "options", "error", "message"),
    [
        ({"q1": ["elsewhere"]}, {}, SourceError, "not in the corpus: elsewhere"),
        ({"q0": ["work-0"]}, {}, SourceError, "no results for the chosen questions"),
        (FOUND, {"retrieved": ["a/x.run", "b/x.run"]}, SettingsError, "two have one name"),
        (FOUND, {"retrieved": None}, SettingsError, "name one with --retrieved"),
    ],
)
def test_a_run_that_does_not_fit_is_refused_before_any_request(settings_with, found, options, error, message):
    with pytest.raises(error, match=message):
        plan_of(settings_with(found, **options))
