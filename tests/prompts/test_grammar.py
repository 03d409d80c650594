import re
from itertools import count

import pytest

from hopweave.graphs import lexicon
from hopweave.prompts.grammar import invent
from hopweave.prompts.grammar.names import mention
from hopweave.prompts.grammar.vocabulary import RELATIONS, load
from hopweave.settings import STYLES
from tests.scenes import make, random_photo, settings
from tests.stages import build_worlds


@pytest.fixture(scope="module")
def built():
    return make([random_photo(n, split=("train", "test")[n % 2]) for n in range(400)])


def told(world):
    nodes = {node.id: node for node in world.nodes}
    return [(fact, nodes[fact.subject], nodes[fact.object]) for fact in world.facts if fact.seen_in == "text"]


def test_each_span_words_its_fact_in_the_right_direction(built):
    for world in built[0]:
        for fact, subject, target in told(world):
            span = world.passages[fact.passage].text[slice(*fact.span)].lower()
            relation = RELATIONS[fact.predicate]
            readings = [(subject, wording, target) for wording in relation.of_subject]
            readings += [(target, wording, subject) for wording in relation.of_object]
            patterns = [
                re.escape(mention(topic).lower())
                + " .*"
                + re.escape(wording).replace(r"\{\}", f"((the [a-z ]+ )?{re.escape(mention(other).lower())}|it)")
                for topic, wording, other in readings
            ]
            assert any(re.search(pattern, span) for pattern in patterns), (fact.predicate, span)


def test_relations_suit_their_ends_and_no_two_in_a_world_are_akin(built):
    for world in built[0]:
        for fact, subject, target in told(world):
            assert subject.type in RELATIONS[fact.predicate].subjects
            assert ("figure" if target.image and target.type == "person" else target.type) in RELATIONS[
                fact.predicate
            ].objects
        predicates = {fact.predicate for fact, _, _ in told(world)}
        assert len({RELATIONS[predicate].family for predicate in predicates}) == len(predicates)


def test_no_wording_belongs_to_two_relations():
    wordings = [wording for relation in RELATIONS.values() for wording in (*relation.of_subject, *relation.of_object)]
    assert len(wordings) == len(set(wordings))
    assert not set(RELATIONS) & set(lexicon.RELATIONS)


def test_passages_withhold_every_visual_attribute(built):
    for world in built[0]:
        words = set(re.findall(r"\w+", " ".join(passage.text for passage in world.passages).lower()))
        assert not words & {fact.value for fact in world.facts if fact.value}


def test_every_style_is_used_and_one_can_be_chosen(built):
    assert {world.style for world in built[0]} == set(STYLES) == set(load("styles"))
    assert {world.style for world in make([random_photo(n) for n in range(30)], writer={"styles": ["diary"]})[0]} == {
        "diary"
    }


def test_the_test_split_has_names_and_phrasings_of_its_own(built):
    worlds, questions = built

    def names(split):
        return {n.name.split()[0] for w in worlds if w.split == split for n in w.nodes if n.image is None}

    def openings(split):
        return {world.passages[0].text[:45] for world in worlds if world.split == split}

    assert names("test")
    assert not names("test") & names("train")
    assert not openings("test") & openings("train")
    held_out = load("questions")["reads"]["color"][3].partition("{}")[0]
    assert all((held_out in q.question) == (q.split == "test") for q in questions if q.program[-1].attribute == "color")


def test_questions_are_well_formed_and_steps_say_where_to_look(built):
    for question in built[1]:
        assert re.fullmatch(r"([A-Z][^.?]+\. )?[A-Z][^.?]+\?", question.question)
        assert not re.search(r"\b(\w+) \1\b|[{}]|  ", question.question)
        assert re.match(r"From image \d, ", question.steps[-1].text)
        assert any(step.text.startswith("From the text, ") for step in question.steps)


@pytest.mark.parametrize(("dead_ends", "is_woven"), [(3, True), (10**6, False)])
def test_running_out_of_relations_costs_another_draw_or_at_worst_the_world(dead_ends, is_woven, monkeypatch):
    calls, between = count(), invent._between
    monkeypatch.setattr(invent, "_between", lambda *types: between(*types) if next(calls) >= dead_ends else [])
    worlds, rejects = build_worlds([random_photo(n) for n in range(6)], settings(), 0)
    assert bool(worlds) is is_woven
    assert ("no relations" in {reject.reason for reject in rejects}) is not is_woven
