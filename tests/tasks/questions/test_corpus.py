from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from hopweave import Manifest, open_dataset
from hopweave.records import World
from hopweave.services.store import Store
from hopweave.services.versions import add_version
from hopweave.tasks.domains.encyclopedia.pipeline import EncyclopediaPipeline
from hopweave.tasks.domains.jobs import CorpusJob
from hopweave.tasks.upkeep.audit_report import audit_dataset
from hopweave.tasks.upkeep.clean import clean
from tests.galleries import painting, random_gallery, settings

ENTRIES = [*random_gallery(0, 10), painting("Unasked", [])]


class StoreEntries(CorpusJob):
    version = 1

    def depends_on(self):
        return None

    def work(self, space):
        store = Store(self.settings.out)
        stored = []
        for number, entry in enumerate(ENTRIES):
            images = [replace(image, path=f"media/{number:032x}.jpg") for image in entry.images]
            for image in images:
                store.write(image.path, b"picture")
            stored.append(replace(entry, images=images))
        for half in (0, 1):
            space.write(f"entries{half}", stored[half::2], World)


class Gallery(EncyclopediaPipeline):
    corpus_job = StoreEntries

    def items(self, reads):
        return {}


@pytest.fixture
def dataset(tmp_path):
    chosen = settings().model_copy(update={"out": str(tmp_path), "shard_size": 3})
    pipeline = Gallery(chosen, "encyclopedia", lambda jobs: [job.run(job.key()) for job in jobs])
    domains = {"encyclopedia": pipeline.build()}
    manifest = Manifest(number=1, id="0", created=datetime.now(UTC), release="0", settings={}, domains=domains)
    add_version(Store(str(tmp_path)), manifest)
    return open_dataset(tmp_path)


def test_the_corpus_is_published_beside_shards_that_pass_the_audit(dataset):
    assert len(list(dataset.shards())) > 1
    assert audit_dataset(dataset).passed
    documents = dict(dataset.documents(["id", "text"]).rows())
    assert len(documents) == len(ENTRIES)
    assert all(documents[passage.id] == passage.text for world, _ in dataset.samples() for passage in world.passages)


def test_an_image_that_no_question_needs_survives_clean_up_and_is_missed_by_the_audit(dataset):
    path = dict(dataset.images(["id", "path"]).rows())["Unasked"]
    clean(dataset.store, keep=1)
    assert dataset.missing_images() == []
    dataset.store.delete(path)
    assert audit_dataset(dataset).missing_images == [path]
