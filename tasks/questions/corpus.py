"""This module has the jobs that list a corpus for retrievers and ask questions of it."""

from collections import defaultdict
from dataclasses import dataclass

from msgspec.structs import replace

from hopweave.manifest import TableFile
from hopweave.records import Document, Image, Question, World
from hopweave.tasks.job import Job, Outcome, Workspace
from hopweave.tasks.questions import sample
from hopweave.tasks.questions.fact_limit import FactLimit, FactUse


@dataclass(frozen=True)
class ListCorpus(Job):
    """Writes the tables `documents` and `images`, which are what a retriever searches."""

    stage = "corpus"
    version = 2

    entries: TableFile

    def depends_on(self) -> object:
        return self.entries.digest

    def work(self, space: Workspace) -> None:
        entries = space.read(self.entries, World)
        documents = [
            Document(
                id=passage.id,
                title=entry.style or "",
                text=passage.text,
                origin=passage.origin,
                source=entry.id,
                licence=passage.licence,
            )
            for entry in entries
            for passage in entry.passages
        ]
        space.write("documents", documents, Document)
        space.write("images", [image for entry in entries for image in entry.images], Image)
        space.keep(document=len(documents))


@dataclass(frozen=True)
class AskCorpus(Job):
    """There is one job for the whole corpus, since any entry can spoil a proof. It writes its tables in shards."""

    stage = "ask"
    version = sample.VERSION

    entries: tuple[TableFile, ...]

    def depends_on(self) -> object:
        return sorted(file.digest for file in self.entries), self.settings.values_of("seed", "questions", "shard_size")

    def work(self, space: Workspace) -> None:
        entries = [entry for file in self.entries for entry in space.read(file, World)]
        limit = FactLimit(self.settings.questions.max_per_fact)
        worlds, questions = sample.ask_corpus(entries, self.settings, space, limit)
        space.write("endings", limit.endings, FactUse)
        about: defaultdict[str, list[Question]] = defaultdict(list)
        for question in questions:
            about[question.world_id].append(question)
        size = self.settings.shard_size
        for number, start in enumerate(range(0, len(worlds), size)):
            shard = worlds[start : start + size]
            space.write(f"worlds{number}", shard, World)
            space.write(f"questions{number}", [question for world in shard for question in about[world.id]], Question)
        space.keep(question=len(questions), world=len(worlds))


def shards_of(asked: Outcome) -> list[Outcome]:
    """Splits the outcome of `AskCorpus` into one for each shard, with its own `worlds` and `questions`."""
    numbers = (name.removeprefix("worlds") for name in asked.tables if name.startswith("worlds"))
    return [
        replace(
            asked,
            shard=number,
            tables={name: asked.tables[name + number] for name in ("worlds", "questions")},
            splits={"questions": asked.splits[f"questions{number}"]},
        )
        for number in sorted(numbers, key=int)
    ]
