import io
import json

import pytest
from PIL import Image

from hopweave.papers import Exhibit
from hopweave.services.gateway import Gateway
from hopweave.services.store import Store
from hopweave.tasks.judging.judge import Judge
from tests.articles import paper, random_paper, settings, study, woven
from tests.scripted import ScriptedServer, prompt_of
from tests.sifting import sift


def woven_with(reply, source, tmp_path, section, key):
    """`section[key]` is the setting that names the model."""
    with ScriptedServer(lambda _: reply) as server:
        more = {"out": str(tmp_path), "papers": {"invent": False}}
        more[section] = more.get(section, {}) | {key: "openai/model", "api_base": server.url}
        with Gateway(more["out"], settings(**more)) as gateway:
            return *woven(source, models=gateway.account(), **more), server.requests


def test_a_writers_facts_are_kept_only_where_a_sentence_bears_them_out(tmp_path):
    claims = [
        ("KX1", "needs no labelled data"),
        ("QZ2", "runs on a single old phone"),
        ("JV3", "needs no labelled data"),
        ("WY4", "was made on the moon"),
        ("Unlike", "earlier designs"),
    ]
    reply = json.dumps({"descriptions": [{"label": label, "words": words} for label, words in claims]})
    [world], questions, _, [request] = woven_with(reply, study(), tmp_path, "writer", "model")
    name = {node.id: node.name for node in world.nodes}
    assert [(name[fact.object], name[fact.subject]) for fact in world.facts if fact.origin == "model"] == claims[:2]
    assert any(question.program[1].predicate == "describes" for question in questions)
    assert {question.writer for question in questions} == {"openai/model+builtin"}
    assert "94.2" not in prompt_of(request)


def test_a_writer_that_gives_nothing_usable_costs_no_world_and_gets_no_credit(tmp_path):
    _, questions, _, _ = woven_with("I would rather not.", study(), tmp_path, "writer", "model")
    assert questions == woven(study(), papers={"invent": False})[1]


@pytest.fixture
def charted(tmp_path):
    """A paper whose only exhibit is a figure."""
    content = io.BytesIO()
    Image.new("RGB", (40, 30)).save(content, "PNG")
    Store(str(tmp_path)).write("media/chart.png", content.getvalue())
    figure = Exhibit(id="f1", is_table=False, label="Figure 1", picture="media/chart.png", width=40, height=30)
    return paper([figure], study().paragraphs[0].text)


def test_a_vision_model_makes_a_figure_askable_and_the_text_then_withholds_its_values(charted, tmp_path):
    bars = [("KX1", 94.2), ("QZ2", 81.7), ("JV3", 66.3), ("WY4", 1), ("WY4", 2)]
    reply = json.dumps({"values": [{"row": row, "column": "Recall", "value": value} for row, value in bars]})
    assert woven(charted)[1] == []
    [world], questions, _, _ = woven_with(reply, charted, tmp_path, "papers", "vision_model")
    cells = [fact for fact in world.facts if fact.predicate == "Recall"]
    assert [(cell.value, cell.origin) for cell in cells] == [("94.2", "model"), ("81.7", "model"), ("66.3", "model")]
    assert world.images[0].annotator == "openai/model"
    assert {"94.2", "81.7"} <= {question.answer for question in questions}
    assert "0.942" not in world.passages[0].text


def test_judges_see_a_tables_cells_only_with_the_images_and_reject_what_the_text_answers(tmp_path):
    [world], questions, _ = woven(random_paper(1))
    easy, hard = questions[:2]

    def reply(body):
        prompt = prompt_of(body)
        has_text, has_cells = "Unlike earlier designs, KX1" in prompt, "; Speed: " in prompt
        question = easy if easy.question in prompt else hard
        known = has_text and (has_cells or question is easy)
        return json.dumps({"reasoning": "", "answer": question.answer if known else None})

    with ScriptedServer(reply) as server:
        chosen = settings(out=str(tmp_path), judges={"models": ["openai/judge"], "api_base": server.url, "tries": 2})
        _, kept, rejects = sift(Judge, chosen, [world], [easy, hard])
    assert [(question.id, question.flagged) for question in kept] == [(hard.id, False)]
    assert [reject.id for reject in rejects] == [easy.id]
