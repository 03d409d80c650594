import base64
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from hopweave.requests import RequestImage
from hopweave.services.gateway.wire import SCHEMA_NOTE
from tests.scripted import ScriptedServer, completion, failure, prompt_of
from tests.services.gateway.asking import Echo, ask_all, ask_with, echo, open_gateway, prompts, request


def format_in(body):
    return body.get("response_format", {}).get("type")


def test_nothing_is_lost_to_trouble_and_a_rerun_sends_nothing(tmp_path, model):
    with ScriptedServer(echo, trouble=0.2) as server:
        assert ask_all(tmp_path, server.url, prompts(150), model, timeout=0.5) == prompts(150)
        assert set(server.troubles) == {"throttle", "crash", "hang", "garbage"}
        server.requests.clear()
        assert ask_all(tmp_path, server.url, prompts(150), model) == prompts(150)
        assert server.requests == []


def test_only_the_changed_prompts_are_sent_whatever_the_address_stage_or_limits(tmp_path):
    with ScriptedServer(echo) as first, ScriptedServer(echo) as second:
        ask_all(tmp_path, first.url, prompts(10))
        with open_gateway(tmp_path, concurrency=3) as gateway:
            assert ask_with(gateway, second.url, prompts(11), stage="other") == prompts(11)
    assert [prompt_of(body) for body in second.requests] == ["prompt 10"]


def test_identical_requests_from_several_threads_are_sent_once(tmp_path):
    with ScriptedServer(echo) as server, open_gateway(tmp_path) as gateway, ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda _: ask_with(gateway, server.url, ["same"] * 20), range(3)))
    assert results == [["same"] * 20] * 3
    assert len(server.requests) == 1


def test_garbage_is_asked_again_with_the_schema_spelt_out_and_is_cached_too(tmp_path, model):
    with ScriptedServer(lambda body: "no idea") as server:
        for _ in range(2):
            assert ask_all(tmp_path, server.url, ["why"], model) == ["reply not JSON"]
    assert [SCHEMA_NOTE in body["messages"][0]["content"] for body in server.requests] == [False, True, True]
    assert [body["temperature"] for body in server.requests] == [0, 0.4, 0.4]


def test_a_cut_off_reply_is_asked_again_with_more_tokens(tmp_path, model):
    with ScriptedServer(lambda body: echo(body) if body["max_tokens"] > 50 else completion('{"te', "length")) as server:
        assert ask_all(tmp_path, server.url, ["long"], model) == ["long"]
    assert [body["max_tokens"] for body in server.requests] == [20, 40, 80]


def test_an_answer_in_the_reasoning_field_is_found(tmp_path, model):
    with ScriptedServer(lambda body: completion(None, reasoning_content=f"So: {echo(body)}")) as server:
        assert ask_all(tmp_path, server.url, ["deep"], model) == ["deep"]


@pytest.mark.parametrize(
    ("refused", "sent"),
    [
        ((), ["json_schema"] * 3),
        (("json_schema",), ["json_schema", *["json_object"] * 3]),
        (("json_schema", "json_object"), ["json_schema", "json_object", None, None, None]),
    ],
)
def test_the_best_way_to_ask_for_json_is_found_once(tmp_path, model, refused, sent):
    def reply(body):
        return failure(400, "unsupported parameter") if format_in(body) in refused else echo(body)

    with ScriptedServer(reply) as server, open_gateway(tmp_path) as gateway:
        for text in prompts(3):
            assert ask_with(gateway, server.url, [text], model=model) == [text]
    assert [format_in(body) for body in server.requests] == sent
    assert (SCHEMA_NOTE in server.requests[-1]["messages"][0]["content"]) == bool(refused)


def test_a_reasoning_model_gets_the_parameters_that_it_takes(tmp_path):
    def reply(body):
        if "max_tokens" in body:
            return failure(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        return failure(400, "'temperature' does not support 0") if "temperature" in body else echo(body)

    with ScriptedServer(reply) as server:
        assert ask_all(tmp_path, server.url, ["hard"], "openai/org/thinker") == ["hard"]
    last = server.requests[-1]
    assert (last["model"], last["max_completion_tokens"]) == ("org/thinker", 20)
    assert last["response_format"]["json_schema"]["name"] == "Echo"


def test_pictures_are_sent_in_place_as_data_urls(store, model):
    store.write("media/a.png", b"pixels")
    with ScriptedServer(echo) as server, open_gateway(store.root) as gateway:
        asked = request(server.url, "before", RequestImage("media/a.png"), "after", model=model)
        gateway.map(lambda asked: gateway.ask(asked, Echo), [asked])
    before, picture, after = server.requests[0]["messages"][0]["content"]
    assert (before["text"], after["text"]) == ("before", "after")
    assert picture["image_url"]["url"] == f"data:image/png;base64,{base64.b64encode(b'pixels').decode()}"


def test_an_account_counts_cached_replies_and_the_gateway_only_those_it_bought(tmp_path):
    prices = {"tiny": {"input": 1000, "output": 2000}}
    with ScriptedServer(lambda body: completion(echo(body), usage=(10, 5))) as server:
        ask_all(tmp_path, server.url, prompts(3))
        with open_gateway(tmp_path, prices=prices) as gateway:
            account = gateway.account()
            ask_with(account, server.url, prompts(4) * 2)
    (used,), (spent,) = account.usage, gateway.spent
    assert (used.stage, used.model, used.requests, used.input_tokens, used.output_tokens) == ("test", "tiny", 4, 40, 20)
    assert (used.dollars, spent.requests, spent.dollars) == (0.08, 1, 0.02)


def test_a_build_without_models_imports_no_client_and_prices_need_none():
    code = """
import json, sys
import hopweave.flows.launch, hopweave.tasks.questions.stages
from hopweave.services.gateway import price
settings = hopweave.Settings(sources=[{"path": "unused"}])
names = "gpt-4o-mini", "openai/gpt-4o-mini", "hosted_vllm/gpt-4o-mini", "tiny"
print(json.dumps([[price(name, 1000, 0, settings) for name in names], list(sys.modules)]))
"""
    (bare, prefixed, elsewhere, unknown), loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert bare == prefixed > 0
    assert elsewhere is unknown is None
    assert {"litellm", "aiohttp"}.isdisjoint(loaded)
