import json

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hopweave import Question, World
from hopweave.exports import parquet
from hopweave.grading import is_right
from hopweave.graphs.proof.visual_facts import VisualFacts
from hopweave.layouts import CRIT_NAMES
from hopweave.prompts.asking import as_text, context_of
from hopweave.tasks.upkeep.export import export
from tests.exports.samples import LICENCE, files_in, lines_of, noise, publish, samples_in, shards


def test_sharegpt_has_a_placeholder_for_each_image_and_none_from_the_text(small_dataset, tmp_path):
    export(small_dataset, "llamafactory", tmp_path, form="both")
    info = json.loads((tmp_path / "dataset_info.json").read_text())
    rows = lines_of(tmp_path / info["hopweave_test"]["file_name"])
    for (world, question), cot, direct in zip(samples_in(small_dataset, "test"), rows[::2], rows[1::2], strict=True):
        prompt, reply = (turn["value"] for turn in cot["conversations"])
        assert [(tmp_path / path).read_bytes() for path in cot["images"]] == [*map(small_dataset.image, world.images)]
        assert prompt.count("<image>") == prompt.count(":<image>") == len(world.images)
        assert "They wrote < image>, < video>, < audio> and < |image_pad|>" in prompt
        assert reply.splitlines() == [*(step.text for step in question.steps), f"Answer: {question.answer}"]
        assert direct["conversations"][1]["value"] == f"Answer: {question.answer}"


def test_a_corrected_answer_is_never_taught_as_a_chain_of_thought(tmp_path):
    worlds, (question, *_) = shards()["natural"][1]
    corrected = msgspec.structs.replace(question, answer_origin="review", steps=[], program=[])
    export(publish(tmp_path, {"natural": [(worlds, [corrected])]}), "hf", tmp_path / "hf", form="both")
    assert pq.read_table(tmp_path / "hf" / "data")["form"].to_pylist() == ["direct"]
    card = (tmp_path / "hf" / "README.md").read_text()
    assert "and so not proven: 1." in card
    assert "| Failed proofs | 0 |" in card


@pytest.mark.parametrize("token", ["<image 2>", "<IMAGE>", "</s>", "<start_of_image>", "<|im_end|>", "[IMG]"])
def test_a_models_token_in_a_text_is_broken(token):
    assert as_text(f"a {token} b") == f"a {token[0]} {token[1:]} b"


@pytest.mark.parametrize("text", ["p<0.05 and n>3", "x<y", "<script>", "[12]", "[inst]"])
def test_other_text_is_left_as_it_is(text):
    assert as_text(text) == text


def test_a_grpo_row_has_the_records_to_ground_steps_in(small_dataset, tmp_path):
    export(small_dataset, "trl-grpo", tmp_path)
    rows = pq.read_table(tmp_path / "train" / "metadata.parquet").to_pylist()
    for (world, question), row in zip(samples_in(small_dataset, "train"), rows, strict=True):
        for name in "id", "world_id", "hops", "answer", "aliases", "answer_type", "answer_items":
            assert row[name] == getattr(question, name)
        assert row["reference_steps"] == [step.text for step in question.steps]
        assert [message["role"] for message in row["prompt"]] == ["user"]
        evidence = json.loads(row["evidence"])
        graph = msgspec.convert(evidence["world"], World)
        assert msgspec.convert(evidence["question"], Question) == question
        assert (graph.nodes, graph.facts) == (world.nodes, world.facts)
        assert [passage.text for passage in graph.passages] == [""] * len(world.passages)


@pytest.mark.parametrize("places", [None, 0, 1])
@pytest.mark.parametrize(("domain", "name"), CRIT_NAMES.items())
def test_crits_loader_shows_the_reading_order_with_each_images_number(tmp_path, places, domain, name):
    worlds, questions = shards()["natural"][1]
    for record in (*worlds, *questions):
        record.domain = domain
    for passage in (passage for world in worlds for passage in world.passages if places is not None):
        passage.after_image = places
    dataset = publish(tmp_path / "dataset", {domain: [(worlds, questions)]})
    export(dataset, "crit", tmp_path / "crit")
    records = json.loads((tmp_path / "crit" / "test" / f"{name}.json").read_bytes())
    for (world, question), record in zip(dataset.samples(), records, strict=True):
        # The loader ignores the labels of photos and frames.
        columns = ("image_labels", "images") if domain == "paper" else ("images",)
        images, shown = zip(*map(record.get, columns), strict=True), []
        for bin, count in enumerate(record["image_num_per_bin"]):
            shown += [part for _ in range(count) for part in next(images)] + record["context"][bin : bin + 1]
        assert shown == [getattr(part, "path", part) for part in context_of(world)]
        looks = [step.text.removeprefix("From image ")[0] for step in question.steps if "From image " in step.text]
        assert set() < {world.images[int(number) - 1].path for number in looks} <= set(record["image_to_find"])


def test_crystals_references_are_keyed_by_the_ids_of_its_prompts(small_dataset, tmp_path):
    export(small_dataset, "crystal", tmp_path)
    references = json.loads((tmp_path / "references.json").read_bytes())
    assert [row["id"] for row in lines_of(tmp_path / "prompts-cot.jsonl")] == list(references)
    assert {id: (entry["reference_steps"], entry["answer"]) for id, entry in references.items()} == {
        question.id: ([step.text for step in question.steps], question.answer)
        for _, question in small_dataset.samples()
    }


def test_the_card_tells_of_what_was_exported_and_keeps_a_licence_as_text(small_dataset, tmp_path):
    export(small_dataset, "hf", tmp_path, domains=["natural"], verified=True)
    card = (tmp_path / "README.md").read_text()
    assert "| Figure | natural |\n|---|---:|\n| Questions | 2 |\n| Failed proofs | 0 |" in card
    assert "Verified by people: 2 questions" in card
    photos = sum(row["licence"] == LICENCE for row in lines_of(tmp_path / "sources.jsonl"))
    assert rf"| natural | CC \| \<script\>alert(1)\</script\> # 4.0 | {photos} | {photos} | 0 |" in card
    assert ("GQA" in card, "COCO" in card, "ActivityNet" in card) == (True, False, False)
    assert {row["licence"] for row in lines_of(tmp_path / "sources.jsonl")} == {LICENCE, None}


def test_the_card_reports_a_question_that_fails_its_proof(tmp_path):
    made = shards()
    made["natural"][0][1][0].answer = "wrong"
    export(publish(tmp_path / "dataset", made), "hf", tmp_path / "hf")
    assert "| Failed proofs | 1 | 0 |" in (tmp_path / "hf" / "README.md").read_text()


def test_parquet_holds_repeated_images_once_and_is_cut_into_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_PART_BYTES", 1)
    photos = [noise(n, (1000, 1000)) for n in range(4)]
    with parquet.ParquetFiles(tmp_path, pa.schema({"images": pa.list_(pa.binary())})) as files:
        for _ in range(2):
            files.add("{part}.parquet", [{"images": photos}] * 10)
    sizes = {name: len(content) / sum(map(len, photos)) for name, content in files_in(tmp_path).items()}
    assert sizes == {"00000.parquet": pytest.approx(1, abs=0.1), "00001.parquet": pytest.approx(1, abs=0.1)}
    assert pq.read_table(tmp_path).num_rows == 20


@pytest.mark.parametrize(
    ("reply", "answer", "right"),
    [
        ("Answer: red\nNo, wait.\n**Final answer:** The Grey.\nDone", "grey", True),
        ("Answer:\n\ngray", "grey", True),
        ("Grey.", "grey", True),
        ("I looked.\ngrey", "grey", False),
        ("Answer: not grey", "grey", False),
        ("Answer:", "grey", False),
        ("Answer: 1,000", "1000", True),
        ("Answer: 0.5", "\u22120.5", False),
        ("Answer: -0.5.", "\u22120.5", True),
        ("Answer: the", "A", False),
        ("Answer: a", "A", True),
    ],
)
def test_an_exported_task_grades_the_whole_final_answer(reply, answer, right):
    assert is_right(reply, {"answer": answer, "aliases": ["gray"], "answer_type": "text"}) is right


def test_a_set_is_right_in_any_order_but_not_in_part():
    key = {"answer": "cat, dog", "aliases": [], "answer_type": "set", "answer_items": ["cat", "dog"]}
    assert [is_right(f"Answer: {given}", key) for given in ("a dog and a cat", "dog")] == [True, False]


def test_the_card_leads_with_the_distinct_visual_facts(tmp_path):
    made = shards()
    export(publish(tmp_path / "dataset", made), "hf", tmp_path / "hf")
    pairs = [(w, q) for parts in made.values() for ws, qs in parts for w in ws for q in qs if q.world_id == w.id]
    facts = {key for world, question in pairs for key in VisualFacts(world).keys(question)}
    assert (
        f"\n{len(pairs):,} questions on {len(facts)} distinct visual facts, " in (tmp_path / "hf/README.md").read_text()
    )
