"""Runs single jobs over a store, with a real gateway and without Prefect."""

from hopweave.records import Question, Reject, World
from hopweave.services.store import Store
from hopweave.services.tables import read_table, write_table
from hopweave.tasks.dry_run.recorder import Recorder
from hopweave.tasks.judging.judge import Judge


def run_job(job, **kinds):
    """The job's tables, in the order of `kinds`, and then its rejects."""
    store = Store(job.settings.out)
    outcome = job.run(job.key())
    tables = [read_table(store, outcome.tables[name], kind) for name, kind in kinds.items()]
    return *tables, read_table(store, outcome.rejects, Reject)


def sift(stage, settings, worlds, questions):
    """The worlds and questions that the stage keeps, and its rejects."""
    store = Store(settings.out)
    files = write_table(store, "worlds", worlds, World), write_table(store, "questions", questions, Question)
    return run_job(stage(settings, "natural", "all", *files), worlds=World, questions=Question)


def judge_requests(world, questions, settings):
    """The first try of each judge at each question."""
    recorder = Recorder(settings)
    Judge(settings, world.domain, "all", None, None).rule([(world, questions)], recorder)
    return recorder.take()
