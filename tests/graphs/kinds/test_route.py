import random
from collections import Counter
from functools import cache
from statistics import mean

import pytest
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.route import RouteKind
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.words import term, words
from hopweave.items import Thing
from hopweave.prompts.posing import Posing
from hopweave.records import Operation, Sight
from hopweave.scoring.grounded import ground
from hopweave.tasks.upkeep.audit import audit
from tests import lanes
from tests.graphs.kinds import brute_route as brute
from tests.proofs import prove_in
from tests.scenes import COLOURS, LEFT, MIDDLE, RIGHT, make, photo, random_photo

SUBJECTS = ["giraffe", "zebra", "elephant", "horse", "bear", "train", "airplane", "tractor", "cake", "toilet"]
BIG, MAN = (200, 60, 220, 180), (20, 20, 120, 320)


def varied_photo(number):
    """A subject with no attributes, somebody in a coat, some things with colours, two dogs, or a sign."""
    rng = random.Random(number)
    one, other = rng.sample(COLOURS, 2)
    if number % 6 < 2:
        return photo(number, (rng.choice(SUBJECTS), BIG))
    if number % 6 == 2:
        things = ("man", MAN), ("coat", (25, 70, 110, 130), one), ("vase", RIGHT, other)
        return photo(number, *things, relations=[(0, "wearing", 1)])
    if number % 12 == 3:
        return photo(number, ("dog", LEFT, "black"), ("dog", RIGHT, "white"))
    return random_photo(number)


@cache
def built(seed=0, **questions):
    worlds, asked = make([varied_photo(number) for number in range(96)], seed=seed, questions=questions)
    by_id = {world.id: world for world in worlds}
    return [(by_id[question.world_id], question) for question in asked]


def form(question):
    return " ".join(operation.op for operation in question.program)


def first(wanted):
    return next((world, question) for world, question in built() if form(question).startswith(wanted))


def reason(world, question):
    with pytest.raises(ItemError) as caught:
        prove_in(world, question)
    return caught.value.reason


def is_alone(hop, program):
    return [one.predicate for one in program].count(hop.predicate) == 1


def with_facts(world, change):
    return replace(world, facts=[changed for fact in world.facts if (changed := change(fact))])


@pytest.mark.parametrize("seed", range(3))
def test_brute_force_gives_the_same_answers_and_no_better_guess(seed):
    samples = built(seed)
    assert {"pick", "resolve", "match"} <= {one.op for _, question in samples for one in question.program}
    for world, question in samples:
        assert brute.answer(world, question.program) == question.answer
        if question.kind != "compare":
            assert brute.share_without_the_start(world, question.program) <= question.guess_rate <= 0.5


def test_most_questions_look_then_read_and_look_at_another_image():
    returning = 0
    for world, question in built():
        facts, nodes = ({one.id: one for one in records} for records in (world.facts, world.nodes))
        path = [facts[step.fact_id] for step in question.steps if step.fact_id]
        order = "".join(fact.seen_in[0] for fact in path)
        images = {nodes[fact.subject].image for fact in path if fact.seen_in == "image"}
        returning += "it" in order and len(images) > 1
        assert question.question.count("?") == 1
        assert ". " not in question.question
    assert returning > 0.8 * len(built())


def test_a_description_in_a_passage_has_a_step_for_each_of_its_facts():
    world, question = next(
        (world, question)
        for world, question in built()
        for fact in world.facts
        if fact.id == question.steps[0].fact_id and fact.description and fact.description.noun == "person"
    )
    told, wearing, colour = (next(f for f in world.facts if f.id == step.fact_id) for step in question.steps[:3])
    garment = next(node.name for node in world.nodes if node.id == wearing.object)
    assert f"the person in the {colour.value} {garment}" in world.passages[told.passage].text[slice(*told.span)].lower()
    assert (wearing.subject, wearing.predicate, wearing.object) == (told.object, "wearing", colour.subject)


def test_a_described_fact_cannot_be_followed_without_its_look():
    world, question = first("start follow resolve follow follow")
    program = [one for one in question.program if one.op != "resolve"]
    hops = sum(one.op == "follow" for one in program)
    skipping = replace(question, program=program, hops=hops, unique_by="facts")
    assert reason(world, skipping) == "broken program"


def test_a_passage_must_hold_the_description():
    world, question = first("start follow resolve follow follow")
    told = next(fact for fact in world.facts if fact.id == question.steps[0].fact_id)
    word = told.description.look[0].name
    passages = [replace(one, text=one.text.replace(word, "x" * len(word))) for one in world.passages]
    assert reason(replace(world, passages=passages), question) == "not stated"


def test_a_pick_among_the_objects_of_a_relation_needs_the_value_of_each():
    world, question = next((w, q) for w, q in built() if q.program[0].predicate and q.kind == "attribute")
    pick, chosen = question.program[0], brute.begin(world, question.program[0])
    rival = next(fact.object for fact in world.facts if fact.predicate == pick.predicate and fact.object != chosen.id)
    unknown = with_facts(world, lambda fact: (fact.subject, fact.predicate) != (rival, "color") and fact)
    assert reason(unknown, question) == "description not unique"


def test_a_description_whose_rivals_lead_nowhere_is_not_needed():
    world, question = next((w, q) for w, q in built() if q.program[0].type == "photograph" and q.kind == "attribute")
    kept = {step.fact_id for step in question.steps}
    alone = with_facts(
        world, lambda fact: (fact.predicate != question.program[1].predicate or fact.id in kept) and fact
    )
    assert reason(alone, question) in ("look not needed", "hop can be skipped")


def test_a_subject_that_the_text_places_takes_no_look():
    world, question = next((w, q) for w, q in built() if q.program[0].type == "photograph" and q.kind == "attribute")
    shows, told = (next(f for f in world.facts if f.id == step.fact_id) for step in question.steps[:2])
    giveaway = replace(told, id="extra", predicate="admired", object=shows.object)
    assert reason(replace(world, facts=[*world.facts, giveaway]), question) == "look not needed"


def test_only_an_absence_that_nobody_vouches_for_rests_on_labels():
    grounds = {
        (q.program[0].type == "photograph", q.unique_by) for _, q in built() if form(q) == "pick follow follow read"
    }
    assert grounds == {(True, "labels"), (False, "facts")}


def test_a_comparison_is_yes_about_as_often_as_no_and_is_rare_by_default():
    photos = [random_photo(number) for number in range(150)]
    answers = Counter(question.answer for question in make(photos, questions={"kinds": {"compare": 1}})[1])
    assert set(answers) == {"yes", "no"}
    assert 0.4 < answers["yes"] / answers.total() < 0.6
    assert 0 < sum(question.kind == "compare" for _, question in built()) < 0.2 * len(built())


def test_a_comparison_with_one_side_settled_for_every_decoy_is_refused():
    world, question = next((w, q) for w, q in built() if q.kind == "compare" and is_alone(q.program[1], q.program))
    kept = {step.fact_id for step in question.steps}
    alone = with_facts(
        world, lambda fact: (fact.predicate != question.program[1].predicate or fact.id in kept) and fact
    )
    assert reason(alone, question) == "hop can be skipped"


@pytest.mark.parametrize("kind", ["attribute", "relation", "place"])
def test_kinds_says_what_is_asked(kind):
    _, questions = make([varied_photo(number) for number in range(60)], questions={"kinds": {kind: 1}})
    assert {question.kind for question in questions} == {kind}


@pytest.mark.parametrize("complete", [True, False])
def test_things_are_counted_only_where_the_annotation_is_complete(complete):
    def herd(number):
        cows = [("cow", (15 + 120 * place, 200, 100, 100)) for place in range(number % 4 + 1)]
        return replace(photo(number, *cows, ("vase", (200, 40, 90, 90), COLOURS[number % 6])), complete=complete)

    worlds, questions = make([herd(number) for number in range(24)])
    counts = [question for question in questions if question.kind == "count"]
    assert bool(counts) == complete
    for question in counts:
        world = next(world for world in worlds if world.id == question.world_id)
        fact = next(fact for fact in world.facts if fact.id == question.steps[-1].fact_id)
        image = next(node.image for node in world.nodes if node.id == fact.subject)
        cows = [node for node in world.nodes if (node.name, node.image) == ("cow", image)]
        assert (question.answer, question.answer_type) == (str(len(cows)), "number")
        fewer = replace(world, images=[replace(one, complete=False) for one in world.images])
        assert reason(fewer, question) == "doubtful look"


@pytest.mark.parametrize("kind", ["attribute", "relation", "compare"])
def test_a_passage_that_tells_what_the_last_look_should_is_a_leak(kind):
    def is_told(question):
        return question.kind == kind and question.program[-1].attribute in ("color", "name")

    world, question = next(sample for sample in built() if is_told(sample[1]))
    trace = prove_in(world, question).trace
    thing = trace.given(len(trace.program) - 1)[0]
    value = trace.results[-1].facts[0].value if trace.results[-1].facts else "broken"
    *others, last = world.passages
    told = replace(last, text=f"{last.text} The {thing.name} in image {thing.image} is {value}.")
    assert reason(replace(world, passages=[*others, told]), question) == "leak"


def test_the_answer_is_never_the_only_option_that_the_passages_leave_out():
    def unmentioned(world, question):
        text = words(" ".join(passage.text for passage in world.passages))
        return [sight.name for sight in question.program[-2].look if term(sight.name) not in text]

    samples = [(world, one) for world, one in built() if one.kind == "relation" and one.program[-2].look]
    left = [(one, unmentioned(world, one) or [sight.name for sight in one.program[-2].look]) for world, one in samples]
    assert all(options != [one.answer] for one, options in left)
    worlds, questions = zip(*built(), strict=True)
    cheat = audit(lambda: [(list(worlds), list(questions))])["natural"].cheats["unmentioned option"]
    assert cheat.score == pytest.approx(mean((one.answer in options) / len(options) for one, options in left))


def test_no_option_may_repeat_what_the_question_has_found_in_another_photo():
    world = lanes.world()
    took = next(fact for fact in world.facts if fact.id == "Ann-took")
    graph = Graph(replace(world, facts=[*world.facts, replace(took, id="f", predicate="framed", object="2-photo")]))

    def check(*options):
        among = lanes.follow("shows", look=tuple(Sight(name=name) for name in options))
        program = lanes.pick_photo("giraffe"), lanes.back("took"), lanes.follow("framed"), among, NAME
        RouteKind().check_path(Trace(graph, program))

    check("elephant", "zebra")
    with pytest.raises(ItemError, match="an option is what the route has already found"):
        check("giraffe", "zebra")


def test_a_yes_earns_the_whole_grounded_score_as_multiple_choice_too():
    world, question = next((world, one) for world, one in built() if one.answer == "yes")
    assert ground(world, Posing(choices=2).pose(question), [step.text for step in question.steps]).score == 1


def test_the_kinds_of_another_domain_leave_the_photos_their_usual_questions():
    photos = [varied_photo(number) for number in range(24)]
    assert make(photos, questions={"kinds": {"table": 1}})[1] == make(photos)[1] != []


@pytest.mark.parametrize(("classes", "grounds"), [((), {"facts"}), (("vase",), {"facts", "labels"})])
def test_a_question_is_unique_by_labels_if_it_rules_out_what_nobody_set_out_to_mark(classes, grounds):
    photos = [replace(varied_photo(number), complete=True, classes=classes) for number in range(48)]
    assert {question.unique_by for question in make(photos)[1]} == grounds


def test_writing_is_asked_where_a_source_has_it():
    signs = ["Elm Road", "No Parking", "Harbour", "Exit", "Bakery", "Slow"]

    def signed(number):
        sign = Thing(id="sign", name="street sign", box=MIDDLE, text=signs[number % 6])
        plain = photo(number, ("vase", LEFT, COLOURS[number * 5 % 6]))
        return replace(plain, things=[*plain.things, sign])

    answers = {
        question.answer for question in make([signed(number) for number in range(18)])[1] if question.kind == "text"
    }
    assert len(answers) > 3
    assert answers <= set(signs)


def test_a_resolve_needs_a_description():
    world, question = next((w, q) for w, q in built() if form(q) == "pick follow follow read")
    program = [*question.program[:-1], Operation(op="resolve"), question.program[-1]]
    assert reason(world, replace(question, program=program, hops=question.hops + 1)) == "broken program"


def test_a_question_with_options_has_no_other_distractors():
    offering = [question for _, question in built() if question.program[-2].look]
    assert offering
    for question in offering:
        assert {question.answer} < {question.answer, *question.distractors}
        assert set(question.distractors) <= {sight.name for sight in question.program[-2].look}
