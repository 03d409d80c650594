import base64
import io
import json

from PIL import Image

from hopweave.services.gateway import Gateway
from hopweave.services.store import Store
from tests.encyclopedia import article, cited, entries, painting, seen, settings, stated, text_of
from tests.scripted import ScriptedServer, prompt_of
from tests.stages import ask


def built_with(reply, key, arrivals, tmp_path):
    """`key` is the setting that names the model. Picture number n is all of the grey n."""
    for number, arrival in enumerate(arrivals):
        for picture in arrival.article.pictures:
            content = io.BytesIO()
            Image.new("L", (80, 64), 20 * number).save(content, "PNG")
            Store(str(tmp_path)).write(picture.path, content.getvalue())
    with ScriptedServer(reply) as server:
        more = {"out": str(tmp_path), key: "openai/model", "api_base": server.url}
        with Gateway(more["out"], settings(**more)) as gateway:
            return entries(*arrivals, models=gateway.account(), **more), server.requests


def eyes(*scenes, doubtful=()):
    """A vision model that lists the first subject of each scene, and knows the rest when it is asked."""

    def reply(body):
        url = body["messages"][-1]["content"][0]["image_url"]["url"]
        grey = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("L").getpixel((0, 0))
        scene, prompt = scenes[round(grey / 20)], prompt_of(body)
        if prompt.startswith("List"):
            return json.dumps({"subjects": scene[:1]})
        subject = prompt.partition("?")[0].split()[-1]
        return json.dumps({"shown": None if subject in doubtful else subject in scene})

    return reply


def test_a_models_facts_are_kept_only_where_a_sentence_bears_them_out(tmp_path):
    text = (
        "Ida Aske was born in Odense. She may have died in Rome. Her son married Ann Roe. She studied under Per Lund."
    )
    claims = [
        ("birth place", "Odense", "born in Odense"),
        ("teacher", "Per Lund", "studied under Per Lund"),
        ("death place", "Rome", "died in Rome"),
        ("spouse", "Ann Roe", "married Ann Roe"),
        ("citizenship", "Denmark", "born in Odense"),
        ("movement", "Realism", "a painter of Realism"),
        ("favourite town", "Odense", "born in Odense"),
    ]
    reply = json.dumps({"facts": [dict(zip(("field", "object", "quote"), claim, strict=True)) for claim in claims]})
    built, [request] = built_with(lambda _: reply, "model", [article("Ida Aske", text), painting("Dusk")], tmp_path)
    entry = built["Ida Aske"]
    assert stated(entry) == [("was born in", "Odense"), ("studied under", "Per Lund")]
    assert (entry.facts[1].origin, cited(entry, entry.facts[1])) == ("model", "She studied under Per Lund.")
    assert text in prompt_of(request)


def test_models_that_give_nothing_usable_cost_no_entry(tmp_path):
    works = [painting("Dusk", "Dogs", artist="Ida Aske", text=["It sold."]), painting("Dawn", artist="Ida Aske")]
    for key in ("model", "vision_model"):
        assert built_with(lambda _: "I would rather not.", key, works, tmp_path)[0] == entries(*works)


def test_a_vision_model_adds_subjects_and_settles_sets_and_the_text_then_withholds_them(tmp_path):
    works = [
        painting("Dusk", "Lutes", artist="Ida Aske", text=["It sold well. A dog sleeps in it."]),
        painting("Dawn", artist="Ida Aske"),
        painting("Noon", artist="Ida Aske"),
        painting("Night", artist="Per Roe"),
    ]
    model = eyes(["Dogs"], ["horse", "dog"], ["horse"], ["cat"], doubtful=["lute"])
    built, requests = built_with(model, "vision_model", works, tmp_path)
    assert [seen(built[title]) for title in ("Dusk", "Dawn", "Noon", "Night")] == [
        {"dog": True, "horse": False, "lute": True},
        {"dog": True, "horse": True},
        {"dog": False, "horse": True},
        {"cat": True},
    ]
    assert "dog" not in text_of(built["Dusk"])
    assert not any("Dusk" in prompt_of(request) for request in requests)


def test_image_sets_are_asked_only_once_a_vision_model_has_said_yes_or_no(tmp_path):
    scenes = [["dog"], ["dog"], ["cat"], ["horse"], ["cat"], ["lute"], ["horse"], ["horse"], ["horse"], ["dog"]]
    works = [
        painting(f"Study {letter}", *scene, artist=["Ida Aske", "Per Roe", "Ann Lund"][number // 4])
        for number, (letter, scene) in enumerate(zip("BCDEFGHJKL", scenes, strict=True))
    ]
    looked, _ = built_with(eyes(*scenes), "vision_model", works, tmp_path)
    for built, has_sets in ((entries(*works), False), (looked, True)):
        _, questions, _ = ask(list(built.values()), settings())
        assert any(question.mode == "image_set" for question in questions) == has_sets
