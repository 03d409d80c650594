"""A small dataset with markup in its source text, made without Prefect, and the page's server over it."""

import io
import threading
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace
from PIL import Image as Picture

from hopweave import open_dataset
from hopweave.exports.viewer import routes, server
from hopweave.manifest import DomainTables, Manifest, Tally
from hopweave.records import Fact, Image, Node, Operation, Passage, Question, Reject, Step, World
from hopweave.services.store import Store
from hopweave.services.tables import write_table
from hopweave.services.versions import add_version
from hopweave.tasks.review.queue import review_queue
from hopweave.tasks.upkeep.audit import audit
from tests.scenes import make, random_photo

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--"


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def odd():
    """A question with two branches, a table's cell, a thing with no box and a set for an answer."""
    text = f"🙂 Ann picked row A. {MARKUP} Bo picked row B. Cy picked row C."

    def told(who, row):
        start = text.index(sentence := f"{who} picked row {row}")
        where = {"passage": 0, "span": (start, start + len(sentence)), "seen_in": "text", "origin": "invented"}
        return Fact(id=who, subject=who, predicate="picked", object=row, **where)

    def cell(row, value, box):
        return Fact(id=row, subject=row, predicate="score", value=value, box=box, seen_in="image", origin="source")

    world = World(
        id="odd",
        domain="paper",
        split="train",
        images=[Image(id="t", path="media/t.png", source="t", label=MARKUP, width=400, height=200)],
        passages=[Passage(id="p", text=text, after_image=0, origin="source")],
        nodes=[
            *(Node(id=who, name=who, type="person") for who in ("Ann", "Bo", "Cy")),
            *(Node(id=row, name=f"{row} {MARKUP}", type="row", image=1) for row in "ABC"),
        ],
        facts=[
            *map(told, ("Ann", "Bo", "Cy"), "ABC"),
            cell("A", "7", (100, 50, 200, 20)),
            cell("B", "9", (100, 70, 200, 20)),
            cell("C", "4", (100, 90, 200, 20)),
        ],
    )
    steps = [("Ann", []), ("A", [0]), ("Bo", []), ("B", [2]), (None, [1, 3])]
    return world, Question(
        id="odd",
        world_id="odd",
        domain="paper",
        split="train",
        mode="image_set",
        hops=2,
        question=f"Which scores? {MARKUP}",
        answer="7, 9",
        answer_type="set",
        answer_items=["7", "9"],
        aliases=[MARKUP],
        steps=[Step(text=f"{fact} {MARKUP}", fact_id=fact, depends_on=after) for fact, after in steps],
        program=[],
        guess_rate=0.5,
        writer="builtin",
    )


@pytest.fixture(scope="session")
def shards(odd):
    worlds, questions = make([random_photo(number, "test") for number in range(40)])
    world, question = odd
    stray = replace(world, id="stray", images=[replace(world.images[0], path="secret.png")])
    variants = [
        question,
        replace(question, id="corrected", answer_origin="review", verified=True, steps=[]),
        replace(question, id="broken", program=[Operation(op="start", node="nobody")]),
        replace(question, id="stray", world_id="stray", steps=[]),
    ]
    return {"natural": (worlds, questions), "paper": ([world, stray], variants)}


@pytest.fixture
def dataset(shards, tmp_path):
    store, domains = Store(str(tmp_path / "dataset")), {}
    picture = io.BytesIO()
    Picture.new("RGB", (400, 200), "teal").save(picture, "PNG")
    for name, (worlds, questions) in shards.items():
        worlds = [
            replace(world, images=[replace(image, path="media/t.png") for image in world.images])
            if name == "natural"
            else world
            for world in worlds
        ]
        rejects = [Reject(domain=name, stage="filter", unit="question", id="r", reason=f"{name} leak", detail=MARKUP)]
        domains[name] = DomainTables(
            worlds=[write_table(store, f"{name}.worlds.parquet", worlds, World)],
            questions=[write_table(store, f"{name}.questions.parquet", questions, Question)],
            rejects=[write_table(store, f"{name}.rejects.parquet", rejects, Reject)],
            funnel=[Tally(stage="filter", unit="question", kept=len(questions), rejected={f"{name} leak": 1})],
            rounds=1,
        )
    for path in ("media/t.png", "secret.png"):
        store.write(path, picture.getvalue())
    add_version(store, Manifest(number=1, id="1", created=datetime.now(UTC), release="0", settings={}, domains=domains))
    return open_dataset(store.root)


@pytest.fixture
def address(dataset):
    with server.listen(0) as listener:
        running = server.server_of(routes.application(dataset, review_queue, audit))
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        yield server.address_of(listener)
        running.should_exit = True
        thread.join()
