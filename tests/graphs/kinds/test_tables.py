import random
from collections import Counter

import pytest
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import kind_of
from hopweave.graphs.kinds.tables import KINDS
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.sampling.drafter import Drafter
from hopweave.graphs.sampling.leads import find_leads
from hopweave.records import Operation
from tests.articles import paper, random_paper, study, table, worlds_of, woven
from tests.graphs.kinds import brute_tables as brute
from tests.proofs import guess_rate, prove_in


def drafted(world, seed):
    """Programs of every kind, whether or not they would pass."""
    graph = Graph(world)
    drafter = Drafter(graph, list(find_leads(graph)), dict.fromkeys(range(1, 6), 1.0), random.Random(seed))
    return [program for kind in KINDS * 25 if (program := kind.draft(drafter))]


def test_every_kind_agrees_with_brute_force_and_none_passes_that_can_forget_a_fact():
    passed, refused = Counter(), Counter()
    for seed in range(8):
        [world] = worlds_of(random_paper(seed))
        graph = Graph(world)
        for program in drafted(world, seed):
            expected = brute.answer(world.nodes, world.facts, program)
            if expected is None:
                with pytest.raises(ItemError, match="not unique"):
                    Trace(graph, program)
                continue
            trace = Trace(graph, program)
            assert trace.answer == expected
            try:
                rate = guess_rate(graph, program)
            except ItemError:
                refused[kind_of(graph.features, program).title] += brute.worst_share(world, trace) > 0.5
            else:
                assert brute.worst_share(world, trace) <= rate <= 0.5
                passed[kind_of(graph.features, program).title] += 1
    assert set(passed) == set(+refused) == {"cell", "best row", "comparison", "difference", "across tables"}


@pytest.fixture(scope="module")
def asked():
    [world], questions, _ = woven(study(), papers={"invent": False})
    return world, next(q for q in questions if len(q.program) == 4 and "Learning from nothing" in q.question)


def reason(world, question):
    with pytest.raises(ItemError) as caught:
        prove_in(world, question)
    return caught.value.reason


def test_a_text_fact_needs_a_decoy(asked):
    world, question = asked
    used = {step.fact_id for step in question.steps}
    alone = [fact for fact in world.facts if fact.seen_in == "image" or fact.id in used]
    assert reason(replace(world, facts=alone), question) == "hop can be skipped"


def test_a_value_that_most_rows_share_needs_no_look(asked):
    world, question = asked
    column = question.program[-1].attribute
    alike = [
        replace(f, value=question.answer) if f.predicate == column and f.subject != "i1r2" else f for f in world.facts
    ]
    assert reason(replace(world, facts=alike), question) == "look not needed"


def test_cells_that_the_grader_takes_for_one_answer_are_no_decoys():
    rows = [["", "Cost"], ["KX1", "98 ± 0"], ["QZ2", "98± 0"], ["JV3", "7 ± 1"]]
    text = "For all of the later trials we bought KX1 secondhand. In our hands JV3 runs on a single old phone."
    [world] = worlds_of(paper([table("1", rows)], text))
    graph = Graph(world)
    lead = next(lead for lead in find_leads(graph) if not lead.invented and lead.lines[0].name == "KX1")
    with pytest.raises(ItemError, match="look not needed"):
        guess_rate(graph, [*lead.program, Operation(op="read", attribute="Cost")])


def test_a_sentence_or_a_question_that_gives_the_cell_is_a_leak(asked):
    world, question = asked
    telling = replace(world.passages[0], text=f"KX1 came to {question.answer} here.")
    assert reason(replace(world, passages=[*world.passages, telling]), question) == "leak"
    assert reason(world, replace(question, question=f"{question.question} Is it {question.answer}?")) == "leak"
    assert reason(world, replace(question, question=f"{question.question} It is cited as [1].")) == "leak"


def test_a_fact_must_be_stated_and_must_not_pass_for_the_authors(asked):
    world, question = asked
    assert (
        reason(replace(world, facts=[replace(f, span=f.span and (0, 3)) for f in world.facts]), question)
        == "not stated"
    )
    assert reason(replace(world, facts=[replace(f, origin="invented") for f in world.facts]), question) == "not stated"


def test_an_abbreviation_that_its_initials_give_away_is_no_hop(asked):
    world, _ = asked
    graph = Graph(world)
    leads = {graph.nodes[lead.program[0].node].name: lead.program for lead in find_leads(graph)}
    read = Operation(op="read", attribute="Cost")
    assert guess_rate(graph, [*leads["plain baseline"], read]) == 0.5
    with pytest.raises(ItemError, match="given away"):
        guess_rate(graph, [*leads["observed heat"], read])


@pytest.mark.parametrize(
    ("remark", "column", "fault"),
    [
        ("Unlike QZ2 and JV3 before it, KX1 needs no labelled data", "Cost", "names every line but its own"),
        ("For all of the trials we bought KX1 from Baxter Corp", "Maker", "points at the answer"),
    ],
)
def test_a_quotation_must_not_give_the_line_or_the_answer_away(remark, column, fault):
    rows = [["", "Cost", "Maker"], ["KX1", "1", "Baxter Inc"], ["QZ2", "2", "Orion"], ["JV3", "3", "Vega"]]
    [world] = worlds_of(paper([table("1", rows)], f"{remark}. In our hands QZ2 runs on a single old phone."))
    graph = Graph(world)
    lead = next(lead for lead in find_leads(graph) if not lead.invented and lead.lines[0].name == "KX1")
    with pytest.raises(ItemError, match=fault):
        guess_rate(graph, [*lead.program, Operation(op="read", attribute=column)])


def test_a_malformed_program_is_refused_with_a_reason(asked):
    world, question = asked
    start, follow, select, read = question.program
    for program in ([], [read], [start, follow, select], [start, start, follow, select, read]):
        assert reason(world, replace(question, program=program)) == "broken program"
    assert (
        reason(world, replace(question, program=[start, follow, select, replace(read, inputs=(7,))]))
        == "broken program"
    )
    assert reason(world, replace(question, answer="1")) == "wrong answer"
