import logging
import socket
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from hopweave.errors import BuildError, ModelError
from hopweave.services.gateway.faults import FaultKind, fault_of
from tests.scripted import Response, ScriptedServer, failure, prompt_of
from tests.services.gateway.asking import Echo, ask_all, ask_with, echo, open_gateway, prompts, request

KEY = "test-key-0123456789"


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (
            failure(401, "Incorrect API key provided"),
            "has no key that it accepts.*(HOPWEAVE_API_KEY|provider's variable)",
        ),
        (failure(404, "The model `tiny` does not exist"), "was not found"),
        (failure(429, "You exceeded your current quota", code="insufficient_quota"), "has no quota"),
        (failure(429, "Daily limit", {"Retry-After": "7200"}), "has no quota"),
    ],
    ids=["key", "model", "quota", "daily"],
)
def test_a_lasting_fault_stops_all_model_work_at_once(tmp_path, model, response, message):
    with ScriptedServer(lambda body: response) as bad, ScriptedServer(echo) as good:
        with open_gateway(tmp_path, concurrency=4) as gateway:
            for server in (bad, good):
                with pytest.raises(ModelError, match=f"the model {model} at {bad.url} {message}"):
                    ask_with(gateway, server.url, prompts(100), model=model)
        assert len(bad.requests) <= 4
        assert good.requests == []


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("This model's maximum context length is 2048 tokens", "prompt too long"),
        ("Your request was rejected as a result of our safety system", "content policy"),
        ("You uploaded an unsupported image", "image refused"),
    ],
)
def test_a_refusal_costs_one_item_and_alone_is_sent_again(tmp_path, model, words, reason):
    with ScriptedServer(lambda body: failure(400, words) if prompt_of(body) == "bad" else echo(body)) as server:
        for _ in range(2):
            assert ask_all(tmp_path, server.url, ["a", "bad", "b"], model) == ["a", reason, "b"]
    assert sorted(map(prompt_of, server.requests)) == ["a", "b", "bad", "bad"]


def test_an_unexplained_refusal_costs_one_item_though_the_others_come_from_the_cache(tmp_path):
    with ScriptedServer(lambda body: failure(400, "no") if prompt_of(body) == "bad" else echo(body)) as server:
        for _ in range(2):
            assert ask_all(tmp_path, server.url, ["bad", "a", "b"], concurrency=1) == ["request refused", "a", "b"]


@pytest.mark.parametrize("response", [failure(503, "overloaded"), Response(200, b"<html>"), failure(200, "upstream")])
def test_an_outage_trips_the_breaker_and_leaves_no_reject_behind(tmp_path, response):
    with ScriptedServer(lambda body: response) as down, pytest.raises(ModelError, match="keeps failing"):
        ask_all(tmp_path, down.url, prompts(200))
    assert len(down.requests) < 130
    with ScriptedServer(echo) as up:
        assert ask_all(tmp_path, up.url, prompts(200)) == prompts(200)


def test_a_short_outage_is_waited_out(tmp_path):
    with ScriptedServer(lambda body: failure(502, "restarting") if len(server.requests) < 30 else echo(body)) as server:
        assert ask_all(tmp_path, server.url, prompts(60)) == prompts(60)


def test_an_address_where_nothing_listens_is_named(tmp_path, model):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"at {url} cannot be reached"):
            ask_all(tmp_path, url, ["anyone"], model)


def test_retry_after_holds_back_every_request_to_that_model(tmp_path, model):
    times = []

    def reply(body):
        times.append(time.monotonic())
        return failure(429, "slow down", {"Retry-After": "0.3"}) if len(times) == 1 else echo(body)

    with ScriptedServer(reply) as server:
        assert ask_all(tmp_path, server.url, prompts(3), model, concurrency=1) == prompts(3)
    assert times[1] - times[0] >= 0.3


def test_replies_on_their_way_are_kept_when_the_work_fails(tmp_path):
    all_sent, failed = threading.Barrier(4), threading.Event()

    def reply(body):
        all_sent.wait(10)
        if prompt_of(body) != "prompt 0":
            failed.wait(10)
        return echo(body)

    async def work(text):
        await gateway.ask(request(server.url, text), Echo)
        failed.set()
        raise KeyError(text)

    with ScriptedServer(reply) as server:
        with open_gateway(tmp_path, concurrency=4) as gateway, pytest.raises(KeyError, match="prompt 0"):
            gateway.map(work, prompts(4))
        assert ask_all(tmp_path, server.url, prompts(4)) == prompts(4)
    assert len(server.requests) == 4


def test_an_interrupt_does_not_wait_for_a_slow_server(tmp_path):
    arrived, release = threading.Event(), threading.Event()

    def reply(body):
        arrived.set()
        release.wait(30)
        return echo(body)

    with ScriptedServer(reply) as server, ThreadPoolExecutor(1) as thread, open_gateway(tmp_path) as gateway:
        asking = thread.submit(ask_with, gateway, server.url, prompts(100))
        assert arrived.wait(10)
        gateway.interrupt()
        assert isinstance(asking.exception(10), BuildError)
        release.set()


def test_a_key_that_the_server_repeats_reaches_no_file_log_or_error(tmp_path, model, monkeypatch, caplog, capfd):
    for name in ("OPENAI_API_KEY", "HOSTED_VLLM_API_KEY"):
        monkeypatch.setenv(name, KEY)
    caplog.set_level(logging.DEBUG)
    replies = {"say": f'{{"text": "{KEY}"}}', "long": failure(400, f"{KEY}: context length"), "no": failure(401, KEY)}
    with ScriptedServer(lambda body: replies[prompt_of(body)]) as server:
        assert ask_all(tmp_path, server.url, ["say", "long"], model) == ["[key]", "prompt too long"]
        with pytest.raises(ModelError) as raised:
            ask_all(tmp_path, server.url, ["no"], model)
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    stored = [file.read_text("latin-1") for file in tmp_path.rglob("*.segment")]
    assert stored
    assert KEY not in "".join([*stored, caplog.text, *capfd.readouterr(), *traceback.format_exception(raised.value)])


@pytest.mark.parametrize(("own", "header"), [("mine", "Bearer mine"), ("", None)])
def test_an_endpoint_can_have_its_own_key_or_none(tmp_path, monkeypatch, own, header):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("HOPWEAVE_API_KEY", own)
    with ScriptedServer(echo) as server:
        ask_all(tmp_path, server.url, ["hello"])
    assert server.headers[0]["Authorization"] == header


@pytest.mark.slow
def test_a_name_with_no_known_provider_gets_advice(tmp_path):
    with ScriptedServer(echo) as server, pytest.raises(ModelError, match='"openai/name" with api_base'):
        ask_all(tmp_path, server.url, ["hello"], "SomeLab/some-model")


@pytest.mark.parametrize(
    ("status", "text", "kind"),
    [
        (429, "You exceeded your current quota. Please retry in 31s. RESOURCE_EXHAUSTED", FaultKind.THROTTLED),
        (400, "Your credit balance is too low", FaultKind.QUOTA),
        (
            400,
            "You have reached your specified API usage limits. You will regain access on 2027-01-01",
            FaultKind.QUOTA,
        ),
        (400, "Billing hard limit has been reached", FaultKind.QUOTA),
        (403, "Key limit exceeded", FaultKind.QUOTA),
        (429, "Rate limit reached. Please try again in 20s, or add a card at /account/billing", FaultKind.THROTTLED),
        (400, "API key not valid. Please pass a valid API key.", FaultKind.KEY),
        (403, "Your input was flagged by moderation", FaultKind.POLICY),
        (400, "tiny is not a multimodal model", FaultKind.BLIND),
        (500, "the request exceeds the available context size", FaultKind.TOO_LONG),
        (500, "context deadline exceeded", FaultKind.TRANSIENT),
        (503, "model tiny not found among the ready workers", FaultKind.TRANSIENT),
        (301, "", FaultKind.MODEL),
    ],
)
def test_a_fault_is_told_by_its_words_as_well_as_its_status(status, text, kind):
    assert fault_of(status, text, {}).kind is kind


def test_retry_after_may_be_a_date_or_milliseconds_or_nonsense():
    assert 50 < fault_of(429, "", {"Retry-After": formatdate(time.time() + 60, usegmt=True)}).retry_after <= 60
    assert fault_of(429, "", {"retry-after-ms": "250", "Retry-After": "1"}).retry_after == 0.25
    assert fault_of(429, "", {"Retry-After": "soon"}).retry_after is None
