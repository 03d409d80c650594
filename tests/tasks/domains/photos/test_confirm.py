import pytest
from msgspec.structs import replace

from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import Trace
from hopweave.items import Photo
from hopweave.services.store import Store
from hopweave.tasks.domains.photos.confirm import ConfirmQuestions
from hopweave.tasks.domains.photos.ingest import ingest_photo
from hopweave.tasks.domains.photos.source import ReadPhotos
from tests.builds import settings_for, write_gallery
from tests.reading import entries_of
from tests.scenes import make, random_photo
from tests.scripted import ScriptedServer, prompt_of
from tests.seer import Seer
from tests.sifting import sift

IMAGES = {"format": "images", "path": "unused", "model": "openai/seer"}
CHAINS = {"chains": True}
ROUTES = {"questions": {"kinds": {"attribute": 1, "relation": 1, "compare": 1, "place": 1}}}


def by_model(photo: Photo) -> Photo:
    return replace(photo, annotator=IMAGES["model"], origin="model")


@pytest.fixture
def confirm(tmp_path):
    """Runs the stage on painted photos. Gives the traces that went in, by their questions' ids, with what came out."""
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

    def look_again(lie, wanted):
        made = make(photos[:12], **wanted), make(plain, **wanted)
        worlds, questions = (first + second for first, second in zip(*made, strict=True))
        graph_of = {world.id: Graph(world) for world in worlds}
        traces = {question.id: Trace(graph_of[question.world_id], question.program) for question in questions}
        with ScriptedServer(Seer(graphs, lie)) as server:
            settings = settings_for(store.root, IMAGES | {"api_base": server.url})
            return traces, *sift(ConfirmQuestions, settings, worlds, questions), server.requests

    return look_again


def seen(trace, *predicates):
    return {fact.id for result in trace.results for fact in result.facts if fact.predicate in predicates}


@pytest.mark.parametrize("wanted", [CHAINS, ROUTES])
def test_true_facts_are_confirmed_once_each_and_not_once_a_question(confirm, wanted):
    traces, _, kept, rejects, requests = confirm(lambda _, truth: truth, wanted)
    assert (len(kept), rejects) == (len(traces), [])
    readings = {id for trace in traces.values() for id in seen(trace, "position")}
    assert sum("side to side" in prompt_of(body) for body in requests) == len(readings) > 0


@pytest.mark.parametrize(
    ("wanted", "asked", "answer", "rests_on_it"),
    [
        (CHAINS, "What is the color", "teal", lambda trace: seen(trace, "color")),
        (CHAINS, "side to side", None, lambda trace: seen(trace, "position")),
        (CHAINS, "in relation to", "behind", lambda trace: any(hop.mentioned for hop in trace.program)),
        (ROUTES, "What is the color", "teal", lambda trace: seen(trace, "color")),
        (ROUTES, "side to side", None, lambda trace: seen(trace, "position")),
    ],
)
def test_just_the_questions_that_rest_on_a_doubted_fact_are_rejected(confirm, wanted, asked, answer, rests_on_it):
    traces, _, _, rejects, _ = confirm(lambda prompt, truth: answer if asked in prompt else truth, wanted)
    rejected = {reject.id: reject.reason for reject in rejects if reject.unit == "question"}
    assert rejected == {id: "unconfirmed fact" for id, trace in traces.items() if rests_on_it(trace)} != {}


@pytest.mark.parametrize("wanted", [CHAINS, ROUTES, {}])
def test_a_model_that_sees_two_of_everything_leaves_no_world(confirm, wanted):
    def doubled(prompt, truth):
        return 2 if "How many" in prompt else f"{truth}, giraffe" if "name them all" in prompt else truth

    traces, worlds, kept, rejects, _ = confirm(doubled, wanted)
    assert worlds == kept == []
    assert sum(reject.unit == "question" for reject in rejects) == len(traces) > 0
    assert any(reject.reason == "unconfirmed thing" and "a second look gave '2'" in reject.detail for reject in rejects)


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
