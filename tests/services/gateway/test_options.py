import pytest
from pydantic import ValidationError

from hopweave.errors import ItemError, ModelError
from hopweave.manifest import TableFile
from hopweave.services.gateway.calls import THINKING_TOKENS, ModelCall
from hopweave.services.gateway.replies import RawReply, parse
from hopweave.tasks.judging.judge import Judge
from hopweave.tasks.questions.rounds import Trim
from tests.scripted import ScriptedServer, completion
from tests.services.gateway.asking import Echo, ask_all, ask_with, echo, open_gateway, prompts, request, settings_with

OPTIONS = {
    "reasoning_effort": "low",
    "thinking_tokens": 100,
    "chat_template_kwargs": {"enable_thinking": False},
    "extra_body": {"top_k": 20},
}


def test_the_options_reach_the_server_and_a_models_own_go_over_the_rest(tmp_path, model):
    with ScriptedServer(echo) as server:
        ask_all(tmp_path, server.url, ["hi"], model, **OPTIONS, options={model: {"reasoning_effort": "High"}})
    (body,) = server.requests
    sent = {key: body.get(key) for key in ("reasoning_effort", "max_tokens", "chat_template_kwargs", "top_k")}
    assert sent == {
        "reasoning_effort": "high",
        "max_tokens": 120,
        "chat_template_kwargs": {"enable_thinking": False},
        "top_k": 20,
    }
    assert "extra_body" not in body


def test_each_option_is_in_the_replys_key_and_another_models_is_not(tmp_path):
    with ScriptedServer(echo) as server:
        for chosen in ({}, {"options": {"other": OPTIONS}}, *({key: value} for key, value in OPTIONS.items())):
            ask_all(tmp_path, server.url, ["hi"], **chosen)
    assert len(server.requests) == 1 + len(OPTIONS)


def test_an_option_reruns_the_stages_that_ask_models_and_a_limit_reruns_none():
    file = TableFile(path="", size=0, digest="", rows=0)
    chosen = [settings_with(), settings_with(concurrency=1), settings_with(options={"a": OPTIONS})]
    plain, limited, changed = (Judge(settings, "natural", "all", file, file).key() for settings in chosen)
    assert plain == limited != changed
    assert len({Trim(settings, "natural", "all", file, file, {("test",): 1}).key() for settings in chosen}) == 1


@pytest.mark.parametrize(
    ("model", "effort", "more"),
    [
        ("openai/gpt-5-mini", None, THINKING_TOKENS),
        ("gemini/gemini-2.5-flash", None, THINKING_TOKENS),
        ("gemini/gemini-2.5-flash", "none", 0),
        ("anthropic/claude-sonnet-4-5", None, 0),
        ("anthropic/claude-sonnet-4-5", "low", THINKING_TOKENS),
        ("openai/gpt-4o", None, 0),
        ("mine", "high", THINKING_TOKENS),
    ],
)
def test_a_model_that_thinks_has_room_for_it_but_not_in_an_evaluation(model, effort, more):
    asked, options = request(None, "hi", model=model), settings_with(reasoning_effort=effort).models.options_of(model)
    assert ModelCall.first(asked, Echo, options).max_tokens == 20 + more
    assert ModelCall(asked, None, 0, options).max_tokens == 20


def test_a_reply_that_ends_in_its_thoughts_names_the_setting():
    with pytest.raises(ItemError, match=r"set models\.thinking_tokens"):
        parse(RawReply(text="<think>Let me see", finish="length"), Echo)


@pytest.mark.parametrize(("field", "fault"), [("messages", "sets itself"), ("api_key", "credentials")])
def test_an_extra_body_holds_neither_our_fields_nor_a_key(field, fault):
    with pytest.raises(ValidationError, match=fault) as raised:
        settings_with(extra_body={field: "hunter2"})
    assert "hunter2" not in str(raised.value)


def test_negative_usage_does_not_lift_the_cap(tmp_path, model):
    with ScriptedServer(lambda body: completion(echo(body), usage=(-5000, -5000))) as server:
        with open_gateway(tmp_path, cap_tokens=500) as gateway, pytest.raises(ModelError, match="cap"):
            ask_with(gateway, server.url, prompts(100), model=model)
        assert 0 < sum(row.input_tokens + row.output_tokens for row in gateway.spent) <= 500


def test_thoughts_that_are_counted_only_in_the_total_are_paid_for_too(tmp_path):
    def reply(body):
        response = completion(echo(body), usage=(10, 5))
        response.body["usage"]["total_tokens"] = 315
        return response

    with ScriptedServer(reply) as server, open_gateway(tmp_path) as gateway:
        ask_with(gateway, server.url, ["hi"])
        assert [(row.input_tokens, row.output_tokens) for row in gateway.spent] == [(10, 305)]


def test_half_of_a_surrogate_pair_costs_one_character(tmp_path, model):
    with ScriptedServer(lambda _: completion('{"text": "😀 and \ud83d"}')) as server:
        for _ in range(2):
            assert ask_all(tmp_path, server.url, ["hi"], model) == ["😀 and \N{REPLACEMENT CHARACTER}"]
    assert len(server.requests) == 1
