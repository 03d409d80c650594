"""The review stage marks what people passed, drops what they rejected, and takes their corrections."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import asdict, replace

from hopweave.errors import ItemError
from hopweave.graphs.proof.distractors import still_wrong
from hopweave.manifest import TableFile
from hopweave.records import Question, World
from hopweave.services.store import Store
from hopweave.services.tables import read_verified, to_frame
from hopweave.services.verdicts import scan_verdicts, write_receipts
from hopweave.settings import Settings
from hopweave.tasks.job import Job, Outcome, RunJobs, Workspace
from hopweave.tasks.review.decisions import Panels, panels_of, rule
from hopweave.tasks.review.lookup import ids_among, subject_of
from hopweave.verdicts import Verdict, VerdictSubject

_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?\d*[.,]?\d[\d.,]*\s?%?")


@dataclass(frozen=True)
class ApplyVerdicts(Job):
    """Writes the tables `worlds`, `questions` and `overruled`. A world goes with its last question."""

    stage = "review"
    version = 4

    worlds: TableFile
    questions: TableFile
    verdicts: tuple[Verdict, ...]

    def depends_on(self) -> object:
        return self.worlds.digest, self.questions.digest, self.verdicts, self.settings.review.reviewers

    def work(self, space: Workspace) -> None:
        worlds = {world.id: world for world in space.read(self.worlds, World)}
        panels, reviewed = panels_of(self.verdicts), {verdict.question_id for verdict in self.verdicts}
        overruled: list[VerdictSubject] = []
        kept = []
        for question in space.read(self.questions, Question):
            if question.id not in reviewed:
                kept.append(question)
            elif settled := self._settle(space, worlds[question.world_id], question, panels, overruled):
                kept.append(settled)
        asked = {question.world_id for question in kept}
        for id in worlds.keys() - asked:
            space.reject("world", id, ItemError("no questions"))
        space.write("worlds", [world for world in worlds.values() if world.id in asked], World)
        space.write("questions", kept, Question)
        space.write("overruled", overruled, VerdictSubject)
        space.keep(question=len(kept), world=len(asked))

    def _settle(
        self, space: Workspace, world: World, question: Question, panels: Panels, overruled: list[VerdictSubject]
    ) -> Question | None:
        """Applies the verdicts to a question. A corrected one is a new sample, which may in turn have verdicts."""
        seen: set[str] = set()
        while (subject := subject_of(world, question)).content not in seen:
            seen.add(subject.content)
            panel = panels.get(subject.content, [])
            outcome, detail = rule(subject, panel, self.settings.review.reviewers)
            if outcome == "waiting":
                break
            if outcome == "passed":
                return replace(question, verified=True)
            overruled.append(subject)
            if outcome == "rejected":
                notes = "".join(f" Note: {verdict.note}" for verdict in panel if verdict.note)
                space.reject("question", question.id, ItemError(detail, question.question + notes))
                return None
            question = corrected(question, detail)
        return question


def corrected(question: Question, answer: str) -> Question:
    """Gives the question a reviewer's answer, and removes the steps and the program that led to the old one."""
    is_set = question.answer_type == "set"
    return replace(
        question,
        answer=answer,
        answer_type="set" if is_set else "number" if _NUMBER.fullmatch(answer) else "text",
        answer_items=[item.strip() for item in answer.split(",") if item.strip()] if is_set else [answer],
        aliases=[],
        distractors=still_wrong(question.distractors, answer, is_set=is_set),
        broken_at=None,
        answer_origin="review",
        steps=[],
        program=[],
        votes=[],
        flagged=False,
        verified=True,
    )


class Reviewed(Outcome, kw_only=True):
    """The outcome of this stage for a shard, with the outcome that it started from."""

    unreviewed: Outcome


def reviewed_shards(settings: Settings, domain: str, shards: Sequence[Outcome], run: RunJobs) -> list[Outcome]:
    """Applies the verdicts to each shard that has a question with one, and leaves the others as they are."""
    jobs, final = dict(review_jobs(settings, domain, shards)), list(shards)
    for place, outcome in zip(jobs, run(list(jobs.values())), strict=True):
        final[place] = Reviewed(**asdict(outcome), unreviewed=shards[place])
    return final


def review_jobs(settings: Settings, domain: str, shards: Sequence[Outcome]) -> Iterator[tuple[int, ApplyVerdicts]]:
    """A job for each shard that has a question with a verdict, after that shard's place in the list."""
    tables = [(shard.shard, shard.tables["worlds"], shard.tables["questions"]) for shard in shards]
    return jobs_for_tables(settings, domain, tables)


def jobs_for_tables(
    settings: Settings, domain: str, shards: Sequence[tuple[str, TableFile, TableFile]]
) -> Iterator[tuple[int, ApplyVerdicts]]:
    """As `review_jobs`, for shards that are each a name, a table of worlds and a table of questions."""
    store = Store(settings.out)
    files = scan_verdicts(store)
    files.check()
    write_receipts(files)
    standing: defaultdict[str, list[Verdict]] = defaultdict(list)
    for panel in panels_of(files.verdicts).values():
        for verdict in panel:
            standing[verdict.question_id].append(verdict)
    for place, (shard, worlds, questions) in enumerate(shards if standing else ()):
        if verdicts := tuple(verdict for id in ids_among(store, questions, standing) for verdict in standing[id]):
            yield place, ApplyVerdicts(settings, domain, shard, worlds, questions, verdicts)


def count_verified(store: Store, questions: TableFile) -> int:
    """Counts a table's verified questions. Only this stage's tables can have any, so no other is read."""
    if not questions.path.startswith(f"stages/{ApplyVerdicts.stage}/"):
        return 0
    return int(to_frame(read_verified(store, questions), ["verified"])["verified"].sum())
