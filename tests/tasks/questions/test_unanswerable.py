from collections import Counter
from functools import cache

import pytest
from msgspec.structs import replace
from pydantic import ValidationError

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.proof.distractors import MAX_DISTRACTORS
from hopweave.graphs.proof.prove import prove_broken
from hopweave.prompts.asking import reply_of
from hopweave.prompts.posing import MAY_ABSTAIN
from hopweave.records import UNANSWERABLE, UNANSWERABLE_ALIASES, Fact, Operation, Passage, Step
from hopweave.scoring import MetricSettings, ScoringInput, score_samples
from hopweave.scoring.completions import parse
from hopweave.scoring.grounded import ground
from hopweave.tasks.domains.photos.confirm import _plans
from hopweave.tasks.domains.videos.graph import build_worlds
from hopweave.tasks.questions.fact_limit import FactLimit
from hopweave.tasks.review.apply import corrected
from hopweave.tasks.review.decisions import vote
from hopweave.tasks.review.lookup import subject_of
from hopweave.tasks.stage_log import StageLog
from hopweave.tasks.upkeep.audit import audit
from tests.articles import random_paper, woven
from tests.footage import video_settings
from tests.graphs.videos.test_worlds import SWAP, clip
from tests.proofs import prove_in
from tests.reviews import verdict
from tests.scenes import random_photo, settings
from tests.sifting import judge_requests
from tests.stages import filter_questions, sample_questions, woven_from, write_text

SHARE = 0.2
WANTED = {"unanswerable": SHARE}
DOMAINS = ["natural", "video", "paper"]
OTHER_SWAP = (
    "A man is holding a ball while a woman is holding a camera.",
    "The man is holding a guitar while the woman is holding an umbrella.",
)


@cache
def made(domain):
    if domain == "paper":
        return woven(*map(random_paper, range(3)), questions=WANTED)[:2]
    if domain == "natural":
        return woven_from([random_photo(number) for number in range(90)], settings(questions=WANTED), domain)[:2]
    chosen, log = video_settings("unused", questions=WANTED), StageLog(domain, "graph")
    clips = [clip(str(number), *(SWAP, OTHER_SWAP)[number % 2]) for number in range(8)]
    worlds, _ = write_text(build_worlds(clips, chosen, 0, log), chosen)
    return FactLimit(100).apply(*filter_questions(worlds, sample_questions(worlds, chosen)[0], chosen)[:2], log, SHARE)


def broken(domain):
    worlds, questions = made(domain)
    by_id = {world.id: world for world in worlds}
    return [(by_id[question.world_id], question) for question in questions if question.broken_at is not None]


def stuck_at(world, question):
    """The entity at the break, by the question's own steps."""
    (node,) = (node for node in world.nodes if node.image is None and node.name in question.steps[-1].text)
    return node


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_share_is_broken_and_the_audit_counts_it_apart(domain):
    worlds, questions = made(domain)
    whole = [question for question in questions if question.broken_at is None]
    assert 0.7 * SHARE < len(broken(domain)) / len(questions) < SHARE + 0.01
    assert max(len(question.distractors) for question in questions) <= MAX_DISTRACTORS
    assert max(Counter(question.world_id for question in questions).values()) <= 50
    result, without = (audit(lambda some=some: [(worlds, some)])[domain] for some in (questions, whole))
    assert (result.failures, result.unanswerable, result.questions) == ([], len(broken(domain)), len(questions))
    assert (result.looks, result.cheats, result.hops) == (without.looks, without.cheats, without.hops)


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_text_has_the_missing_relation_of_others_and_not_of_the_entity_that_was_reached(domain):
    for world, question in broken(domain):
        hop, stuck = question.program[question.broken_at], stuck_at(world, question)
        told = [fact for fact in world.facts if fact.predicate == hop.predicate]
        assert told
        assert all(stuck.id not in (fact.subject, fact.object) for fact in told)
        assert any(stuck.name in passage.text for passage in world.passages)
        before = question.program[question.broken_at - 1]
        last = next((fact for fact in world.facts for step in question.steps[-2:-1] if fact.id == step.fact_id), None)
        assert before.node == stuck.id or stuck.id in (last.subject, last.object)
        assert question.answer == UNANSWERABLE
        assert len(question.distractors) > 1


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_broken_question_has_the_form_of_a_whole_one_in_its_world(domain):
    def form(question):
        return question.world_id, *(operation.op for operation in question.program), question.program[-1]

    whole = {form(question) for question in made(domain)[1] if question.broken_at is None}
    # Its model may have made way for it, or have been filtered out.
    assert sum(form(question) in whole for _, question in broken(domain)) > 0.6 * len(broken(domain))


def test_the_proof_refuses_a_chain_that_is_not_broken_where_it_claims():
    world, question = next(pair for pair in broken("video") if pair[1].broken_at == 1)
    hop, stuck = question.program[1], stuck_at(world, question)
    other = next(fact for fact in world.facts if fact.predicate == hop.predicate)
    mended = replace(other, id="mended", **{"object" if hop.inverse else "subject": stuck.id})
    reverse = replace(mended, subject=mended.object, object=mended.subject)
    aside = Passage(id="p", text=f"{stuck.name} {hop.predicate} one.", after_image=0, origin="invented")
    real = [replace(fact, origin="source") if fact.seen_in == "text" else fact for fact in world.facts]
    whole = next(one for one in made("video")[1] if one.broken_at is None and one.world_id == world.id)
    prove_in(world, question)
    for changes, claim, reason in [
        ({"facts": [*world.facts, mended]}, question, "not broken"),
        ({"facts": [*world.facts, reverse]}, question, "might be taken for"),
        ({"facts": [*world.facts, replace(mended, predicate=f"later {hop.predicate}")]}, question, "might be taken"),
        ({"passages": [*world.passages, aside]}, question, "the text says"),
        ({"facts": real}, question, "no closed world"),
        ({}, replace(question, broken_at=2), "wrong answer"),
        ({}, replace(question, broken_at=None), "leads nowhere"),
        ({}, replace(question, answer=question.distractors[0]), "wrong answer"),
        ({}, replace(question, steps=[Step(text="", fact_id=other.id, depends_on=[])]), "wrong steps"),
        ({}, replace(question, distractors=["Not enough information"]), "wrong distractor"),
        ({}, replace(whole, broken_at=1), "not broken"),
    ]:
        with pytest.raises(ItemError, match=reason):
            prove_in(replace(world, **changes), claim)


def test_a_verb_of_nearly_the_same_meaning_rescues_a_chain():
    world, question = next(pair for pair in broken("paper") if pair[1].program[pair[1].broken_at + 1].op == "select")
    missing, stuck = question.program[question.broken_at].predicate, stuck_at(world, question)
    facts = [replace(fact, predicate="verified") if fact.predicate == missing else fact for fact in world.facts]
    program = [replace(one, predicate="verified") if one.predicate == missing else one for one in question.program]
    row = next(fact.object for fact in facts if fact.predicate == "verified")
    near = Fact(id="near", subject=stuck.id, predicate="checked", object=row, seen_in="text", origin="invented")
    with pytest.raises(ItemError, match="might be taken for 'verified'"):
        prove_broken(Graph(replace(world, facts=[*facts, near])), program)


def test_no_chain_is_broken_by_what_an_annotation_lacks():
    world, question = broken("video")[0]
    told = next(fact for fact in world.facts if fact.seen_in == "text" and Graph(world).is_thing(fact.object))
    hops = (Operation(op="follow", predicate=predicate) for predicate in (told.predicate, "riding"))
    with pytest.raises(ItemError, match="no closed world"):
        prove_broken(Graph(world), [Operation(op="start", node=told.subject), *hops, question.program[-1]])


@pytest.mark.parametrize("domain", ["video", "paper"])
def test_scoring_knows_the_right_reply(domain):
    def scored(world, question, reply):
        sample = ScoringInput(question=question, world=world, reply=parse(reply, bare=True))
        return score_samples([sample], MetricSettings(encoder=None))[0]

    for world, question in broken(domain):
        right = scored(world, question, reply_of(question, "cot"))
        assert (right.exact_match, right.grounded) == (1, 1)
        steps = [step.text for step in question.steps[:-1]]
        assert ground(world, question, [*steps, "So it is unanswerable."]).score < 1
        careless = scored(world, question, "\n".join([*steps, f"Answer: {question.distractors[0]}"]))
        assert careless.exact_match == 0
        assert careless.diagnosis.kind == ("text comprehension" if steps else "unclear")
    for alias in UNANSWERABLE_ALIASES:
        assert scored(world, question, f"Answer: {alias.capitalize()}.").exact_match == 1


def test_judges_are_told_of_the_reply_and_try_a_broken_question_only_with_everything():
    world, question = broken("natural")[0]
    whole = next(one for one in made("natural")[1] if one.broken_at is None and one.world_id == world.id)
    chosen = settings(questions=WANTED, judges={"models": ["openai/a"]})
    for one, told in ((question, [True]), (whole, [False, False, True])):
        assert sorted(MAY_ABSTAIN in request.parts[-1] for request in judge_requests(world, [one], chosen)) == told
    assert [one for one, _ in _plans(world, [question], chosen)] == [question]


def test_a_reviewers_answer_mends_the_record():
    _, question = broken("video")[0]
    mended = corrected(question, question.distractors[0])
    assert (mended.broken_at, mended.distractors) == (None, question.distractors[1:])


def test_a_broken_chain_need_not_be_cross_modal_to_pass_its_review():
    worlds, questions = made("video")
    for question in (broken("video")[0][1], next(one for one in questions if one.broken_at is None)):
        (world,) = (world for world in worlds if world.id == question.world_id)
        given = verdict((world, question), cross_modal=False)
        assert vote(subject_of(world, question), given).outcome == ("passed" if question.broken_at else "rejected")


def test_facts_that_are_used_up_leave_no_unanswerable_questions_to_fill_the_count():
    worlds, questions = made("video")
    limit, log = FactLimit(1), StageLog("video", "filter")
    first, second = (limit.apply(worlds, questions, log, SHARE)[1] for _ in range(2))
    assert any(one.broken_at for one in first)
    assert second == []


@pytest.mark.parametrize(
    ("wanted", "message"),
    [({"unanswerable": 0.1, "open_domain": True}, "come with their context"), ({"unanswerable": 10}, "less than")],
)
def test_a_share_that_cannot_be_proven_is_refused(wanted, message):
    with pytest.raises(ValidationError, match=message):
        settings(questions=wanted)
