import pytest
from msgspec.structs import replace

from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.proof.cheats.nearest import shortcuts
from hopweave.papers import BibliographyEntry, Exhibit
from hopweave.prompts.papers.phrases import DISCLAIMER, TEMPLATES
from hopweave.records import Question, World
from hopweave.services.tables import to_parquet, to_records, write_table
from hopweave.tasks.domains.papers.dedupe import DedupePapers
from hopweave.tasks.domains.papers.ingest import IngestedPaper
from hopweave.tasks.dry_run.memory import DryRun
from hopweave.tasks.upkeep.audit import audit
from tests.articles import arrival, name_only, paper, random_paper, settings, study, table, woven
from tests.stages import build_drafts, ingested

PAPERS = [random_paper(seed) for seed in range(6)]


@pytest.fixture(scope="module")
def made():
    return woven(*PAPERS)


def test_every_kind_of_question_passes_the_audit_from_the_published_tables(made):
    worlds, questions = (
        to_records(to_parquet(made[0], World), World),
        to_records(to_parquet(made[1], Question), Question),
    )
    result = audit(lambda: [(worlds, questions)])["paper"]
    assert result.failures == []
    assert set(result.answer_kinds) == {"cell", "best row", "comparison", "difference", "across tables"}


def test_crossed_bridges_beat_every_cheat_that_applies_to_tables():
    worlds, questions, _ = woven(*PAPERS, round=1)
    cheats = audit(lambda: [(worlds, questions)])["paper"].cheats
    assert [cheat.score < 0.4 for cheat in cheats.values()] == [True] * 5


def test_a_choice_between_two_rows_is_counted_apart_and_beside_its_chance(made):
    worlds, questions = made[:2]
    choices = sum([step.op for step in q.program][-2] == "compare" and q.program[-1] == NAME for q in questions)
    result = audit(lambda: [(worlds, questions)])["paper"]
    cheat = result.cheats["commonest for the form"]
    assert result.looks.either_or == choices / len(questions) > 0
    assert (cheat.either_or.questions, cheat.either_or.chance) == (choices, 0.5)
    assert cheat.questions == cheat.kinds["table"].questions == len(questions) - choices


def test_the_cheats_win_where_a_chain_has_no_crossing(made):
    question = next(q for q in made[1] if q.hops == 2 and len(q.program) == 5)
    world, used = next(w for w in made[0] if w.id == question.world_id), {step.fact_id for step in question.steps}
    bare = replace(world, facts=[fact for fact in world.facts if fact.seen_in == "image" or fact.id in used])
    scores = shortcuts(Trace(Graph(bare), question.program))
    assert (scores["nearest mention"], scores["closest thing"]) == (1, 1)


def test_each_step_gives_its_fact_and_says_where_it_is(made):
    worlds = {world.id: world for world in made[0]}
    for question in made[1]:
        facts = {fact.id: fact for fact in worlds[question.world_id].facts}
        for index, step in enumerate(question.steps):
            assert all(earlier < index for earlier in step.depends_on)
            if step.fact_id:
                assert step.text.startswith("From image" if facts[step.fact_id].seen_in == "image" else "From the")
        assert question.answer in question.steps[-1].text


def test_invented_facts_stand_only_in_a_passage_that_says_so(made):
    for world in made[0]:
        for fact in (fact for fact in world.facts if fact.seen_in == "text"):
            assert (fact.origin == "invented") == world.passages[fact.passage].text.startswith(DISCLAIMER)


def test_without_invention_all_is_the_papers_own_and_a_second_round_adds_nothing():
    [world], questions, _ = woven(study(), papers={"invent": False})
    assert {record.origin for record in (*world.facts, *world.passages)} == {"source"}
    assert {question.program[1].predicate for question in questions} == {
        "annotates",
        "defines",
        "is listed as",
        "speaks of",
    }
    assert woven(study(), round=1, papers={"invent": False})[1] == []


def test_identifiers_are_not_ranked_and_names_that_are_pieced_together_are_no_answers():
    rows = [[site, f"M{n}", f"2177{n}", f"{n * n}.5"] for site in ("Hohoe", "Kati") for n in range(1, 5)]
    _, questions, _ = woven(paper([table("1", [["Site", "Arm", "Voucher no.", "Rate"], *rows])]))
    operations = [operation for question in questions for operation in question.program]
    assert {operation.attribute for operation in operations if operation.op in ("argmax", "compare")} == {"Rate"}
    assert "name" not in {question.program[-1].attribute for question in questions}


def test_a_row_that_is_named_by_a_citation_joins_no_invented_chain_to_the_papers_own():
    marks = [f"{name} (2010)" for name in ("Ames", "Bell", "Cole", "Dunn")]
    rows = [[name, f"{n * n}.5"] for n, name in enumerate([*marks, "KX1", "QZ2", "JV3", "WY4"])]
    text = " ".join(f"We also ran {name} {mark} here." for (name, _), mark in zip(rows[4:], marks, strict=True))
    references = [BibliographyEntry(mark=mark, title=f"Notes, part {n}") for n, mark in enumerate(marks)]
    [world], questions, _ = woven(paper([table("1", [["Method", "Rate"], *rows])], text, references=references))
    origins = {fact.id: fact.origin for fact in world.facts if fact.seen_in == "text"}
    used = {frozenset(origins[step.fact_id] for step in q.steps if step.fact_id in origins) for q in questions}
    assert used == {frozenset({"source"}), frozenset({"invented"})}


def test_only_the_wanted_hop_counts_are_asked():
    assert {question.hops for question in woven(PAPERS[0], questions={"hops": {3: 1}})[1]} == {3}


def test_the_order_of_the_papers_changes_nothing(made):
    assert woven(*reversed(PAPERS))[:2] == made[:2]


def test_the_test_split_has_its_own_phrasings():
    openings = {split: {q.question.split()[0] for q in woven(PAPERS[0], split=split)[1]} for split in ("train", "test")}
    assert openings["test"] == {TEMPLATES["one"]["test"][0].split()[0]}
    assert openings["test"].isdisjoint(openings["train"])


def test_each_table_and_figure_is_in_one_world_or_one_reject():
    figures = [Exhibit(id=f"f{n}", is_table=False, picture=f"media/{n}.png", width=9, height=9) for n in range(2)]
    endless = table("9", [["Name", "n"], *([f"row {n}", "1"] for n in range(99))])
    whole = paper([*PAPERS[0].exhibits, *figures, endless])
    [draft], rejects = build_drafts([arrival(whole)], settings(), 0, name_only, {})
    assert [exhibit.id for exhibit in draft.paper.exhibits] == ["1", "2", "f0"]
    assert [(reject.id, reject.reason) for reject in rejects] == [
        (f"{whole.id}#9", "table too large"),
        (f"{whole.id}#f1", "nothing to ask"),
    ]


def distinct(papers):
    run = DryRun(settings(), "paper")
    given = write_table(run.store, "papers", papers, IngestedPaper)
    [deduped] = run.pipeline.run([DedupePapers(settings(), "paper", "all", (given,))])
    return run.read(deduped.tables.values(), IngestedPaper)


def test_a_paper_that_arrives_twice_is_kept_as_jats_in_the_split_that_either_pins():
    pdf, jats = replace(study(), format="pdf"), study()
    assert distinct([arrival(pdf, "test", pinned=True), arrival(jats)]) == [arrival(jats, "test", pinned=True)]


def test_real_articles_give_questions_on_their_own_facts(shared_data):
    path = str(shared_data / "paper/jats-plos/journal.pone.0016976.xml")
    chosen = settings(sources=[{"domain": "paper", "path": path}], papers={"invent": False})
    run, papers = ingested(chosen, "paper")
    worlds, questions = run.weave(papers)
    assert len(questions) >= 10
    assert audit(lambda: [(worlds, questions)])["paper"].failures == []
