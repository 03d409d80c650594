"""The real jobs run here without Prefect, over several shards and rounds."""

from collections import Counter
from copy import copy

import pytest
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.proof.visual_facts import VisualFacts
from hopweave.records import Question, Reject, World
from hopweave.services.store import Store
from hopweave.services.tables import read_table
from hopweave.tasks.domains.photos.pipeline import PhotoPipeline
from hopweave.tasks.dry_run.estimate import estimate
from hopweave.tasks.publishing.gate import collapse
from hopweave.tasks.questions.fact_limit import USED_UP, FactLimit, FactUse
from hopweave.tasks.stage_log import StageLog
from tests.builds import settings_for, write_gallery
from tests.scenes import make, random_photo

HALVES = {"train": 0.5, "validation": 0, "test": 0.5}
KINDS = {"attribute": 8, "compare": 1}


class Build:
    def __init__(self, out, gallery, shard_size=12, **questions):
        self.settings = settings_for(out, gallery, shard_size=shard_size, splits=HALVES, questions=questions)
        self.jobs, self.stages_run = [], set()
        self.domain = PhotoPipeline(self.settings, "natural", lambda jobs: list(map(self._run, jobs))).build()
        self.questions = self.read(self.domain.questions, Question)
        self.facts = {world.id: VisualFacts(world) for world in self.read(self.domain.worlds, World)}

    def read(self, files, kind):
        return [record for file in files for record in read_table(Store(self.settings.out), file, kind)]

    @property
    def endings(self):
        return Counter(self.facts[one.world_id].ending(one.steps, one.program) for one in self.questions)

    def _run(self, job):
        self.jobs.append(job)
        if outcome := job.recall(job.key()):
            return outcome
        self.stages_run.add(job.stage)
        return job.run(job.key())


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    return write_gallery(tmp_path_factory.mktemp("photos"), range(18))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("limited")


@pytest.fixture(scope="module")
def exhausted(out, gallery):
    return Build(out, gallery, count=20_000, max_per_fact=2, per_world=20)


def test_the_limit_holds_over_rounds_and_shards_and_the_rounds_stop_early(exhausted):
    assert 1 < exhausted.domain.rounds < len(exhausted.domain.questions)
    assert exhausted.domain.rounds < exhausted.settings.questions.max_rounds
    assert max(exhausted.endings.values()) == 2
    assert f"only {len(exhausted.questions)} of the 20,000" in exhausted.domain.shortfall
    used = {key for one in exhausted.questions for key in exhausted.facts[one.world_id].keys(one)}
    assert f"{len(used)} distinct visual facts" in exhausted.domain.shortfall


def test_the_funnel_adds_up_and_the_manifest_counts_the_facts(exhausted):
    funnel = {(tally.stage, tally.unit): tally for tally in exhausted.domain.funnel}
    assert funnel["sample", "question"].kept == funnel["filter", "question"].entered
    assert funnel["text", "world"].kept == funnel["filter", "world"].entered
    assert funnel["filter", "question"].kept == len(exhausted.questions)
    reasons = Counter(reject.reason for reject in exhausted.read(exhausted.domain.rejects, Reject))
    assert reasons[USED_UP] == funnel["filter", "question"].rejected[USED_UP] > 0
    keys = {key for one in exhausted.questions for key in exhausted.facts[one.world_id].keys(one)}
    assert exhausted.domain.visual_facts == len(keys)


def test_no_question_is_worded_for_a_fact_that_earlier_rounds_used_up(exhausted):
    worded, used_up = set(), set()
    for job in (job for job in exhausted.jobs if job.stage == "filter" and job.shard.startswith("round2/")):
        facts = {world.id: VisualFacts(world) for world in exhausted.read([job.worlds], World)}
        worded |= {facts[q.world_id].ending(q.steps, q.program) for q in exhausted.read([job.questions], Question)}
        used_up |= {use.key for use in exhausted.read([job.earlier], FactUse) if use.questions == 2}
    assert worded
    assert used_up
    assert worded.isdisjoint(used_up)


def test_the_same_build_is_cached_and_another_limit_asks_nothing_anew(exhausted, out, gallery):
    again = Build(out, gallery, count=20_000, max_per_fact=2, per_world=20)
    assert (again.stages_run, again.domain) == (set(), exhausted.domain)
    once = Build(out, gallery, max_per_fact=1, per_world=20)
    assert once.stages_run == {"filter", "facts"}
    assert max(once.endings.values()) == 1


def test_an_estimate_agrees_with_the_build(exhausted):
    assert estimate(exhausted.settings).questions == len(exhausted.questions)


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("count", [{"train": 5, "test": 15}, {"test": 7}], ids=str)
def test_each_split_gets_its_count_and_one_that_is_left_out_gets_none(out, gallery, count, is_open):
    build = Build(out, gallery, count=count, per_world=20 if is_open else 4, open_domain=is_open)
    assert Counter(question.split for question in build.questions) == build.domain.splits == count
    assert build.domain.shortfall is None
    assert estimate(build.settings).questions == len(build.questions)


def test_the_limit_holds_in_a_corpus(out, gallery):
    build = Build(out, gallery, shard_size=8, count=20_000, max_per_fact=1, max_rounds=2, open_domain=True)
    assert len(build.domain.questions) > 1
    assert max(build.endings.values()) == 1
    assert f"{len(build.endings)} distinct visual facts" in build.domain.shortfall


@pytest.mark.parametrize("kind", ["attribute", "count"])
def test_a_corpus_is_asked_only_the_kinds_that_are_wanted(out, gallery, kind):
    build = Build(out, gallery, open_domain=True, kinds={kind: 1, "table": 1})
    assert {question.kind for question in build.questions} == {kind}


def test_the_gate_lets_a_lower_limit_or_count_through_but_not_a_loss(exhausted, out, gallery):
    def objection(before, now):
        settings = now.settings.model_copy(update={"gate": now.settings.gate.model_copy(update={"max_drop": 0.25})})
        return collapse("natural", before.domain, now.domain, settings)

    strict = Build(out, gallery, count=20_000, max_per_fact=1, per_world=20)
    assert len(strict.questions) < 0.75 * len(exhausted.questions)
    assert objection(exhausted, strict) is None
    unlimited = copy(exhausted)
    unlimited.domain = replace(exhausted.domain, max_per_fact=None, visual_facts=None, splits={})
    assert objection(unlimited, strict) is None
    assert objection(exhausted, Build(out, gallery, count={"test": 20_000}, max_per_fact=2, per_world=20)) is None
    assert "fell from" in objection(exhausted, Build(out, gallery, max_per_fact=2, per_world=20))


def test_only_so_many_questions_come_by_one_fact_over_all_rounds():
    first = FactLimit(1)
    for number in range(3):
        first.take(f"ending {number}", "train", ["red", f"ending {number}"])
    second = FactLimit(1, first.endings)
    second.take("ending 3", "train", ["red"])
    with pytest.raises(ItemError, match="4 questions come by"):
        second.take("ending 4", "train", ["red"])
    second.take("ending 4", "train", ["blue"])
    second.take("red", "train", ["red"])


def test_comparisons_are_the_last_to_go_so_that_yes_and_no_stay_even():
    worlds, questions = make([random_photo(number) for number in range(48)], questions={"kinds": KINDS})
    comparisons, log = [one for one in questions if one.kind == "compare"], StageLog("natural", "filter")
    kept, alone = (FactLimit(2).apply(worlds, some, log)[1] for some in (questions, comparisons))
    assert len(kept) < len(questions)
    assert sum(one.kind == "compare" for one in kept) == len(alone) > 0
