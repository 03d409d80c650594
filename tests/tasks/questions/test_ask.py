import re

import pytest
from msgspec.structs import replace

from hopweave.exports.viewer.samples import evidence
from hopweave.graphs.proof.prove import graphs_of
from hopweave.settings import MODES, JudgeSettings
from hopweave.tasks.judging.votes import answers_question
from hopweave.tasks.upkeep.audit import audit
from tests.galleries import painting, random_gallery, settings
from tests.sifting import judge_requests
from tests.stages import ask

ENTRIES = random_gallery(0, 24)


@pytest.fixture(scope="module")
def asked():
    worlds, questions, _ = ask(ENTRIES, settings())
    return {world.id: world for world in worlds}, questions


def failures(worlds, questions, entries=ENTRIES):
    return audit(lambda: [(list(worlds.values()), questions)], lambda _: entries)["encyclopedia"].failures


def test_every_mode_is_asked_and_passes_the_audit(asked):
    worlds, questions = asked
    assert {question.mode for question in questions} == set(MODES)
    assert {question.answer_type for question in questions} == {"text", "number", "set"}
    assert all(2 <= question.hops <= 6 for question in questions)
    assert failures(worlds, questions) == []


def test_the_audit_looks_at_the_whole_corpus(asked):
    worlds, questions = asked
    question = next(question for question in questions if question.mode == "v2t")
    twin = painting("Twin", [sight.value for sight in question.program[0].look])
    assert [failure.reason for failure in failures(worlds, [question], [*ENTRIES, twin])] == ["look not unique"]


def test_the_audit_finds_a_wrong_answer_wrong_grounds_and_wrong_evidence(asked):
    worlds, (question, *_) = asked
    grounds = "facts" if question.unique_by == "labels" else "labels"
    spoilt = [replace(question, answer="else"), replace(question, unique_by=grounds)]
    assert [failure.reason for failure in failures(worlds, spoilt)] == ["wrong answer", "wrong grounds"]
    bare = {question.world_id: replace(worlds[question.world_id], passages=[])}
    assert [failure.reason for failure in failures(bare, [question])] == ["wrong evidence"]


def test_steps_rest_on_the_evidence_and_on_earlier_steps(asked):
    worlds, questions = asked
    for question in questions:
        world = worlds[question.world_id]
        stated = {fact.id for fact in world.facts if fact.seen_in == "text"}
        assert stated <= {step.fact_id for step in question.steps} <= {None, *(fact.id for fact in world.facts)}
        assert {n for step in question.steps for n in step.depends_on} == set(range(len(question.steps) - 1))
        assert not re.search(r"image \d|[{}]|None", question.question)


def test_the_order_of_the_entries_changes_nothing(asked):
    assert ask(ENTRIES[::-1], settings())[1] == asked[1]


def test_modes_and_hops_choose_what_is_asked():
    _, questions, _ = ask(ENTRIES, settings(modes={"v2t": 1, "t2v": 0}, hops={3: 1}))
    assert {(question.mode, question.hops) for question in questions} == {("v2t", 3)}


def test_the_test_split_has_phrasings_of_its_own(asked):
    def looks(questions):
        return {found for one in questions for found in re.findall(r"that shows|showing|depicting", one.question)}

    _, held_out, _ = ask(random_gallery(0, 24, "test"), settings(modes={"v2t": 1}))
    assert (looks(held_out), looks(asked[1])) == ({"depicting"}, {"that shows", "showing"})


def test_the_viewer_proves_a_question_over_the_corpus(asked):
    worlds, questions = asked
    graph_of = graphs_of(lambda _: ENTRIES)
    for question in {question.mode: question for question in questions}.values():
        proof = evidence(worlds[question.world_id], question, graph_of)["proof"]
        assert proof == {"status": "proven", "guess_rate": question.guess_rate}


def test_a_judge_is_not_shown_alone_the_gold_evidence_that_holds_the_answer(asked):
    worlds, questions = asked
    judged = settings().model_copy(update={"judges": JudgeSettings(models=["judge"])})
    for mode, hidden in (("v2t", "came with images"), ("t2v", "came with a text")):
        question = next(question for question in questions if question.mode == mode)
        requests = judge_requests(worlds[question.world_id], [question], judged)
        assert len(requests) == 2
        assert not any(hidden in request.parts[-1] for request in requests)


def test_a_judge_may_list_a_set_in_any_order(asked):
    question = replace(asked[1][0], answer_type="set", answer="bench, bus")
    assert answers_question("the bus and the bench", question)
    assert not answers_question("the bus", question)
