import re
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.descriptions import DescriptionIndex
from hopweave.graphs.graph import Graph
from hopweave.graphs.photos.members import bare_entry
from hopweave.graphs.photos.pointers import LANDMARK
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.weaving.scene import build_scene
from hopweave.graphs.words import term, words
from hopweave.prompts.photo_corpus.names import Mint
from hopweave.settings import MODES, Settings
from hopweave.tasks.dry_run.estimate import estimate
from hopweave.tasks.dry_run.preview import preview
from hopweave.tasks.upkeep.audit import audit
from tests.builds import write_gallery
from tests.scenes import LEFT, RIGHT, crowded_photo, photo, settings
from tests.stages import ask, ingested, weave_corpus

OPEN = settings(questions={"open_domain": True})
PHOTOS = [crowded_photo(id, "test" if id % 3 == 0 else "train") for id in range(24)] + [photo("sky", ("sky", LEFT))]


@pytest.fixture(scope="module")
def entries():
    return weave_corpus(PHOTOS, OPEN)[0]


@pytest.fixture(scope="module")
def asked(entries):
    return ask(entries, OPEN)[:2]


def test_every_mode_is_asked_and_passes_the_audit(entries, asked):
    report = audit(lambda: [asked], lambda _: entries)["natural"]
    assert (set(report.modes), report.failures) == (set(MODES), [])
    assert "any of the class" not in report.cheats
    assert 0 < report.cheats["boxes without pixels"].score < 1


@pytest.fixture(scope="module")
def pointed(entries, asked):
    """A question with no look that could notice another photo, its world, and the entry of its photo."""
    worlds = {world.id: world for world in asked[0]}
    by_id = {entry.id: entry for entry in entries}
    question = next(one for one in asked[1] if one.mode == "t2v")
    return question, worlds[question.world_id], by_id[worlds[question.world_id].images[0].id]


def failures(question, world, entries):
    return [one.reason for one in audit(lambda: [([world], [question])], lambda _: entries)["natural"].failures]


def test_a_second_photo_that_fits_a_document_fails_the_audit(entries, pointed):
    question, world, entry = pointed
    (thing,) = [node for node in world.nodes if node.image]
    landmarks = {fact.value for fact in entry.facts if (fact.subject, fact.predicate) == (thing.id, LANDMARK)}

    def with_photo_of(*names):
        return [*entries, bare_entry(build_scene(photo("twin", *((name, LEFT) for name in names))), "natural")]

    assert failures(question, world, with_photo_of(thing.name, *landmarks)) == ["description not unique"]
    assert failures(question, world, with_photo_of(thing.name)) == []


def test_a_second_photo_that_fits_a_note_on_photos_fails_the_audit(entries, asked):
    question = next(one for one in asked[1] if one.mode == "v2t")
    (world,) = [world for world in asked[0] if world.id == question.world_id]
    (whole,) = [node for node in world.nodes if node.type == PHOTOGRAPH]
    names = [f.value for entry in entries for f in entry.facts if (f.subject, f.predicate) == (whole.id, LANDMARK)]
    twin = bare_entry(build_scene(photo("twin", *((name, LEFT) for name in names))), "natural")
    assert failures(question, world, [*entries, twin]) == ["description not unique"]


def test_the_gold_text_of_a_look_leaves_several_photos_to_choose_from(asked):
    worlds = {world.id: world for world in asked[0]}
    notes = [worlds[one.world_id].passages[0].text for one in asked[1] if one.program[0].op == "find"]
    assert min(note.count("This photograph") for note in notes) == 2


def test_each_part_of_a_look_has_a_step_with_a_fact_of_its_world(asked):
    facts = {world.id: {fact.id: fact for fact in world.facts} for world in asked[0]}
    found = [one for one in asked[1] if one.mode == "v2t"]
    assert any(sight.attribute is None for one in found for sight in one.program[0].look)
    for one in found:
        seen = [fact.predicate for step in one.steps if (fact := facts[one.world_id][step.fact_id]).seen_in == "image"]
        assert seen == [sight.attribute or "shows" for sight in one.program[0].look]


def test_a_question_is_one_sentence_with_no_vague_noun(asked):
    assert [one.question for one in asked[1] if re.search(r"[.?] |thing\b", one.question)] == []


def test_a_landmark_counts_only_if_the_document_gives_it(entries, pointed):
    question, world, entry = pointed
    unsaid = [
        replace(fact, span=(fact.span[1] + 2,) * 2) if fact.predicate == LANDMARK else fact for fact in entry.facts
    ]
    spoilt = [replace(one, facts=unsaid) if one is entry else one for one in entries]
    assert failures(question, world, spoilt) == ["description not unique"]


def test_every_photo_stays_with_all_of_its_things(entries):
    kept = {e.images[0].source: sorted(node.name for node in e.nodes if node.image) for e in entries if e.images}
    assert kept == {one.id: sorted(["photograph", *(thing.name for thing in one.things)]) for one in PHOTOS}


def test_documents_give_no_image_number_and_no_attribute(entries):
    texts = [words(passage.text) for entry in entries for passage in entry.passages]
    assert len(texts) > len(PHOTOS)
    assert not [text for text in texts if re.search(r"\d", text) or lexicon.ATTRIBUTES.keys() & set(text.split())]


def test_the_proof_is_shown_all_that_a_document_says_of_its_photo(entries):
    corpus = Graph(entries)
    openings = [
        (term(passage.text.partition(".")[0]), corpus.index(DescriptionIndex).told(picture))
        for picture in corpus.pictures
        for passage in picture.entry.passages
    ]
    assert openings
    assert all(opening in told for opening, told in openings)


def test_no_name_is_part_of_another_and_no_id_is_used_twice(entries):
    names = {
        node.id: node.name for entry in entries for node in entry.nodes if not node.box and node.type != PHOTOGRAPH
    }
    everything = "|".join(map(term, names.values()))
    assert {everything.count(term(name)) for name in names.values()} == {1}
    ids = Counter(record.id for entry in entries for record in (*entry.passages, *entry.facts))
    assert max(ids.values()) == 1


def test_names_do_not_run_out():
    mint, rng = Mint(), Random(0)
    assert len({mint.name("place", "test", rng) for _ in range(2000)}) == 2000


def test_the_order_of_the_photos_makes_no_difference(entries):
    assert weave_corpus(PHOTOS[::-1], OPEN)[0] == entries


def test_photos_that_cannot_be_told_apart_get_no_documents():
    twins = [photo(id, ("bench", LEFT, colour), ("dog", RIGHT)) for id, colour in enumerate(["red", "blue", "green"])]
    assert [entry.passages for entry in weave_corpus(twins, OPEN)[0]] == [[], [], []]


def test_a_preview_and_an_estimate_ask_of_a_corpus(tmp_path):
    source = {"path": str(write_gallery(tmp_path / "photos", range(20))), "split": "train"}
    wanted = {"open_domain": True, "count": 100_000, "max_rounds": 2}
    chosen = Settings(out=str(tmp_path / "out"), sources=[source], questions=wanted)
    samples = preview(chosen, 1000)
    assert {question.mode for _, question in samples} > {"t2v"}
    assert not any("image" in passage.text for world, _ in samples for passage in world.passages)
    assert estimate(chosen).questions == len(samples)


def test_real_photos_give_several_questions_in_each_mode(shared_data, tmp_path):
    gqa = shared_data / "natural/gqa"
    source = {"path": str(gqa / "sceneGraphs.json"), "media": str(gqa / "images")}
    chosen = Settings(out=str(tmp_path), sources=[source], questions={"open_domain": True, "count": 400})
    run, photos = ingested(chosen, "natural")
    _, questions = run.weave(photos)
    counts = Counter(question.mode for question in questions)
    # A few photos decide the rarer modes, so the floors are well below what these give.
    assert min(counts[mode] for mode in MODES) >= 3
    assert counts.total() >= 60
