import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from msgspec import structs
from pydantic import ValidationError

import hopweave
from hopweave.manifest import TableFile
from hopweave.requests import RequestImage
from hopweave.tasks.judging.judge import Judge
from tests.builds import rows, settings_for
from tests.scenes import make, random_photo, settings
from tests.scripted import ScriptedServer, prompt_of
from tests.sifting import judge_requests, sift


@pytest.fixture(scope="module")
def sample():
    worlds, questions = make([random_photo(id) for id in range(12)])
    return worlds[0], [question for question in questions if question.world_id == worlds[0].id]


def shown_in(prompt):
    return "text" if "came with images" in prompt else "images" if "came with a text" in prompt else "both"


def attempt(answer):
    return json.dumps({"reasoning": "", "answer": answer})


@pytest.fixture
def judge(sample, tmp_path):
    """Runs the stage with judges that answer by `script(model, shown, question)`."""
    world, questions = sample

    def run(script, models=("a",), reply=attempt, **more):
        def answer(body):
            prompt = prompt_of(body)
            (question,) = (question for question in questions if f"Question: {question.question}\n" in prompt)
            return reply(script(body["model"].removeprefix("openai/"), shown_in(prompt), question))

        with ScriptedServer(answer) as server:
            judges = {"models": [f"openai/{model}" for model in models], "api_base": server.url, **more}
            return *sift(Judge, settings(out=str(tmp_path), judges=judges), [world], questions), server.requests

    return run


def test_honest_judges_keep_everything_for_three_requests_a_question(judge, sample):
    _, kept, rejects, requests = judge(lambda _, shown, question: question.answer if shown == "both" else None)
    assert (len(kept), rejects, len(requests)) == (len(sample[1]), [], 3 * len(kept))
    assert {(vote.shown, vote.verdict) for question in kept for vote in question.votes} == {
        ("text", "abstained"),
        ("images", "abstained"),
        ("both", "right"),
    }


@pytest.mark.parametrize("leaky", ["text", "images"])
def test_a_judge_that_is_always_right_from_one_modality_rejects(judge, sample, leaky):
    worlds, kept, rejects, _ = judge(lambda _, shown, q: f"The {q.answer.upper()}." if shown == leaky else None)
    assert worlds == kept == []
    assert Counter(reject.reason for reject in rejects) == {
        f"solvable from the {leaky}": len(sample[1]),
        "no questions": 1,
    }
    detail, _ = json.JSONDecoder().raw_decode(rejects[0].detail)
    assert [(vote["shown"], len(vote["answers"])) for vote in detail["votes"] if vote["verdict"] == "right"] == [
        (leaky, 5)
    ]


def test_a_lone_judge_that_is_right_four_times_and_then_wrong_rejects_nothing(judge):
    tries = Counter()

    def script(_, shown, question):
        tries[shown, question.id] += 1
        return question.answer if tries[shown, question.id] < 5 else "no idea"

    _, kept, rejects, _ = judge(script)
    assert rejects == []
    assert {vote.verdict for question in kept for vote in question.votes if vote.shown != "both"} == {"lucky"}


def test_a_lone_judge_that_always_makes_the_same_guess_rejects_nothing(judge, sample):
    ((favourite, _),) = Counter(question.answer for question in sample[1]).most_common(1)
    _, kept, rejects, _ = judge(lambda *_: favourite)
    assert rejects == []
    assert {question.votes[0].verdict for question in kept if question.answer == favourite} == {"lucky"}


@pytest.mark.parametrize(("solvers", "votes", "survives"), [("a", None, True), ("ab", None, False), ("a", 1, False)])
def test_it_takes_a_majority_unless_the_vote_is_set(judge, solvers, votes, survives):
    _, kept, _, _ = judge(lambda model, _, q: q.answer if model in solvers else None, models="abc", votes=votes)
    assert bool(kept) == survives


@pytest.mark.parametrize("reject_flagged", [False, True])
def test_another_answer_with_everything_in_view_flags_a_question(judge, sample, reject_flagged):
    doubted = sample[1][0]

    def script(_, shown, question):
        return None if shown != "both" else f"not {question.answer}" if question is doubted else question.answer

    _, kept, rejects, _ = judge(script, reject_flagged=reject_flagged)
    flagged, rejected = [q.id for q in kept if q.flagged], [reject.id for reject in rejects]
    assert (flagged, rejected) == (([], [doubted.id]) if reject_flagged else ([doubted.id], []))


def test_an_unusable_reply_is_an_abstention_with_no_answers(judge, sample):
    _, kept, _, _ = judge(lambda *_: "I would rather not.", reply=str, reject_flagged=True)
    assert len(kept) == len(sample[1])
    assert {vote.verdict for question in kept for vote in question.votes} == {"abstained"}
    assert not any(vote.answers for question in kept for vote in question.votes)


def test_each_view_holds_its_own_evidence_and_no_other(sample):
    world, questions = sample
    chosen = settings(judges={"models": ["reader", {"model": "seer", "vision": True}]})
    evidence = {}
    for request in judge_requests(world, questions[:1], chosen):
        text = "\n".join(part for part in request.parts if isinstance(part, str))
        evidence[request.model, shown_in(text)] = (
            sum(passage.text in text for passage in world.passages),
            sum(isinstance(part, RequestImage) for part in request.parts),
            text.count("in words"),
        )
    passages, images = len(world.passages), len(world.images)
    assert evidence == {
        ("reader", "text"): (passages, 0, 0),
        ("reader", "images"): (0, 0, images),
        ("reader", "both"): (passages, 0, images),
        ("seer", "text"): (passages, 0, 0),
        ("seer", "images"): (0, images, 0),
        ("seer", "both"): (passages, images, 0),
    }


@pytest.mark.parametrize(("domain", "views"), [("natural", 2), ("video", 3), ("paper", 3)])
def test_an_open_domain_build_still_tries_videos_and_papers_from_the_images_alone(domain, views):
    (world, *_), questions = make([random_photo(id) for id in range(12)], chains=True)
    question = next(one for one in questions if one.world_id == world.id)
    chosen = settings(judges={"models": ["a"]}, questions={"open_domain": True})
    assert len(judge_requests(world, [structs.replace(question, domain=domain)], chosen)) == views


def test_the_key_covers_the_vote_and_the_prompts_but_not_the_endpoint(tmp_path):
    (tmp_path / "judge_scene.j2").write_text("A photo.")
    file = TableFile(path="", size=0, digest="", rows=0)
    job = Judge(settings(judges={"models": ["a", "b"]}), "natural", "all", file, file)

    def key(prompts=None, **change):
        return replace(job, settings=settings(prompts=prompts, judges={"models": ["a", "b"], **change})).key()

    changes = [{"models": ["a"]}, {"vision": True}, {"tries": 2}, {"votes": 1}, {"reject_flagged": True}]
    assert job.key() not in {key(prompts=str(tmp_path)), *(key(**change) for change in changes)}
    assert job.key() == key(api_base="http://localhost:8000/v1")


@pytest.mark.parametrize(
    ("judges", "fault"),
    [
        ({"models": ["a", "a"]}, "twice"),
        ({"models": ["a"], "votes": 2}, "votes"),
        ({"models": ["builtin"]}, "built-in"),
    ],
)
def test_a_panel_that_cannot_vote_is_refused(judges, fault):
    with pytest.raises(ValidationError, match=fault):
        settings(judges=judges)


def test_a_build_makes_up_for_what_the_judges_reject_and_loses_nothing(prefect_server, gallery, tmp_path):
    wanted = {"per_world": 4}
    hopweave.build(settings_for(tmp_path, gallery, questions=wanted))
    _, unjudged, _ = rows(tmp_path)
    solvable = {row["question"]: row["answer"] for row in unjudged[::4]}

    def solve(body):
        prompt = prompt_of(body)
        return attempt(solvable.get(re.search("Question: (.*)", prompt)[1]) if shown_in(prompt) == "images" else None)

    with ScriptedServer(solve) as server:
        judges = {"models": ["openai/seer"], "api_base": server.url, "vision": True}
        chosen = settings_for(tmp_path, gallery, judges=judges, questions=wanted | {"count": len(unjudged)})
        domain = hopweave.build(chosen).version.domains["natural"]
    _, questions, rejects = rows(tmp_path)
    funnel = {(tally.stage, tally.unit): tally for tally in domain.funnel}
    assert [len(question["votes"]) for question in questions] == [3] * len(unjudged)
    assert all(funnel["filter", unit].kept == funnel["judge", unit].entered for unit in ("question", "world"))
    solved = {reject["id"] for reject in rejects if reject["reason"] == "solvable from the images"}
    assert solved == {row["id"] for row in unjudged if row["question"] in solvable} != set()
