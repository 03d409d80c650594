from collections import Counter
from statistics import mean

import pytest
from msgspec.structs import replace

from hopweave.cli.audits import show_audit
from hopweave.graphs.graph import Graph
from hopweave.graphs.proof.cheats.priors import Priors, lesson_of
from hopweave.graphs.proof.prove import run
from hopweave.records import Step
from hopweave.tasks.upkeep.audit import audit
from hopweave.tasks.upkeep.audit_report import AuditReport
from tests.scenes import make, random_photo, settings
from tests.stages import filter_questions

PHOTOS = [random_photo(n) for n in range(60)]


def test_audit_names_each_question_that_no_longer_holds():
    worlds, questions = make(PHOTOS)
    spoilt = [
        replace(questions[0], answer="mauve"),
        replace(questions[1], guess_rate=0.01),
        replace(questions[2], world_id="gone"),
    ]
    report = audit(lambda: [(worlds, spoilt + questions[3:])])["natural"]
    assert [(failure.question_id, failure.reason) for failure in report.failures] == [
        (questions[0].id, "wrong answer"),
        (questions[1].id, "wrong guess rate"),
        (questions[2].id, "no world"),
    ]
    assert report.questions == len(questions)


def test_the_prior_learns_from_other_photos_only():
    worlds, questions = make(PHOTOS)
    graph = Graph(worlds[0])
    lesson = lesson_of(*run(graph, questions[0]))
    priors = Priors()
    priors.learn(lesson)
    assert priors.score(lesson) == 0
    priors.learn(lesson._replace(image="other"))
    assert priors.score(lesson) == 1


def test_the_filter_accounts_for_duplicates_and_for_worlds_left_empty():
    worlds, questions = make(PHOTOS)
    kept_worlds, kept, rejects = filter_questions(worlds[:2], [questions[0], questions[0]], settings())
    assert (kept_worlds, kept) == (worlds[:1], questions[:1])
    assert [(reject.unit, reject.reason) for reject in rejects] == [
        ("question", "duplicate"),
        ("world", "no questions"),
    ]


def test_a_visual_fact_counts_once_however_many_questions_and_worlds_use_it():
    worlds, questions = make(PHOTOS)
    seen = {fact.id: fact for world in worlds for fact in world.facts if fact.seen_in == "image"}
    paths = [{step.fact_id for step in question.steps} & seen.keys() for question in questions]
    copies = [replace(world, id=f"{world.id}-copy") for world in worlds]
    again = [replace(question, world_id=f"{question.world_id}-copy") for question in questions]
    looks = audit(lambda: [(worlds, questions), (copies, again)])["natural"].looks

    images = {node.id: world.images[node.image - 1].id for world in worlds for node in world.nodes if node.image}
    assert looks.visual_facts == len(set().union(*paths)) > 0
    assert looks.images_looked_at == len({images[seen[id].subject] for path in paths for id in path})
    assert looks.facts_per_question == pytest.approx(mean(map(len, paths)))
    assert looks.place_answers == pytest.approx(mean(question.kind == "place" for question in questions))
    answers = Counter(question.answer for question in questions)
    assert looks.commonest_answer_share == max(answers.values()) / len(questions)
    assert answers[looks.commonest_answer] == max(answers.values())


@pytest.mark.parametrize(
    ("steps", "returns"),
    [
        ([("text", []), ("image", [0])], 0),
        ([("text", []), ("image", [0]), ("text", [1]), ("image", [2])], 1),
        ([("image", []), (None, [0]), ("text", [1])], 1),
        ([("text", []), ("image", [0]), ("text", []), ("image", [2]), (None, [1, 3])], 0),
    ],
)
def test_a_question_returns_to_the_text_only_if_the_text_builds_on_a_look(steps, returns):
    worlds, questions = make(PHOTOS)
    world = next(world for world in worlds if world.id == questions[0].world_id)
    ids = {fact.seen_in: fact.id for fact in world.facts}
    told = [Step(text="", fact_id=ids.get(where), depends_on=earlier) for where, earlier in steps]
    assert audit(lambda: [([world], [replace(questions[0], steps=told)])])["natural"].looks.returns_to_text == returns


def test_the_printed_audit_leads_with_visual_facts_and_gives_each_cheat_by_kind(capsys):
    made = make(PHOTOS)
    found = audit(lambda: [made])
    show_audit(AuditReport(True, 1, found, []))
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[3] == f"distinct visual facts {found['natural'].looks.visual_facts}"
    kinds = found["natural"].cheats["boxes without pixels"].kinds
    assert " ".join(["cheat", *kinds]) in lines
    assert " ".join(["boxes without pixels", *(f"{one.score:.0%}" for one in kinds.values())]) in lines
