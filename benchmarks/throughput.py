"""Proven questions per CPU-second, from graph to filter, beside a brute-force run of the same programs.

uv run python -m benchmarks.throughput SCENE_GRAPHS.json IMAGES [--rounds N]
"""

import argparse
import resource
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time

from hopweave.items import Photo
from hopweave.records import Question, World
from hopweave.services.tables import to_parquet, to_records
from hopweave.settings import Settings, SourceSettings
from hopweave.tasks.domains.photos.graph import build_worlds
from hopweave.tasks.domains.photos.ingest import ingest_photo
from hopweave.tasks.domains.photos.source import ReadPhotos
from hopweave.tasks.preflight import prepare
from hopweave.tasks.questions.filter import filter_questions
from hopweave.tasks.questions.sample import sample_questions
from hopweave.tasks.questions.text import write_text
from hopweave.tasks.stage_log import StageLog
from tests.graphs.kinds import brute_route as brute

seconds: Counter[str] = Counter()


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = process_time()
    yield
    seconds[name] += process_time() - start


def read_photos(settings: Settings) -> list[Photo]:
    (source,) = settings.sources
    entries = ReadPhotos(settings, source.domain, "", source).entries(StageLog(source.domain, "read"))
    return [ingest_photo(entry, source, settings.splits, lambda _, suffix: suffix).photo for entry in entries]


def run_round(photos: bytes, settings: Settings, round: int) -> tuple[list[World], list[Question]]:
    """The four stages as a build runs them: each reads and writes Parquet."""
    log = StageLog("natural", "all")
    with timed("graph"):
        woven = to_parquet(build_worlds(to_records(photos, Photo), settings, round, log), World)
    with timed("text"):
        written = to_parquet(write_text(to_records(woven, World), settings, log), World)
    with timed("sample"):
        sampled = to_parquet(sample_questions(to_records(written, World), settings, log), Question)
    with timed("filter"):
        worlds, questions = filter_questions(to_records(written, World), to_records(sampled, Question), settings, log)
        to_parquet(worlds, World)
        to_parquet(questions, Question)
    return worlds, questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotations")
    parser.add_argument("media")
    parser.add_argument("--rounds", type=int, default=20)
    arguments = parser.parse_args()
    settings = prepare(Settings(sources=(SourceSettings(path=arguments.annotations, media=arguments.media),)))
    photos = to_parquet(read_photos(settings), Photo)
    run_round(photos, settings, 0)  # Pays for the imports.
    seconds.clear()

    total = 0
    for round in range(arguments.rounds):
        worlds, questions = run_round(photos, settings, round)
        total += len(questions)
    for stage, spent in seconds.items():
        print(f"{stage:<8}{spent / total * 1e6:7.0f} µs a question")
    print(f"{total:,} questions, {total / seconds.total():,.0f} per CPU-second")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")

    by_id = {world.id: world for world in worlds}
    with timed("baseline"):
        agreed = sum(brute.answer(by_id[q.world_id], q.program) == q.answer for q in questions)
    print(f"baseline, the brute-force answer alone: {len(questions) / seconds['baseline']:,.0f} per CPU-second")
    print(f"it agrees on {agreed} of {len(questions)}")


if __name__ == "__main__":
    main()
