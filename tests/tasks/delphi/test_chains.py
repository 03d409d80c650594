import re
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

from hopweave.errors import SettingsError, SourceError
from hopweave.services.dataset import open_dataset
from hopweave.services.store import Store
from hopweave.services.verdicts import add_verdicts
from hopweave.services.versions import add_version
from hopweave.tasks.delphi import chains, settings
from hopweave.tasks.delphi.ingest import ingest
from hopweave.tasks.delphi.publish import publish_chains
from hopweave.tasks.publishing.publish import assemble, new_version
from hopweave.tasks.review.apply import review_jobs
from hopweave.tasks.review.lookup import subject_of
from hopweave.tasks.upkeep.audit import audit
from hopweave.tasks.upkeep.export import export
from hopweave.tasks.upkeep.versions import roll_back
from hopweave.verdicts import Verdict
from tests.panels import CHAINS, KEPT, REJECTED, place_of, reply, write_benchmark
from tests.scripted import ScriptedServer, prompt_of


def bags_of_words(texts):
    vectors = np.zeros((len(texts), 1024))
    for vector, text in zip(vectors, texts, strict=True):
        vector[[zlib.crc32(word.encode()) % 1024 for word in re.findall(r"\w{3,}", text.lower())]] = 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture
def server():
    with ScriptedServer(reply) as scripted:
        yield scripted


@pytest.fixture
def configure(server, tmp_path, monkeypatch):
    for module in chains, settings:
        monkeypatch.setattr(module, "load_encoder", lambda _: SimpleNamespace(embed=bags_of_words))
    usual = {
        "benchmark": write_benchmark(tmp_path / "benchmark"),
        "out": str(tmp_path / "references"),
        "model": list(CHAINS),
        "validator": "checker",
        "api_base": server.url,
    }
    return lambda **options: settings.delphi_settings(**usual | options)


def run(options):
    """The flow's stages, without Prefect."""
    [(domain, [shard])] = ingest(options).items()
    job = chains.WriteChains(options, domain, *shard)
    outcomes = [job.run(job.key())]
    outcomes += [job.run(job.key()) for _, job in review_jobs(options, domain, outcomes)]
    publish_chains(options, {domain: assemble(outcomes[-1:], outcomes, 1, None)})
    return open_dataset(options.out)


def test_agreed_steps_become_the_chain_and_the_rest_are_rejects_with_reasons(configure, server):
    dataset = run(configure())
    questions = {question.id: question for _, question in dataset.samples()}
    assert sorted(questions) == sorted(KEPT)
    assert [place_of(step.text) for step in questions["first"].steps] == [0, 1, 2, 3, 4]
    assert not any("Step" in step.text for question in questions.values() for step in question.steps)
    assert (questions["first"].writer, questions["third"].writer) == ("a, b, c, d", "b, c, d")
    assert dict(dataset.rejects().filter(unit="question").select("id", "reason").rows()) == REJECTED
    for body in server.requests:
        assert "The right answer: silver" in prompt_of(body)
        assert "benchmark's own" not in prompt_of(body)
        assert "image_url" in {part["type"] for part in body["messages"][0]["content"]}

    sent = len(server.requests)
    assert run(configure()).manifest.number == 1
    assert len(server.requests) == sent


def test_a_verdict_holds_only_for_the_steps_that_were_seen(configure):
    first = run(configure())
    passed = Verdict(
        question_id="", content="", reviewer="ann", valid=True, unambiguous=True, cross_modal=True, via="page"
    )
    subjects = {question.id: subject_of(world, question) for world, question in first.samples()}
    verdicts = [replace(passed, question_id=id, content=subjects[id].content, valid=id == "first") for id in KEPT[:2]]
    add_verdicts(first.store, verdicts)

    def verified(**options):
        return dict(run(configure(**options)).questions(["id", "verified"]).rows())

    assert verified() == {"first": True, "third": False}
    assert verified(support=3) == dict.fromkeys(KEPT, False)


def test_nothing_calls_the_chains_proven(configure, tmp_path):
    dataset = run(configure())
    figures = audit(dataset.shards)["kitchen"]
    assert (figures.questions, figures.unproven, figures.proven, figures.failures) == (3, 3, 0, [])
    export(dataset, "hf", tmp_path / "hf")
    card = (tmp_path / "hf" / "README.md").read_text()
    assert re.findall(r"\w+ \w+ \w+ proven", card) == ["nothing here is proven"]
    assert "Written by: a, b, c, d." in card


def test_one_model_may_write_alone_if_that_is_allowed(configure, server):
    options = configure(
        model=[f"b={server.url}"], validator=f"checker={server.url}", api_base=None, allow_fewer=True, limit=1
    )
    [(_, question)] = run(options).samples()
    assert [step.text for step in question.steps] == CHAINS["b"]


def test_a_run_that_keeps_no_chain_says_why(configure):
    with pytest.raises(SourceError, match=r"no chain was kept(.|\n)*7 x writers disagree"):
        run(configure(threshold=1, support=4))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": ["a", "b"]}, "has 2; name more, or add --allow-fewer"),
        ({"model": ["a", "b", "c", "c"]}, "named twice"),
        ({"model": ["a=localhost", "b", "c", "d"]}, "--model: must be a URL"),
        ({"support": 5}, "--support: must not be greater"),
        ({"threshold": 45}, "--threshold: must be less"),
        ({"split": ["tset"]}, "--split: must be 'train'"),
        ({"benchmark": "nowhere.json"}, "nowhere.json: no such file"),
        ({"models": {"cap_dollars": 1}}, "--cap-dollars: the price of a is not known"),
    ],
)
def test_wrong_options_are_named(configure, options, message):
    with pytest.raises(SettingsError, match=message):
        configure(**options)


def test_a_built_dataset_is_not_published_over(configure, tmp_path):
    add_version(Store(str(tmp_path / "references")), new_version(1, {"seed": 0}, {}, {}))
    with pytest.raises(SettingsError, match="holds a dataset that `hopweave build` made"):
        configure()


def test_a_rollback_outlasts_the_same_run(configure):
    first = run(configure()).manifest
    run(configure(limit=1))
    roll_back(Store(configure().out), 1)
    assert run(configure(limit=1)).manifest.domains == first.domains
