import pytest
from msgspec.structs import replace

from hopweave.items import Photo
from hopweave.services.store import Store
from hopweave.tasks.domains.photos.confirm import ConfirmQuestions
from hopweave.tasks.domains.photos.ingest import ingest_photo
from hopweave.tasks.domains.photos.source import ReadPhotos
from tests.builds import settings_for, write_gallery
from tests.proofs import chain_of
from tests.reading import entries_of
from tests.scenes import make, random_photo
from tests.scripted import ScriptedServer, prompt_of
from tests.seer import Seer
from tests.sifting import sift

IMAGES = {"format": "images", "path": "unused", "model": "openai/seer"}


def by_model(photo: Photo) -> Photo:
    return replace(photo, annotator=IMAGES["model"], origin="model")


@pytest.fixture
def confirm(tmp_path):
    """Runs the stage on painted photos. Gives the chains that went in, by their questions' ids, with what came out."""
    graphs, store = write_gallery(tmp_path / "photos", range(24)), Store(str(tmp_path / "out"))
    annotated = settings_for(store.root, {"path": str(graphs), "split": "train"})
    photos = []
    for entry in entries_of(ReadPhotos, annotated.sources[0], store.root)[0]:
        path = f"media/{entry.name}"
        arrival = ingest_photo(entry, annotated.sources[0], annotated.splits, lambda *_, path=path: path)
        store.write(path, (graphs.parent / "images" / entry.name).read_bytes())
        photos.append(by_model(arrival.photo))
    # Colours are asked first, so only worlds without any are sure to ask about positions.
    plain = [replace(photo, things=[replace(thing, attributes=[]) for thing in photo.things]) for photo in photos[12:]]
    worlds, questions = (first + second for first, second in zip(make(photos[:12]), make(plain), strict=True))
    by_id = {world.id: world for world in worlds}
    chains = {question.id: chain_of(by_id[question.world_id], question) for question in questions}

    def look_again(lie):
        with ScriptedServer(Seer(graphs, lie)) as server:
            settings = settings_for(store.root, IMAGES | {"api_base": server.url})
            return chains, *sift(ConfirmQuestions, settings, worlds, questions), server.requests

    return look_again


def test_true_facts_are_confirmed_once_each_and_not_once_a_question(confirm):
    chains, _, kept, rejects, requests = confirm(lambda _, truth: truth)
    assert (len(kept), rejects) == (len(chains), [])
    readings = {chain.reading.id for chain in chains.values() if chain.attribute == "position"}
    assert sum("side to side" in prompt_of(body) for body in requests) == len(readings) > 0


@pytest.mark.parametrize(
    ("asked", "answer", "rests_on_it"),
    [
        ("What is the color", "teal", lambda chain: chain.attribute == "color"),
        ("side to side", None, lambda chain: chain.attribute == "position"),
        ("in relation to", "behind", lambda chain: any(hop.mentioned for hop in chain.hops)),
    ],
)
def test_just_the_questions_that_rest_on_a_doubted_fact_are_rejected(confirm, asked, answer, rests_on_it):
    chains, _, _, rejects, _ = confirm(lambda prompt, truth: answer if asked in prompt else truth)
    rejected = {reject.id: reject.reason for reject in rejects if reject.unit == "question"}
    assert rejected == {id: "unconfirmed fact" for id, chain in chains.items() if rests_on_it(chain)} != {}


def test_a_model_that_sees_two_of_everything_leaves_no_world(confirm):
    chains, worlds, kept, rejects, _ = confirm(lambda prompt, truth: 2 if "How many" in prompt else truth)
    assert worlds == kept == []
    assert sum(reject.reason == "unconfirmed thing" for reject in rejects) == len(chains)
    assert "but a second look gave '2'" in rejects[0].detail


def test_only_the_photos_that_a_model_annotated_are_looked_at_again():
    photos = [by_model(random_photo(id)) if id % 2 else random_photo(id) for id in range(12)]
    worlds, questions = make(photos)
    looked_at = set()

    class Blind:
        def map(self, _, requests):
            looked_at.update(request.parts[0].path for request in requests)
            return [None] * len(requests)

    shard = [(world, [q for q in questions if q.world_id == world.id]) for world in worlds]
    ConfirmQuestions(settings_for("o", IMAGES), "natural", "all", None, None).rule(shard, Blind())
    assert set() < looked_at <= {photo.path for photo in photos if photo.annotator}
