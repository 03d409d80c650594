from msgspec.structs import replace

from hopweave.exports.viewer.diagram import diagram_of
from hopweave.records import Operation
from tests.proofs import chain_of


def test_the_stops_are_the_nodes_that_the_program_passes_even_when_it_is_left_out(shards):
    worlds, questions = shards["natural"]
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
