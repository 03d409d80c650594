from collections import Counter

import pytest
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.numbers import identity
from hopweave.graphs.proof.distractors import MAX_DISTRACTORS, still_wrong
from hopweave.scoring.answers import Key, is_right
from hopweave.tasks.review.apply import corrected
from tests.articles import random_paper, woven
from tests.proofs import prove_in
from tests.scenes import COLOURS, LEFT, crowded_photo, make, photo, random_photo, settings
from tests.stages import ask, weave_corpus

PHOTOS = [random_photo(number) for number in range(40)]


def samples(worlds, questions, *_):
    by_id = {world.id: world for world in worlds}
    return [(by_id[question.world_id], question) for question in questions]


@pytest.fixture(scope="module")
def made():
    wanted = settings(questions={"open_domain": True})
    return {
        "photos": samples(*make(PHOTOS)),
        "tables": samples(*woven(*map(random_paper, range(2)))),
        "corpus": samples(*ask(weave_corpus(PHOTOS, wanted)[0], wanted)),
    }


@pytest.mark.parametrize("domain", ["photos", "tables", "corpus"])
def test_questions_have_distractors_that_are_wrong_and_differ(made, domain):
    assert sum(bool(question.distractors) for _, question in made[domain]) > 0.95 * len(made[domain]) > 10
    for _, question in made[domain]:
        assert len(set(map(identity, question.distractors))) == len(question.distractors) <= MAX_DISTRACTORS
        for distractor in question.distractors:
            assert not is_right(distractor, Key.of(question))
            assert question.answer_type == "set" or not lexicon.alike(distractor, question.answer)


def test_a_chain_with_one_decoy_has_the_values_of_other_things_too():
    questions = make(PHOTOS, chains=True)[1]
    assert max(len(one.distractors) for one in questions if one.guess_rate == 0.5 and one.kind == "attribute") > 1


def test_the_distractors_of_a_kind_of_animal_are_animals():
    names = ["giraffe", "zebra", "horse", "elephant", "train", "bus", "cake", "toilet"]
    photos = [photo(n, (names[n % 8], (150, 60, 220, 180)), ("vase", LEFT, COLOURS[n % 6])) for n in range(48)]
    asked = [one for one in make(photos, questions={"kinds": {"relation": 1}})[1] if "animal" in one.question[:25]]
    assert {lexicon.sense(name).type for one in asked for name in one.distractors} == {"animal"}


def test_a_cells_distractors_are_other_cells_of_its_column_or_row(made):
    read = [(world, one) for world, one in made["tables"] if one.program[-1].attribute not in (None, "name")]
    assert read
    for world, question in read:
        crossing = question.program[-1].attribute
        names = {node.id: node.name for node in world.nodes}
        cells = {fact.value for fact in world.facts if crossing in (fact.predicate, names[fact.subject])}
        assert set(question.distractors) <= cells


def test_a_proper_names_distractors_are_other_ends_of_its_relation():
    wanted = settings(questions={"open_domain": True, "modes": {"v2t": 1}})
    entries = weave_corpus([crowded_photo(number) for number in range(30)], wanted)[0]
    graph, named = Graph(entries), ask(entries, wanted)[1]
    assert named
    for question in named:
        hop = question.program[-2]
        ends = {graph.nodes[id].name for id in graph.edges[hop.predicate, not hop.inverse]}
        assert set(question.distractors) <= ends


def test_no_one_value_always_leads_the_distractors(made):
    firsts = Counter(one.distractors[0] for _, one in made["corpus"] if one.program[-1].attribute == "color")
    assert max(firsts.values()) < 0.5 * firsts.total()


def test_the_proof_refuses_a_distractor_that_is_right_or_repeated(made):
    world, question = made["photos"][0]
    wrong = question.distractors[0]
    prove_in(world, replace(question, distractors=[]))
    for distractors in ([wrong, question.answer.upper()], [wrong, f"The {wrong}"]):
        with pytest.raises(ItemError, match="wrong distractor"):
            prove_in(world, replace(question, distractors=distractors))


@pytest.mark.parametrize(
    ("answer", "kept"),
    [("Red", ["grey", "3.50"]), ("gray", ["red", "3.50"]), ("silver", ["red", "3.50"]), ("3.5", ["red", "grey"])],
)
def test_a_corrected_answer_leaves_the_distractors(made, answer, kept):
    question = replace(made["photos"][0][1], distractors=["red", "grey", "3.50"])
    assert corrected(question, answer).distractors == kept


def test_a_list_in_another_order_is_the_same_answer():
    assert still_wrong(["bench, bus", "bench"], "bus and bench", is_set=True) == ["bench"]
