"""A small open-domain dataset, published without Prefect. Each question's second passage shares no word with it."""

from datetime import UTC, datetime

from hopweave import Dataset, Image, Manifest, Passage, Question, World
from hopweave.manifest import DomainTables
from hopweave.records import Document
from hopweave.services.store import Store
from hopweave.services.tables import write_table
from hopweave.services.versions import add_version
from tests.exports.samples import noise

CHAINS = [
    ("Ada", "Brandt", "Harbour", "red"),
    ("Cyrus", "Dufour", "Orchard", "green"),
    ("Edith", "Falk", "Glacier", "white"),
    ("Gita", "Hale", "Lantern", "yellow"),
    ("Ivo", "Jarry", "Meadow", "pink"),
    ("Kofi", "Lindé", "Quarry", "grey"),
]


def publish_corpus(folder, chains=CHAINS):
    """Question `qN` needs the passages `pupil N` and `work-N`, and `picture-N`. Only `q0` is for training."""
    store, documents, images, worlds, questions = Store(str(folder)), [], [], [], []
    for n, (pupil, painter, work, colour) in enumerate(chains):
        own = [
            Document(id=f"pupil {n}", title=pupil, text=f"Studied under {painter}.", origin="source", source=pupil),
            Document(id=f"work-{n}", title=painter, text=f"Painted {work}.", origin="source", source=painter),
        ]
        image = Image(id=f"picture-{n}", path=f"media/{n}.jpg", source=work, label=work, width=32, height=24)
        store.write(image.path, noise(n))
        passages = [Passage(id=one.id, text=one.text, after_image=0, origin="source") for one in own]
        shared = {"domain": "encyclopedia", "split": "test" if n else "train"}
        worlds.append(World(id=f"w{n}", images=[image], passages=passages, nodes=[], facts=[], **shared))
        asked = {"question": f"What colour is the picture\nby the teacher of {pupil}?", "mode": ["t2v", "v2t"][n % 2]}
        answer = {"answer": colour, "answer_items": [colour], "aliases": [], "steps": [], "program": []}
        questions.append(
            Question(id=f"q{n}", world_id=f"w{n}", hops=2, guess_rate=0.2, writer="builtin", **shared | asked | answer)
        )
        documents += own
        images.append(image)
    images.append(Image(id="stray", path="media/stray.jpg", source="stray", width=32, height=24))
    store.write("media/stray.jpg", noise("stray"))
    tables = {"worlds": worlds, "questions": questions, "documents": documents, "images": images}
    files = {name: [write_table(store, f"{name}.parquet", rows, type(rows[0]))] for name, rows in tables.items()}
    domains = {"encyclopedia": DomainTables(rejects=[], funnel=[], rounds=1, **files)}
    created = datetime(2026, 1, 1, tzinfo=UTC)
    manifest = Manifest(number=1, id="0", created=created, release="0", settings={}, domains=domains)
    add_version(store, manifest)
    return Dataset(store, manifest)
