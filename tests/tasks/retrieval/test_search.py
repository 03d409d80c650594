import numpy as np
import pytest
from typer.testing import CliRunner

from hopweave.cli.main import app
from hopweave.errors import SettingsError
from hopweave.scoring.retrieval import ranked
from hopweave.sources.predictions.trec import read_run
from hopweave.tasks.retrieval.siglip import Siglip
from tests.corpora import CHAINS, publish_corpus
from tests.exports.samples import noise


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return publish_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def retrieve(dataset, tmp_path):
    def command(*options):
        arguments = [
            "retrieve",
            dataset.store.root,
            "--to",
            tmp_path / "a.run",
            "--cache",
            tmp_path / "cache",
            *options,
        ]
        CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        return {query: ranked(scores) for query, scores in read_run(tmp_path / "a.run").items()}

    return command


@pytest.fixture
def embedded(monkeypatch):
    """Stands in for SigLIP with towers that put a chain's picture beside its pupil's name. It lists what they see."""
    seen, files = [], [noise(n) for n in range(len(CHAINS))]

    def pictures(_, batch):
        seen.extend(batch)
        return np.array([[file == known for known in files] for file in batch], np.float32)

    def texts(_, batch):
        seen.extend(batch)
        return np.array([[chain[0] in text for chain in CHAINS] for text in batch], np.float32)

    monkeypatch.setattr(Siglip, "pictures", pictures)
    monkeypatch.setattr(Siglip, "texts", texts)
    return seen


def test_bm25_finds_the_first_hop_and_only_searching_again_finds_the_rest(retrieve):
    assert retrieve("--split", "test") == {f"q{n}": [f"pupil%20{n}"] for n in range(1, 6)}
    found = retrieve("--method", "iterative", "--using", "bm25", "--depth", "3")
    assert found == {f"q{n}": [f"pupil%20{n}", f"picture-{n}", f"work-{n}"] for n in range(6)}


def test_fusion_gives_passages_and_images_their_turns(retrieve, embedded):
    found = retrieve("--method", "fusion", "--using", "bm25,siglip", "--depth", "2")
    assert found == {f"q{n}": [f"pupil%20{n}", f"picture-{n}"] for n in range(6)}


def test_each_image_and_question_is_embedded_once_for_each_model(retrieve, embedded):
    first = retrieve("--method", "siglip")
    assert (first["q2"][0], len(first["q2"]), len(embedded)) == ("picture-2", 7, 7 + 6)
    assert (retrieve("--method", "siglip"), len(embedded)) == (first, 13)
    retrieve("--method", "siglip", "--image-encoder", "another")
    assert len(embedded) == 26


def test_a_file_of_the_users_is_not_replaced(retrieve, tmp_path):
    (tmp_path / "a.run").write_text(mine := "q1 Q0 work-1 1 1.0 mine\n")
    with pytest.raises(SettingsError, match="would be lost"):
        retrieve()
    assert (tmp_path / "a.run").read_text() == mine


def test_a_damaged_cache_and_an_unknown_method_are_named(retrieve, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "vectors.sqlite").write_text("no database at all")
    with pytest.raises(SettingsError, match=r"vectors\.sqlite cannot be used"):
        retrieve("--method", "dense")
    with pytest.raises(SettingsError, match='did you mean "bm25"'):
        retrieve("--method", "bm-25")


@pytest.mark.slow
def test_the_sentence_encoder_finds_the_passage_that_a_question_starts_from(retrieve):
    found = retrieve("--method", "dense")
    assert [f"pupil%20{n}" in found[f"q{n}"][:2] for n in range(6)] == [True] * 6
