import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hopweave.errors import SourceError
from hopweave.hashing import digest_bytes
from hopweave.prompts.asking import context_of, prompt_of
from hopweave.sources.benchmarks import read_benchmark
from hopweave.tasks.upkeep.export import export
from tests.exports.samples import noise, publish, shards

CRIT = {
    "id": 7,
    "context": ["Before.", "After."],
    "images": ["a.jpg"],
    "image_labels": ["Table 2:"],
    "image_num_per_bin": [0, 1],
    "question": "Which?",
    "answer": "Adam (the last row)",
}


def save(content, suffix):
    return digest_bytes(content) + suffix


def read(path, **options):
    return [(world, question) for world, questions in read_benchmark(path, save, **options) for question in questions]


def write(folder, name, records):
    folder.mkdir(exist_ok=True)
    (folder / "a.jpg").write_bytes(noise("a"))
    (folder / name).write_text(json.dumps(records))
    return folder / name


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("dataset"), shards())


@pytest.mark.parametrize("format", ["crit", "crystal"])
def test_an_export_gives_the_prompts_answers_and_steps_of_its_dataset(dataset, format, tmp_path):
    def seen(samples, path_of):
        return {
            question.id: (
                [part if isinstance(part, str) else path_of(part) for part in prompt_of(world, question, "cot")],
                question.answer,
                [step.text for step in question.steps],
            )
            for world, question in samples
        }

    export(dataset, format, tmp_path)
    expected = seen(dataset.samples(), lambda image: save(dataset.image(image), ".jpg"))
    assert seen(read(tmp_path), lambda image: image.path) == expected
    assert len({world.id for world, _ in read(tmp_path)}) == len({world.id for world, _ in dataset.samples()})


def test_a_split_is_known_by_the_name_of_its_file_or_folder(tmp_path):
    write(tmp_path, "dataset_info.json", {"citation": "no questions here"})
    write(tmp_path / "train", "video.json", [CRIT])
    write(tmp_path, "natural_image_val.json", [CRIT | {"id": 8}])
    assert [(one.id, one.split, one.domain) for _, one in read(tmp_path)] == [
        ("8", "validation", "natural"),
        ("7", "train", "video"),
    ]
    assert [one.id for _, one in read(tmp_path, splits=["train"])] == ["7"]


def test_a_crit_paper_keeps_its_labels_and_both_uses_of_an_id(tmp_path, caplog):
    (world, first), (_, second) = read(write(tmp_path, "scientific_paper.json", [CRIT, CRIT]))
    assert list(context_of(world)) == ["Before.", "Table 2:", world.images[0], "After."]
    assert (first.id, second.id, first.aliases) == ("7", "7#2", ["Adam"])
    assert "'7'" in caplog.text


def test_one_image_may_have_two_labels_and_a_photo_has_none(tmp_path):
    records = [CRIT, CRIT | {"id": 8, "image_labels": ["Figure 1"]}]
    for name, headings in (("scientific_paper.json", ["Table 2:", "Figure 1"]), ("video.json", ["Image 1:"] * 2)):
        assert [list(context_of(world))[1] for world, _ in read(write(tmp_path, name, records))] == headings


def test_crystals_parquet_files_are_numbered_through_and_show_their_choices(tmp_path):
    row = {"image": {"bytes": noise("a"), "path": None}, "question": "Which?", "choices": ["cat", "dog"], "answer": "B"}
    for part in range(2):
        pq.write_table(pa.Table.from_pylist([row | {"reference_steps": ["Look."]}]), tmp_path / f"test-{part}.parquet")
    (world, first), (_, second) = read(tmp_path)
    assert (first.id, second.id, len(world.images)) == ("0", "1", 1)
    assert (first.question, first.aliases, first.steps[0].text) == ("Which?\nA) cat\nB) dog", ["dog"], "Look.")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (CRIT | {"images": ["b.jpg"]}, "id 7: the image b.jpg is not under .*--media"),
        (CRIT | {"images": ["../a.jpg"]}, "is not under"),
        (CRIT | {"images": ["set.json"]}, "the image set.json cannot be used"),
        (CRIT | {"image_num_per_bin": [2]}, "add up to the 1 images"),
        (CRIT | {"answer": None}, "answer is missing"),
        ({"reference_steps": [], "question": "Which?", "answer": "A"}, "has no image"),
        ({"name": "car"}, "holds no questions in the layout of CRIT, SPIQA, CRYSTAL"),
    ],
)
def test_a_question_that_cannot_be_asked_stops_the_reading(tmp_path, record, message):
    (tmp_path / "a.jpg").write_bytes(noise("outside"))
    with pytest.raises(SourceError, match=message):
        read(write(tmp_path / "set", "set.json", [record]))


def test_spiqas_questions_come_with_every_figure_and_caption_of_their_paper(shared_data):
    folder = shared_data / "paper" / "spiqa"
    papers = json.loads((folder / "SPIQA_testA.json").read_bytes())
    samples = {question.id: (world, question) for world, question in read(folder)}
    assert len(samples) == sum(len(paper["qa"]) for paper in papers.values())
    world, question = samples["1611.05742v3-1"]
    assert (question.answer, len(question.steps), len(world.images)) == ("W-ProjPooling", 2, 3)
    assert world.images[1].source.endswith("Figure2-1.png")
    assert world.passages[1].text.startswith("Image 2 is Figure 2. (a) Results")


def test_half_a_character_becomes_a_question_mark(tmp_path):
    [(_, question)] = read(write(tmp_path, "a.jsonl", CRIT | {"question": "Which \ud83d"}))
    assert question.question == "Which ?"
