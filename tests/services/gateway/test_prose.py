import pytest

from hopweave.requests import Request, RequestImage, TextReply
from hopweave.services.gateway import Gateway
from hopweave.services.gateway.calls import ModelCall
from hopweave.services.store import Store
from tests.scripted import ScriptedServer, completion, failure, prompt_of
from tests.services.gateway.asking import Echo, ask_with, echo, open_gateway, request, settings_with


def complete(gateway, url, *texts, **fields):
    return gateway.map(gateway.complete, [request(url, text, **fields) for text in texts])


def test_free_text_is_asked_for_without_a_schema_and_cached_apart(tmp_path, model):
    with ScriptedServer(echo) as server, open_gateway(tmp_path) as gateway:
        assert complete(gateway, server.url, "hi", "hi", model=model) == [TextReply('{"text": "hi"}')] * 2
        [body] = server.requests
        assert "response_format" not in body
        assert body["messages"][0]["content"] == "hi"
        ask_with(gateway, server.url, ["hi"], model=model)
        assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("response", "text", "fault"),
    [
        (completion("<think>hm</think>Answer: red"), "Answer: red", None),
        (completion("The bench is", finish="length"), "The bench is", "reply cut off"),
        (completion(None, refusal="No."), "", "model refused"),
        (completion(" "), "", "empty reply"),
    ],
)
def test_a_poor_reply_is_given_with_its_fault_and_never_asked_for_again(tmp_path, response, text, fault):
    with ScriptedServer(lambda _: response) as server:
        for _ in range(2):
            with open_gateway(tmp_path) as gateway:
                [reply] = complete(gateway, server.url, "hi")
            assert (reply.text, reply.fault) == (text, fault)
    assert len(server.requests) == 1


def test_a_request_that_is_called_invalid_costs_one_reply_and_one_request(tmp_path):
    def reply(body):
        return failure(400, "no") if prompt_of(body) == "odd" else "fine"

    with ScriptedServer(reply) as server, open_gateway(tmp_path) as gateway:
        complete(gateway, server.url, "plain")
        assert complete(gateway, server.url, "odd")[0].fault == "request refused"
    assert len(server.requests) == 2


def test_pictures_may_come_from_another_store_than_the_caches(tmp_path):
    pictures = Store(str(tmp_path / "dataset"))
    pictures.write("a.png", b"abc")
    with ScriptedServer(lambda _: "ok") as server, Gateway(str(tmp_path / "out"), settings_with(), pictures) as gateway:
        complete(gateway, server.url, RequestImage("a.png"))
    assert server.requests[0]["messages"][0]["content"][0]["image_url"]["url"] == "data:image/png;base64,YWJj"
    assert pictures.names("") == ["a.png"]


def test_the_key_of_a_reply_that_users_have_paid_for_stays_the_same():
    asked = Request(model="tiny", stage="test", parts=("hi",), max_tokens=20)
    assert ModelCall.first(asked, Echo).key.hex() == "a71d054c0f232f494de7824a"
