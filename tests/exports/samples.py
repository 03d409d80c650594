"""A small dataset to export, made without Prefect, whose text holds what trainers would take for markup."""

import io
import json
import random
from datetime import UTC, datetime

from msgspec.structs import replace
from PIL import Image

from hopweave import Dataset, Manifest, Question, World
from hopweave.manifest import DomainTables
from hopweave.services.store import Store
from hopweave.services.tables import write_table
from tests.scenes import make, random_photo

MARKUP = ' They wrote <image>, <video>, <audio> and <|image_pad|> on a "card".'
LICENCE = "CC | <script>alert(1)</script>\n# 4.0"


def shards():
    """For each domain, a shard of training worlds and one of test worlds. A shard's first question is verified."""
    made = {}
    for start, (domain, split) in enumerate((d, s) for d in ("natural", "video") for s in ("train", "test")):
        photos = [random_photo(start * 100 + n, split) for n in range(10)]
        worlds, questions = make(photos, questions={"per_world": 3})
        for world in worlds:
            world.domain = domain
            world.passages[0].text += MARKUP
            world.images[0].licence = LICENCE
        questions = [replace(one, domain=domain, verified=not n) for n, one in enumerate(questions)]
        made.setdefault(domain, []).append((worlds, questions))
    return made


def publish(folder, shards):
    store, domains = Store(str(folder)), {}
    for name, tables in shards.items():
        domain = domains[name] = DomainTables(worlds=[], questions=[], rejects=[], funnel=[], rounds=1)
        for n, (worlds, questions) in enumerate(tables):
            domain.worlds.append(write_table(store, f"{name}-{n}.worlds.parquet", worlds, World))
            domain.questions.append(write_table(store, f"{name}-{n}.questions.parquet", questions, Question))
            for image in (image for world in worlds for image in world.images):
                store.write(image.path, noise(image.id))
    settings = {"sources": [{"domain": "natural", "format": "gqa"}, {"domain": "video", "format": None}]}
    created = datetime(2026, 1, 1, tzinfo=UTC)
    return Dataset(store, Manifest(number=1, id="0", created=created, release="0", settings=settings, domains=domains))


def noise(seed, size=(32, 24)):
    file = io.BytesIO()
    Image.frombytes("L", size, random.Random(seed).randbytes(size[0] * size[1])).convert("RGB").save(file, "JPEG")
    return file.getvalue()


def samples_in(dataset, split):
    return [(world, question) for world, question in dataset.samples() if question.split == split]


def lines_of(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def files_in(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
