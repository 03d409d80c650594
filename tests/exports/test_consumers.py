"""Each export is opened by the library that it is for, after being moved, and from another working folder."""

import io
import json
import os
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from hopweave.tasks.upkeep.export import export
from tests.exports.samples import samples_in


@pytest.fixture(autouse=True)
def _offline(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # Inspect keeps its traces there.


@pytest.fixture
def exported(small_dataset, tmp_path):
    def exported(format, **options):
        export(small_dataset, format, tmp_path / "first place", **options)
        return (tmp_path / "first place").rename(tmp_path / format)

    return exported


def pixels(dataset, world):
    return [Image.open(io.BytesIO(dataset.image(image))).tobytes() for image in world.images]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["hf", "trl-sft", "trl-grpo"])
def test_datasets_loads_each_row_with_its_images(exported, small_dataset, tmp_path, format):
    from datasets import load_dataset

    loaded = load_dataset(str(exported(format)), cache_dir=str(tmp_path / "cache"))
    assert set(loaded) == {"train", "test"}
    for (world, question), row in zip(samples_in(small_dataset, "test"), loaded["test"], strict=True):
        assert row["id"] == question.id
        assert [image.tobytes() for image in row["images"]] == pixels(small_dataset, world)
        prompt = row["messages" if format == "hf" else "prompt"][0]["content"]
        assert [part["type"] for part in prompt] == ["text", "image"] * len(world.images) + ["text"]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["hf", "trl-sft"])
def test_datasets_does_not_serve_an_earlier_export_from_its_cache(small_dataset, tmp_path, format):
    from datasets import load_dataset

    for options in {"verified": True, "domains": ["video"]}, {}:
        counts = export(small_dataset, format, tmp_path / "export", **options)
        assert load_dataset(str(tmp_path / "export"), cache_dir=str(tmp_path / "cache")).num_rows == counts


@pytest.mark.slow
@pytest.mark.parametrize("format", ["hf", "trl-sft"])
def test_datasets_does_not_serve_an_earlier_order_from_its_cache(small_dataset, tmp_path, format):
    from datasets import load_dataset

    ids = []
    for order in "world", "curriculum":
        export(small_dataset, format, tmp_path / "export", order=order)
        ids.append(list(load_dataset(str(tmp_path / "export"), cache_dir=str(tmp_path / "cache"))["train"]["id"]))
    assert ids[0] != ids[1]


@pytest.mark.slow
def test_datasets_streams_the_worlds(exported, small_dataset):
    from datasets import load_dataset

    worlds = load_dataset(str(exported("hf")), "worlds", split="test", streaming=True)
    assert list(worlds) == [world for world in small_dataset.worlds().to_dicts() if world["split"] == "test"]


@pytest.mark.slow
def test_mlcroissant_validates_the_metadata_and_reads_the_records(exported, small_dataset):
    import mlcroissant

    records = mlcroissant.Dataset(exported("hf") / "croissant.json").records("test")
    for (world, question), record in zip(samples_in(small_dataset, "test"), records, strict=True):
        assert (record["test/answer"].decode(), record["test/hops"]) == (question.answer, question.hops)
        assert [step.decode() for step in record["test/steps"]] == [step.text for step in question.steps]
        assert [image.tobytes() for image in record["test/images"]] == pixels(small_dataset, world)


@pytest.mark.slow
def test_inspect_runs_the_task_and_scores_the_replies(exported, small_dataset, tmp_path, monkeypatch):
    import inspect_ai
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    samples = samples_in(small_dataset, "test")
    answers = {question.question: question.answer for _, question in samples if question.domain == "natural"}
    shown = []

    def reply(messages, *_):
        *context, request = messages[0].content
        shown.extend(part.image for part in context if part.type == "image")
        answer = next((answer for asked, answer in answers.items() if asked in request.text), "no idea")
        output = ModelOutput.from_content("mockllm", f"<think>Answer: a draft</think>I looked.\nSo: {answer}")
        output.usage = ModelUsage()  # Or else the mock model downloads a tokeniser to count with.
        return output

    exported("inspect", form="both", answer_pattern=r"So: (\S.*)")
    monkeypatch.chdir(tmp_path)
    model = get_model("mockllm/model", custom_outputs=reply)
    (log,) = inspect_ai.eval("inspect/task.py", model=model, task_args={"form": "direct"}, display="none")
    assert log.status == "success", log.error
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert (metrics["natural"], metrics["video"]) == (1, 0)
    assert metrics["accuracy"] == pytest.approx(len(answers) / len(samples))
    assert len(shown) == sum(len(world.images) for world, _ in samples)
    assert all(image.startswith("data:image/jpeg;base64,") for image in shown)


@pytest.mark.torch
@pytest.mark.skipif("HOPWEAVE_TORCH_PYTHON" not in os.environ, reason="needs HOPWEAVE_TORCH_PYTHON, a Python with TRL")
def test_trls_collator_places_every_image_and_trains_on_the_reply_alone(exported, small_dataset, tmp_path):
    exported("trl-sft", splits=["test"])
    command = [os.environ["HOPWEAVE_TORCH_PYTHON"], "-I", Path(__file__).with_name("collate.py"), tmp_path]
    batch = json.loads(subprocess.check_output(command).splitlines()[-1])
    for (world, question), row in zip(samples_in(small_dataset, "test")[:4], batch, strict=True):
        assert row["images"] == len(world.images)
        reply = "\n".join([*(step.text for step in question.steps), f"Answer: {question.answer}"])
        assert row["trained"].strip() == reply
