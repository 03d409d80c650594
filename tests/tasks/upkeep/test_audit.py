from msgspec.structs import replace

from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.cheats.nearest import shortcuts
from hopweave.graphs.proof.cheats.priors import Priors, lesson_of
from hopweave.graphs.proof.prove import run
from hopweave.tasks.upkeep.audit import audit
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


def test_ignoring_relations_works_only_without_the_crossings():
    worlds, questions = make(PHOTOS)
    question = next(
        q for q in questions if q.hops == 2 and len(q.steps) == 3 and q.steps[1].text.startswith("From the text")
    )
    world = next(world for world in worlds if world.id == question.world_id)
    used = {step.fact_id for step in question.steps}
    bare = Graph(replace(world, facts=[fact for fact in world.facts if fact.id in used]))
    scores = shortcuts(Trace(bare, question.program))
    assert scores["closest thing"] == scores["commonest value"] == 1
    cheats = audit(lambda: [(worlds, questions)])["natural"].cheats
    assert all(cheats[name].score < 0.45 for name in scores)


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
