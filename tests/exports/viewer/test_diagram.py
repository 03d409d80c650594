import pytest
from msgspec.structs import replace

from hopweave.exports.viewer.diagram import diagram_of
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.prompts.kinds.route import word_steps
from hopweave.records import Operation, Sight, Step
from tests import lanes
from tests.lanes import COLOUR, RESOLVE, back, follow, pick_photo, start
from tests.proofs import chain_of
from tests.scenes import make, random_photo


def test_the_stops_are_the_nodes_that_the_program_passes_even_when_it_is_left_out():
    worlds, questions = make([random_photo(number) for number in range(16)], chains=True)
    by_id = {world.id: world for world in worlds}
    assert any(operation.inverse for question in questions for operation in question.program)
    for question in questions:
        world = by_id[question.world_id]
        names = [node.name for node in chain_of(world, question).nodes]
        for given in (question, replace(question, program=[])):
            stops = [stop for stop in diagram_of(world, given).stops if not stop.decoy]
            assert [stop.label for stop in stops][: len(names)] == names
            assert stops[-1].label == question.answer


def test_branches_meet_in_the_conclusion_and_unused_facts_are_their_decoys(odd):
    diagram = diagram_of(*odd)
    conclusion = next(stop for stop in diagram.stops if stop.kind == "conclusion")
    assert [diagram.stops[index].label for index in conclusion.after] == ["7", "9"]
    decoys = [(stop.label.split()[0], stop.column) for stop in diagram.stops if stop.decoy]
    assert decoys == [("Cy", 0), ("C", 1), ("4", 2)]
    assert [move.decoys for move in diagram.moves] == [1, 1, 1, 1, 0]


def test_a_step_is_marked_at_its_span_its_cell_or_its_whole_image(odd):
    marks = [(mark.step, mark.span, mark.image, mark.box) for mark in diagram_of(*odd).marks if not mark.decoy]
    assert marks[:3] == [(0, (2, 18), None, None), (0, None, 1, None), (1, None, 1, (100, 50, 200, 20))]


def test_an_unknown_operation_changes_nothing(odd):
    world, question = odd
    assert diagram_of(world, replace(question, program=[Operation(op="juggle")])) == diagram_of(world, question)


def test_steps_with_no_graph_are_a_chain_of_conclusions(odd):
    world, question = odd
    diagram = diagram_of(replace(world, nodes=[], facts=[]), question)
    assert [(stop.kind, stop.column) for stop in diagram.stops] == [("conclusion", n) for n in (0, 1, 0, 1, 2)]
    assert diagram.marks == []


def rows_of(diagram):
    """The labels along each path of boxes, from the real one down."""

    def path(stop):
        own = f"{stop.label} {stop.caption[6:]}" if stop.caption.startswith("image ") else stop.label
        return f"{path(diagram.stops[stop.after[0]])} > {own}" if stop.after else own

    passed = {index for stop in diagram.stops for index in stop.after}
    return [path(stop) for index, stop in enumerate(diagram.stops) if index not in passed]


def routed(odd, *program):
    world = lanes.world()
    steps = word_steps(Trace(Graph(world), program), world)
    return diagram_of(world, replace(odd[1], program=list(program), steps=steps))


@pytest.mark.parametrize(
    ("way_in", "real", "decoy"),
    [
        ((pick_photo("giraffe"), back("took")), "giraffe > photograph 1", "giraffe > photograph 2"),
        (
            (start("Di"), follow("bought"), RESOLVE, back("took")),
            "Di > giraffe > photograph 1",
            "Ed > zebra > photograph 2",
        ),
        (
            (start("Di"), follow("sketched"), RESOLVE, back("washed")),
            "Di > red vehicle > bus 1",
            "Ed > blue vehicle > truck 2",
        ),
        (
            (Operation(op="pick", predicate="washed", look=(Sight(attribute="color", value="red"),)), back("washed")),
            "red > bus 1",
            "red > truck 2",
        ),
    ],
)
def test_a_description_is_a_stop_and_its_look_leads_to_the_thing_in_every_lane(odd, way_in, real, decoy):
    rows = rows_of(routed(odd, *way_in, follow("repaired"), COLOUR))
    assert rows[0] == f"{real} > Ann > bench 2 > purple"
    assert f"{decoy} > Bo > bench 3 > black" in rows
    assert len(rows) == 3


def test_a_described_thing_is_marked_by_the_look_and_not_by_the_text(odd):
    diagram = routed(odd, start("Di"), follow("bought"), RESOLVE, back("took"), follow("repaired"), COLOUR)
    marks = [(mark.step, mark.image, mark.label) for mark in diagram.marks if not mark.decoy and mark.step < 2]
    assert marks == [(1, 1, "giraffe"), (1, 1, "photograph")]


def test_the_decoys_among_options_are_the_other_options(odd):
    options = follow("shows", look=(Sight(name="giraffe"), Sight(name="zebra")))
    assert rows_of(routed(odd, start("Ann"), follow("took"), options, NAME)) == [
        "Ann > photograph 1 > giraffe 1",
        "Cy > photograph 3",
        "Bo > photograph 2 > zebra 2",
    ]


def test_an_unanswerable_question_shows_where_it_stops_and_who_could_have_gone_on(odd):
    steps, program = [Step(text="", fact_id=None, depends_on=[])], [start("Di"), follow("washed"), COLOUR]
    question = replace(odd[1], answer="unanswerable", program=program, steps=steps, broken_at=1)
    assert rows_of(diagram_of(lanes.world(), question)) == [
        "Di > unanswerable",
        "Ann > bus 1",
        "Bo > truck 2",
        "Cy > train 3",
    ]
