"""A small published dataset with real images, made without Prefect, and verdicts on it."""

import io
from functools import cache
from types import SimpleNamespace

from PIL import Image

import hopweave
from hopweave.records import Question, World
from hopweave.services.store import Store
from hopweave.tasks.job import Workspace
from hopweave.tasks.publishing.publish import assemble, publish
from hopweave.tasks.review.apply import reviewed_shards
from hopweave.tasks.review.lookup import subject_of
from hopweave.tasks.review.plan import write_plan
from hopweave.verdicts import Verdict
from tests.scenes import make, random_photo, settings


@cache
def _woven():
    splits = [(range(12), "test"), (range(12, 24), "test"), (range(24, 36), "train")]
    return [make([random_photo(id, split) for id in ids]) for ids, split in splits]


@cache
def _picture():
    file = io.BytesIO()
    Image.linear_gradient("L").resize((100, 75)).save(file, "JPEG")
    return file.getvalue()


class Nights:
    """Builds from the same three shards, of which the last is for training. `ran` has the last build's review jobs."""

    def __init__(self, out, **review):
        self.store, self.settings = Store(str(out)), settings(out=str(out), review=review, gate={"max_drop": 1})
        self.shards = [([*worlds], [*questions]) for worlds, questions in _woven()]
        for image in (image for worlds, _ in self.shards for world in worlds for image in world.images):
            self.store.write(image.path, _picture())
        write_plan(self.store, self.settings.review)
        self.build()

    def build(self):
        self.ran, self._outcomes = [], [self._filtered(str(n), *shard) for n, shard in enumerate(self.shards)]
        final = reviewed_shards(self.settings, "natural", [*self._outcomes], self._run)
        publish(self.settings, {"natural": assemble(final, self._outcomes, 1, None)}, {})
        self.dataset = hopweave.open_dataset(self.store.root)
        self.samples = {question.id: (world, question) for world, question in self.dataset.samples()}
        return self.dataset

    def _filtered(self, shard, worlds, questions):
        job = SimpleNamespace(settings=self.settings, stage="filter", domain="natural", shard=shard)
        space = Workspace(job, hopweave.hashing.digest(worlds, questions))
        space.write("worlds", worlds, World)
        space.write("questions", questions, Question)
        space.keep(question=len(questions), world=len(worlds))
        return space.finish()

    def _run(self, jobs):
        self.ran = [job for job in jobs if not job.recall(job.key())]
        outcomes = [job.recall(job.key()) or job.run(job.key()) for job in jobs]
        self._outcomes += outcomes
        return outcomes


def verdict(sample, reviewer="ann", **fields):
    subject = subject_of(*sample)
    passing = {"valid": True, "unambiguous": True, "cross_modal": True, "via": "page"}
    return Verdict(question_id=subject.question_id, content=subject.content, reviewer=reviewer, **passing | fields)
