from collections import Counter

import pytest
from msgspec.structs import replace

from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import Trace
from hopweave.services.gateway import Gateway
from hopweave.settings import MODES
from hopweave.tasks.demo import demo_settings
from hopweave.tasks.upkeep.audit import audit
from tests.authors import Author
from tests.scenes import crowded_photo, make, random_photo, settings
from tests.scripted import ScriptedServer
from tests.stages import build_worlds, filter_questions, ingested, sample_questions, write_text

PHOTOS = [random_photo(id) for id in range(18)] + [crowded_photo(id) for id in range(18, 30)]
EVERY_MODE = {"modes": dict.fromkeys(MODES, 1), "per_world": 15}


@pytest.fixture(scope="module")
def made():
    return make(PHOTOS, questions=EVERY_MODE)


def test_every_mode_is_proven_in_a_world_that_numbers_its_images(made):
    worlds, questions = made
    report = audit(lambda: [made])["natural"]
    assert (set(report.modes), report.failures) == (set(MODES), [])
    assert all(any("in image" in passage.text for passage in world.passages) for world in worlds)
    assert max(Counter(question.world_id for question in questions).values()) <= EVERY_MODE["per_world"]


def test_the_default_is_chains_alone():
    default = make(PHOTOS[:10])
    assert {question.mode for question in default[1]} == {"t2v"}
    assert make(PHOTOS[:10], questions={"modes": {"t2v": 3, "image_set": 0}}) == default


def test_chains_can_be_left_out():
    _, questions = make(PHOTOS, questions={"modes": {"image_set": 1}})
    assert {question.mode for question in questions} == {"image_set"}


def test_the_grammar_words_routes_and_the_other_modes_in_a_world_that_a_model_wrote(tmp_path):
    with ScriptedServer(Author()) as server:
        writer = {"model": "openai/author", "api_base": server.url}
        chosen = settings(out=str(tmp_path), writer=writer, questions=EVERY_MODE)
        with Gateway(chosen.out, chosen) as models:
            worlds, _ = write_text(build_worlds(PHOTOS[:8], chosen, 0, models)[0], chosen, models)
            asked, _ = sample_questions(worlds, chosen, models)
    of_routes = {world.id for world in worlds if any(node.type == "photo" for node in world.nodes)}
    kept = filter_questions(worlds, asked, chosen)[1]
    credits = {(one.world_id in of_routes, one.mode == "t2v", one.writer) for one in kept}
    assert credits == {
        (False, True, "openai/author"),
        (False, False, "openai/author+builtin"),
        (True, True, "openai/author+builtin"),
    }


def test_a_video_keeps_to_chains(made):
    video, chosen = replace(made[0][0], domain="video"), settings(questions={"open_domain": True})
    questions, rejects = sample_questions([video], chosen)
    assert ({question.mode for question in questions}, rejects) == ({"t2v"}, [])
    assert questions == sample_questions([video], settings())[0]


def test_a_second_look_is_taken_at_each_sight_and_each_member(made):
    graphs = {world.id: Graph(world) for world in made[0]}
    for question in made[1]:
        checks = Trace(graphs[question.world_id], question.program).confirmations
        probed = {(check.thing.name, check.probe.attribute) for check in checks}
        sights = [sight for operation in question.program if operation.op == "find" for sight in operation.look]
        assert {(sight.name, sight.attribute) for sight in sights} <= probed
        if question.mode == "image_set":
            members = sum(step.text.startswith("From image") for step in question.steps)
            assert sum(check.probe.kind == "read" for check in checks) == members > 1


def test_the_demo_has_every_mode_before_its_last_round_is_trimmed(tmp_path):
    with demo_settings(str(tmp_path)) as demo:
        run, photos = ingested(demo, "natural")
    modes = []
    for round in range(demo.questions.max_rounds):
        _, questions = run.weave(photos, round)
        if len(modes) + len(questions) > demo.questions.count:
            break
        modes += [question.mode for question in questions]
    assert set(modes) == set(MODES)
