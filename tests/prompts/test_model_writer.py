"""The model writer, through the gateway and over real HTTP."""

import re

import pytest
from msgspec.structs import replace

from hopweave.errors import SettingsError
from hopweave.prompts.grammar.descriptions import described
from hopweave.prompts.templates import Prompts
from hopweave.services.gateway import Gateway
from hopweave.tasks.upkeep.audit import audit
from tests.authors import Author
from tests.scenes import COLOURS, LEFT, RIGHT, for_chains, photo, random_photo, settings
from tests.scripted import ScriptedServer, prompt_of
from tests.stages import build_worlds, filter_questions, sample_questions, write_text

PHOTOS = [random_photo(n) for n in range(12)]
SAFARI = [
    photo(n, (animal, LEFT), ("backpack", RIGHT, colour))
    for n, (animal, colour) in enumerate(
        zip(("giraffe", "zebra", "lion", "deer", "bear", "monkey"), COLOURS, strict=True)
    )
]
"""Each of these is known by its animal."""


def write(out, author, photos=PHOTOS, trouble=0.0, prompts=None, chains=False, unanswerable=0.0, **writer):
    """The kept worlds and questions, the rejects, and the requests that were sent."""
    with ScriptedServer(author, trouble=trouble) as server:
        chosen = settings(
            out=str(out),
            prompts=prompts,
            questions={"unanswerable": unanswerable},
            writer={"model": "openai/author", "api_base": server.url, **writer},
            models={"timeout": 1} if trouble else {},
        )
        with Gateway(chosen.out, chosen) as models:
            worlds, unwoven = build_worlds(photos, for_chains(chosen) if chains else chosen, 0, models)
            worlds, unwritten = write_text(worlds, chosen, models)
            questions, unworded = sample_questions(worlds, chosen, models)
        worlds, questions, _ = filter_questions(worlds, questions, chosen)
        return (
            worlds,
            questions,
            [r for r in unwoven + unwritten + unworded if r.reason != "nothing to ask"],
            server.requests,
        )


def test_an_honest_model_writes_the_worlds_of_routes_and_the_grammar_asks_the_questions(tmp_path):
    worlds, questions, rejects, requests = write(tmp_path, Author(), SAFARI)
    assert rejects == []
    assert {world.writer for world in worlds} == {"openai/author"}
    assert {question.writer for question in questions} == {"openai/author+builtin"}
    assert {"pick", "resolve"} <= {operation.op for question in questions for operation in question.program}
    assert not any(re.search(r"\b(which|whom) the (person|organisation) ", question.question) for question in questions)
    for world in worlds:
        for fact in (fact for fact in world.facts if fact.description):
            assert described(fact.description) in world.passages[fact.passage].text[slice(*fact.span)]
    assert audit(lambda: [(worlds, questions)])["natural"].failures == []
    assert len(requests) == 3 * len(worlds)


@pytest.mark.parametrize(
    ("lie", "reason"),
    [
        ("loose description", "missing fact"),
        ("placed description", "added fact"),
        ("named description", "leaked attribute"),
    ],
)
def test_a_description_must_stand_word_for_word_and_unexplained(tmp_path, lie, reason):
    worlds, _, rejects, _ = write(tmp_path, Author(lie), SAFARI)
    assert (worlds, {reject.reason for reject in rejects}) == ([], {reason})


def test_an_honest_model_writes_everything_of_chains_in_few_requests(tmp_path):
    worlds, questions, rejects, requests = write(tmp_path, Author(), chains=True)
    assert rejects == []
    assert {question.hops for question in questions} == {1, 2, 3, 4, 5}
    assert all(q.writer == "openai/author" and q.question.startswith("Tell me this.") for q in questions)
    assert all("clearly" in q.steps[-1].text or "gladly" in q.steps[0].text for q in questions)
    assert all(
        "gladly" in w.passages[f.passage].text[slice(*f.span)] for w in worlds for f in w.facts if f.seen_in == "text"
    )
    assert audit(lambda: [(worlds, questions)])["natural"].failures == []
    assert len(requests) < len(questions) / 2


LIES = {
    "one relation": "bad relation",
    "colour in a name": "bad name",
    "missing": "missing fact",
    "swapped": "missing fact",
    "reversed": "reversed fact",
    "added": "added fact",
    "colour": "leaked attribute",
    "dropped hop": "dropped hop",
    "no start": "dropped hop",
    "changed hop": "changed hop",
    "intermediate": "names an intermediate",
    "hint": "leaked attribute",
    "reversed step": "reversed fact",
    "wrong look": "wrong step",
}


@pytest.mark.parametrize(("lie", "reason"), LIES.items())
def test_a_lying_model_gets_nothing_published(tmp_path, lie, reason):
    _, questions, rejects, requests = write(tmp_path, Author(lie), chains=True)
    assert questions == []
    assert reason in {reject.reason for reject in rejects}
    assert any("had this fault" in prompt_of(body) for body in requests)


@pytest.mark.parametrize("lie", ["one relation", "reversed", "changed hop"])
def test_a_fault_that_is_named_can_be_mended(tmp_path, lie):
    _, questions, rejects, _ = write(tmp_path, Author(lie, once=True), chains=True)
    assert questions
    assert rejects == []


@pytest.mark.parametrize("lie", ["missing", "changed hop"])
def test_the_grammar_stands_in_when_asked_and_the_row_says_so(tmp_path, lie):
    worlds, questions, rejects, _ = write(tmp_path, Author(lie), chains=True, fallback=True)
    assert rejects == []
    assert {question.writer for question in questions} == {"openai/author+builtin"}
    assert audit(lambda: [(worlds, questions)])["natural"].failures == []


@pytest.mark.parametrize("fallback", [False, True])
def test_a_weave_that_no_relations_suit_costs_only_its_world(tmp_path, monkeypatch, fallback):
    monkeypatch.setattr("hopweave.prompts.grammar.invent._DRAWS", 0)
    worlds, _, rejects, _ = write(tmp_path, Author(), fallback=fallback)
    assert (worlds, {reject.reason for reject in rejects}) == ([], {"no relations"})


def test_a_troubled_server_loses_nothing(tmp_path):
    assert write(tmp_path / "a", Author(), trouble=0.2)[:3] == write(tmp_path / "b", Author())[:3]


def test_a_rerun_is_free_and_a_changed_photo_costs_only_its_worlds(tmp_path):
    photos = [random_photo(n) for n in range(100)]
    *first, paid = write(tmp_path, Author(), photos)
    assert write(tmp_path, Author(), photos) == (*first, [])
    photos[0] = replace(photos[0], image_id="f" * 24)
    worlds, _, _, requests = write(tmp_path, Author(), photos)
    assert 0 < len(requests) <= 0.15 * len(paid)
    assert "f" * 24 in {image.id for world in worlds for image in world.images}


def test_a_prompt_can_be_overridden(tmp_path):
    (tmp_path / "invent.j2").write_text("Set it in Wales.\n" + Prompts().source("invent"))
    requests = write(tmp_path / "out", Author(), prompts=str(tmp_path))[3]
    assert prompt_of(requests[0]).startswith("Set it in Wales.")


@pytest.mark.parametrize(
    ("name", "text", "said"), [("invnet.j2", "", "no prompt has"), ("invent.j2", "\n{% if", "line 2")]
)
def test_a_wrong_override_is_found_before_any_work(tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    with pytest.raises(SettingsError, match=said):
        Prompts(str(tmp_path)).check()


def test_a_model_words_a_broken_chain_as_it_does_any_other(tmp_path):
    worlds, questions, rejects, _ = write(tmp_path, Author(), chains=True, unanswerable=0.2)
    result = audit(lambda: [(worlds, questions)])["natural"]
    assert (rejects, result.failures) == ([], [])
    assert result.unanswerable
    assert {question.writer for question in questions} == {"openai/author"}
