import re
from itertools import count
from random import Random

import pytest

from hopweave.graphs import lexicon
from hopweave.graphs.weaving.weave import LayerLink, Weave
from hopweave.graphs.words import term, words
from hopweave.prompts.grammar import invent
from hopweave.prompts.grammar.descriptions import described
from hopweave.prompts.grammar.names import mention, object_of
from hopweave.prompts.grammar.premises import LEADS, PREMISES
from hopweave.prompts.grammar.vocabulary import RELATIONS, RELEASED, load, relation_of, type_as_object
from hopweave.records import Node, World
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
            doer, done_to = re.escape(mention(subject).lower()), re.escape(object_of(fact, target).lower())
            among = rf"(.+(,| and) )?{done_to}((,| and) .+)?"
            patterns = [f"{doer} {wording.format(among)}" for wording in relation.of_subject]
            patterns += [f"{done_to} {wording.format(doer)}" for wording in relation.of_object]
            patterns += [f".+ {wording.format('.+')}, (and )?{done_to} by {doer}" for wording in relation.of_object]
            assert any(re.fullmatch(pattern, span) for pattern in patterns), (fact.predicate, span)


def test_relations_suit_their_ends_and_no_two_in_a_world_are_akin(built):
    for world in built[0]:
        for fact, subject, target in told(world):
            assert subject.type in RELATIONS[fact.predicate].subjects
            assert (type_as_object(target) if target.image else target.type) in RELATIONS[fact.predicate].objects
        predicates = {fact.predicate for fact, _, _ in told(world)}
        assert len({RELATIONS[predicate].family for predicate in predicates}) == len(predicates)


def test_no_wording_belongs_to_two_relations():
    wordings = [wording for relation in RELATIONS.values() for wording in (*relation.of_subject, *relation.of_object)]
    assert len(wordings) == len(set(wordings))
    assert not set(RELATIONS) & set(lexicon.RELATIONS)


def test_passages_say_how_things_look_only_in_descriptions(built):
    for world in built[0]:
        text = " ".join(passage.text for passage in world.passages).lower()
        for fact in (fact for fact in world.facts if fact.description):
            text = text.replace(described(fact.description).lower(), "")
        assert not set(re.findall(r"[a-z]+", text)) & {fact.value for fact in world.facts}


def test_the_default_styles_are_all_used(built):
    assert {world.style for world in built[0]} == {"catalogue", "news", "report"}
    assert set(STYLES) == set(load("styles"))


@pytest.mark.parametrize("style", STYLES)
def test_a_style_can_be_chosen(style):
    photos = [random_photo(n, split=("train", "test")[n % 2]) for n in range(30)]
    worlds, _ = make(photos, writer={"styles": [style]})
    assert {world.style for world in worlds} == {style}
    for passage in (passage for world in worlds for passage in world.passages):
        assert re.fullmatch(r"([A-Z][^{}\n]+[.?]\n?)+", passage.text)
        assert "  " not in passage.text


def test_no_stock_phrase_says_how_anything_looks():
    phrases = [lead for leads in LEADS.values() for lead in leads]
    phrases += [text for premise in PREMISES for texts in premise.occasions.values() for text in texts]
    for style in load("styles").values():
        phrases += style["openings"] + style["frames"] + style["closings"]
    said = words(" ".join(phrases))
    assert [word for word in (*lexicon.ATTRIBUTES, "left of", "above", "below") if term(word) in said] == []
    assert set(LEADS).union(*(premise.relations for premise in PREMISES)) <= set(RELATIONS)


def predicates_for(*names):
    """The predicates that a hundred worlds choose for one link to things of these names."""
    things = [Node(id=name, name=name, type=lexicon.sense(name).type, image=1) for name in names]
    world = World(id="w", domain="natural", split="train", images=[], passages=[], nodes=things, facts=[])
    lanes = [f"e{lane}" for lane in range(len(things))]
    woven = Weave(world, [lanes], [LayerLink(0, list(zip(lanes, names, strict=True)), things)])
    return {invent.plan(woven, Random(seed))[1][0].predicate for seed in range(100)}


def test_a_relation_suits_every_thing_of_its_link_and_a_specific_one_wins():
    assert predicates_for("zebra", "dog") == {"fed", "rescued", "looks after"}
    assert "owns" in predicates_for("horse", "dog", "bicycle")
    assert not predicates_for("train", "bicycle") & {"owns", "bought", "borrowed", "sketched"}
    assert predicates_for("pizza", "shirt") == {"bought", "sold", "delivered"}
    assert all("thing" in RELATIONS[predicate].objects for predicate in predicates_for("man", "toilet", "zebra"))


def test_a_relation_that_is_no_longer_invented_can_still_be_worded():
    assert "made a jigsaw of" in set(RELEASED) - set(RELATIONS)
    assert relation_of("made a jigsaw of").of_object == ("appears on a jigsaw made by {}",)


def test_the_test_split_has_names_and_phrasings_of_its_own(built):
    worlds, questions = built

    def names(split):
        return {n.name.split()[0] for w in worlds if w.split == split for n in w.nodes if n.image is None}

    def openings(split):
        return {world.passages[0].text[:25] for world in worlds if world.split == split}

    assert names("test")
    assert not names("test") & names("train")
    assert not openings("test") & openings("train")
    held_out = load("questions")["reads"]["color"][3].partition("{}")[0]
    asked = [q for q in questions if (q.program[-1].op, q.program[-1].attribute) == ("read", "color")]
    assert {(q.split, held_out in q.question) for q in asked} == {("test", True), ("train", False)}


def test_questions_are_well_formed_and_steps_say_where_to_look(built):
    for question in built[1]:
        assert re.fullmatch(r"([A-Z][^.?]+\. )?[A-Z][^.?]+\?", question.question)
        assert not re.search(r"\b(\w+) \1\b|[{}]|  ", question.question)
        assert re.match(r"From image \d, ", [step for step in question.steps if step.fact_id][-1].text)
        assert any(step.text.startswith("From the text, ") for step in question.steps)


@pytest.mark.parametrize(("dead_ends", "is_woven"), [(30, True), (10**6, False)])
def test_running_out_of_relations_costs_another_draw_or_at_worst_the_world(dead_ends, is_woven, monkeypatch):
    calls, options = count(), invent._options
    monkeypatch.setattr(invent, "_options", lambda *given: options(*given) if next(calls) >= dead_ends else [])
    worlds, rejects = build_worlds([random_photo(n) for n in range(6)], settings(), 0)
    assert bool(worlds) is is_woven
    assert ("no relations" in {reject.reason for reject in rejects}) is not is_woven
