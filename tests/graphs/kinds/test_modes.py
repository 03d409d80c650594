from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.descriptions import DescriptionIndex
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import kind_of, kinds_for
from hopweave.graphs.programs.trace import COUNT, NAME, Trace
from hopweave.graphs.proof.prove import unique_by
from hopweave.graphs.sampling.walks import Walker
from hopweave.records import Operation, Sight
from hopweave.settings import MODES
from tests.galleries import (
    COLOURS,
    THINGS,
    entry,
    find,
    follow,
    keep,
    painting,
    photo,
    random_album,
    random_gallery,
    settings,
    start,
)
from tests.graphs.kinds.brute_modes import Brute
from tests.proofs import prove_draft

BY, HELD = "was painted by", "is held by"
ANIMAL = Operation(op="read", attribute="depicts", type="animal")
V2T = find("dog"), follow(BY), NAME
T2V = start("Artist1"), follow(f"~{BY}"), ANIMAL
SET = start("Museum1"), follow(f"~{HELD}"), keep("depicts", "dog"), NAME
MEETING = find("dog"), follow("toured"), find("horse"), follow("toured"), Operation(op="intersect", inputs=(1, 3)), NAME


def gallery(**changed):
    """Every program above passes on it, until one of its entries is changed."""
    entries = {
        "a": painting("A", ["dog"], (BY, "Artist1"), (HELD, "Museum1"), ("toured", "Town1"), ("toured", "Town2")),
        "b": painting(
            "B", ["horse", "no dog"], (BY, "Artist2"), (HELD, "Museum1"), ("toured", "Town2"), ("toured", "Town3")
        ),
        "c": painting("C", ["cat", "no dog"], (BY, "Artist3"), (HELD, "Museum2"), ("toured", "Town1")),
        "d": painting("D", ["lion", "no dog"], (BY, "Artist4"), (HELD, "Museum2"), ("toured", "Town3")),
    }
    return list((entries | changed).values())


def prove(entries, program):
    (answer,), rate = prove_draft(Graph(entries), program)
    return answer, rate


@pytest.mark.parametrize(
    ("program", "answer", "guess_rate"),
    [(V2T, "Artist1", 0.25), (T2V, "dog", 0.25), (SET, "A", 0.5), (MEETING, "Town2", 0.5)],
)
def test_a_sound_program_gives_its_answer_and_guess_rate(program, answer, guess_rate):
    assert prove(gallery(), program) == (answer, guess_rate)


def _unstated():
    spoilt = painting("A", ["dog"], (BY, "Artist1"))
    return replace(spoilt, passages=[replace(spoilt.passages[0], text="A was painted by somebody else.")])


@pytest.mark.parametrize(
    ("reason", "program", "changed"),
    [
        ("broken program", (follow(BY), NAME), {}),
        ("broken program", (start("Artist1"), follow(f"~{BY}"), NAME), {}),
        ("broken program", (find("dog"), follow(BY, other=True), NAME), {}),
        ("look not unique", V2T, {"e": painting("E", ["dog"])}),
        ("look not unique", V2T, {"e": painting("E", ["puppy"])}),
        ("look not unique", V2T, {"e": painting("E", ["animal"])}),
        ("doubtful look", V2T, {"a": painting("A", ["puppy"], (BY, "Artist1"))}),
        ("not unique", V2T, {"e": entry("E", [("A", BY, "Artist2")])}),
        ("not unique", T2V, {"a": painting("A", ["dog", "cat"], (BY, "Artist1"))}),
        ("not unique", MEETING, {"e": entry("E", [("B", "toured", "Town1")])}),
        ("too broad", MEETING, {"e": entry("E", [("B", "toured", f"Town{n}") for n in range(4, 300)])}),
        ("leak", V2T, {"a": painting("A", ["dog"], (BY, "Artist1"), title="Two Dogs")}),
        ("leak", T2V, {"a": painting("A", ["dog"], (BY, "Artist1"), title="The Puppy")}),
        ("not stated", V2T, {"a": _unstated()}),
        ("ambiguous name", V2T, {"e": painting("E", ["deer"], title="A")}),
        ("look not needed", V2T, {key: painting(key, [], (BY, "Artist1")) for key in "efg"}),
        ("hop can be skipped", T2V, {key: painting(key, ["dog"], (BY, f"Artist{key}")) for key in "efg"}),
        ("branch not needed", MEETING, {"b": painting("B", ["horse"], ("toured", "Town2"))}),
        ("look not needed", MEETING, {"c": painting("C", []), "d": painting("D", [])}),
        ("unknown for a member", SET, {"e": painting("E", ["cat"], (HELD, "Museum1"))}),
        ("no set", SET, {"b": painting("B", ["no dog"])}),
        ("obvious answer", SET, {"b": painting("B", ["dog"], (HELD, "Museum1"))}),
        ("look not needed", (*SET[:-1], COUNT), {}),
        ("crosses splits", SET, {"b": painting("B", ["no dog"], (HELD, "Museum1"), split="test")}),
        ("same image", (find("dog"), follow(BY), follow(f"~{BY}"), ANIMAL), {}),
        ("can stop early", (find("dog"), follow(BY), follow(f"~{BY}"), follow(HELD), NAME), {}),
    ],
)
def test_each_check_can_fail(reason, program, changed):
    with pytest.raises(ItemError) as caught:
        prove(gallery(**changed), program)
    assert caught.value.reason == reason


@pytest.mark.parametrize(("rival", "fits"), [("blue truck", 1), ("truck", 2), ("van", 2), ("vehicle", 2), ("bench", 1)])
def test_a_thing_of_unknown_colour_is_a_rival_under_any_name_that_could_mean_it(rival, fits):
    index = DescriptionIndex(Graph([photo("one", ["red truck"]), photo("two", [rival])]))
    assert len(index.possible(find("red truck").look)) == fits


def test_a_look_is_unique_by_facts_only_if_every_rival_is_known_not_to_fit():
    for entries, grounds in ((gallery(), "facts"), (gallery(e=painting("E", ["deer"])), "labels")):
        assert unique_by(Trace(Graph(entries), V2T)) == grounds


def test_a_look_is_not_needed_if_the_text_names_its_thing_and_no_other_like_it():
    album = [photo("one", ["red bus"], ("Person1", "filmed")), photo("two", ["blue kite"], ("Person2", "filmed"))]
    program = find("red bus"), follow("~filmed"), NAME
    with pytest.raises(ItemError, match="look not needed"):
        prove(album, program)
    assert prove([*album, photo("three", ["blue bus"], ("Person3", "filmed"))], program) == ("Person1", 0.5)


@pytest.mark.parametrize("name", ["Artist1 (the younger)", "The Ärtist1;"])
def test_a_name_that_would_be_graded_right_is_no_decoy(name):
    assert prove(gallery(d=painting("D", ["lion"], (BY, name))), V2T) == ("Artist1", 0.5)


def test_branches_are_not_needed_to_choose_between_names_that_would_be_graded_alike():
    twins = painting("A", ["dog"], ("toured", "Town2"), ("toured", "Town2 (Kent)"))
    with pytest.raises(ItemError, match="not needed"):
        prove(gallery(a=twins, c=painting("C", ["cat"], ("toured", "Town2 (Kent)"))), MEETING)


def test_a_question_may_not_name_a_node_on_its_way():
    graph = Graph(gallery())
    with pytest.raises(ItemError, match="names Artist1"):
        kind_of(graph.features, V2T).check_leaks(Trace(graph, V2T), "Did Artist1 paint the painting with the dog?")


def test_the_index_of_looks_agrees_with_brute_force():
    album = random_album(0)
    index, brute = DescriptionIndex(Graph(album)), Brute(album)
    for name in THINGS:
        for colour in COLOURS:
            look = Sight(name=name, attribute="color", value=colour), Sight(name="bench")
            assert {picture.image.id for picture in index.possible(look)} == set(brute.might_fit(look))


@pytest.mark.parametrize("make", [random_gallery, random_album])
def test_the_proof_agrees_with_brute_force_on_what_it_keeps_and_what_it_finds_guessable(make):
    outcomes = Counter()
    for seed, size in enumerate((8, 12, 16, 24)):
        entries, rng = make(seed, size), Random(seed)
        graph, brute = Graph(entries), Brute(entries)
        walker = Walker(graph, seed)
        things = [thing for picture in graph.pictures for thing in picture.things if thing.id in graph.mentioned]
        for kind in kinds_for(graph.features, settings().questions):
            mode, drafts = kind.mode, [draft for thing in things for draft in kind.draft(walker, thing, rng)]
            for program in rng.sample(drafts, min(len(drafts), 25)):
                try:
                    items, rate = prove_draft(graph, program)
                except ItemError as error:
                    if "of guesses" in error.detail and (mode != "image_set" or error.reason != "look not needed"):
                        assert brute.prove(program)[1] > 0.5
                        outcomes["guessable"] += 1
                    continue
                answer, share = brute.prove(program)
                assert answer == items
                # A set's guess rate also covers the reader who is shown no image.
                assert share <= rate <= 0.5 if mode == "image_set" else share == pytest.approx(rate)
                outcomes[mode] += 1
                outcomes["other"] += any(step.other for step in program)
    assert all(outcomes[kind] for kind in (*MODES, "guessable", "other"))
