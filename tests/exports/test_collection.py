import csv

import pytest

from hopweave.errors import DatasetError
from hopweave.tasks.upkeep.export import export
from tests.corpora import publish_corpus
from tests.exports.samples import lines_of, noise


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return publish_corpus(tmp_path_factory.mktemp("corpus"))


def test_beir_has_the_whole_corpus_whatever_the_split_and_the_gold_of_each_modality(dataset, tmp_path):
    export(dataset, "beir", tmp_path, splits=["train"])
    corpus = {row["_id"]: row for row in lines_of(tmp_path / "corpus.jsonl")}
    assert len(corpus) == len(dataset.documents()) + len(dataset.images()) == 19
    assert (corpus["work-5"]["title"], corpus["work-5"]["text"]) == ("Lindé", "Painted Quarry.")
    assert (tmp_path / corpus["stray"]["metadata"]["image"]).read_bytes() == noise("stray")
    [query] = lines_of(tmp_path / "queries.jsonl")
    assert (query["_id"], query["metadata"]["gold_images"]) == ("q0", ["picture-0"])
    qrels = {
        file.stem: [row["corpus-id"] for row in csv.DictReader(file.read_text().splitlines(), delimiter="\t")]
        for file in tmp_path.glob("qrels/*.tsv")
    }
    texts = ["pupil%200", "work-0"]
    assert qrels == {"train": [*texts, "picture-0"], "train-text": texts, "train-image": ["picture-0"]}
    assert set(qrels["train"]) < set(corpus)


def test_a_trec_topic_is_one_line(dataset, tmp_path):
    export(dataset, "trec", tmp_path)
    assert (tmp_path / "topics-train.tsv").read_text() == "q0\tWhat colour is the picture by the teacher of Ada?\n"


@pytest.mark.parametrize("format", ["beir", "trec"])
def test_a_dataset_with_no_corpus_is_refused(small_dataset, tmp_path, format):
    with pytest.raises(DatasetError, match="has no corpus"):
        export(small_dataset, format, tmp_path)
