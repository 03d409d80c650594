import base64
import mimetypes
import random
from io import BytesIO

import pytest
from PIL import Image

from hopweave.errors import ModelError
from hopweave.hashing import digest
from hopweave.requests import RequestImage
from hopweave.services.gateway import pictures, rough_tokens
from hopweave.services.gateway.calls import ModelCall
from hopweave.services.gateway.picture_tokens import picture_tokens
from tests.scripted import ScriptedServer, completion
from tests.services.gateway.asking import open_gateway, request


def saved(image, format):
    buffer = BytesIO()
    image.save(buffer, format)
    return buffer.getvalue()


def noise(side, seed):
    return Image.frombytes("RGB", (side, side), random.Random(seed).randbytes(3 * side * side))


def sent(store, *contents, **fields):
    """The type and the content of each picture, as the server gets them."""
    parts = [RequestImage(store.write_media(content, ".any"), **fields) for content in contents]
    with ScriptedServer(lambda _: "ok") as server, open_gateway(store.root) as gateway:
        gateway.map(gateway.complete, [request(server.url, *parts)])
    urls = [part["image_url"]["url"].removeprefix("data:") for part in server.requests[0]["messages"][0]["content"]]
    return [(url.partition(";")[0], base64.b64decode(url.partition(",")[2])) for url in urls]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_picture_within_the_limits_goes_as_it_is_under_its_true_type(store, format, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: (None, None))
    content = saved(noise(64, 0), format)
    assert sent(store, content) == [(f"image/{format.lower()}", content)]


@pytest.mark.parametrize(
    ("format", "size", "type", "expected"),
    [
        ("JPEG", (9000, 4000), "image/jpeg", (2000, 889)),
        ("PNG", (100, 2500), "image/png", (80, 2000)),
        ("TIFF", (30, 20), "image/png", (30, 20)),
    ],
)
def test_a_large_picture_is_scaled_and_a_rare_format_converted(store, format, size, type, expected):
    ((said, content),) = sent(store, saved(Image.new("RGB", size, "red"), format))
    image = Image.open(BytesIO(content))
    assert (said, image.get_format_mimetype(), image.size) == (type, type, expected)
    assert image.getpixel((5, 5))[0] > 250 > 5 > image.getpixel((5, 5))[1]


def test_the_pictures_of_one_request_share_its_room(store, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_REQUEST_BYTES", 100_000)
    contents = [content for _, content in sent(store, *(saved(noise(300, seed), "PNG") for seed in range(4)))]
    assert len(set(contents)) == 4
    assert sum(map(len, contents)) <= 100_000


def test_an_exact_size_is_kept_and_only_such_a_size_is_in_the_key(store):
    ((_, content),) = sent(store, saved(noise(60, 0), "JPEG"), size=(56, 84), is_exact=True)
    assert Image.open(BytesIO(content)).size == (56, 84)
    released = bytes.fromhex(digest("tiny", [{"path": "a.jpg"}], 20, 0.0, None, 0))
    keys = [ModelCall(request(None, RequestImage("a.jpg", (56, 84), exact)), None, 0).key for exact in (False, True)]
    assert keys[0] == released != keys[1]


@pytest.mark.parametrize(
    ("model", "size", "tokens"),
    [
        ("openai/gpt-4o", (1024, 1024), 765),
        ("openai/gpt-4o", (2048, 4096), 1105),
        ("openai/gpt-4o-mini", (640, 480), 14167),
        ("gpt-4.1-mini", (1024, 1024), 1659),
        ("anthropic/claude-sonnet-4-5", (1000, 1000), 1334),
        ("gemini/gemini-2.5-flash", (960, 540), 1548),
        ("hosted_vllm/Qwen/Qwen2.5-VL-7B", (644, 476), 393),
        ("mine", (640, 480), 1000),
    ],
)
def test_a_picture_costs_what_its_provider_publishes(model, size, tokens):
    assert picture_tokens(model, RequestImage("a.jpg", size)) == tokens
    assert tokens < rough_tokens(request(None, RequestImage("a.jpg", size), model=model)) < tokens + 20


def test_a_cap_holds_for_a_model_whose_pictures_are_dear(store):
    asked = [RequestImage(store.write_media(saved(noise(8, seed), "PNG"), ".png"), (640, 480)) for seed in range(16)]
    with ScriptedServer(lambda _: completion("ok", usage=(14_175, 1))) as server:
        with open_gateway(store.root, cap_tokens=50_000) as gateway, pytest.raises(ModelError, match="cap"):
            gateway.map(gateway.complete, [request(server.url, one, model="gpt-4o-mini") for one in asked])
        assert len(server.requests) == 3
