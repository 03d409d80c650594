import pytest
from msgspec.structs import replace

from hopweave.services.verdicts import add_verdicts, read_verdicts
from hopweave.tasks.review.decisions import is_same_answer, rule
from hopweave.tasks.review.export import refresh_export
from hopweave.tasks.review.queue import review_queue
from hopweave.tasks.review.status import review_status
from hopweave.tasks.upkeep.audit import audit
from hopweave.tasks.upkeep.clean import clean
from hopweave.tasks.upkeep.status import status_of
from hopweave.verdicts import Verdict, VerdictSubject
from tests.reviews import Nights, verdict


@pytest.fixture
def nights(tmp_path):
    return Nights(tmp_path, size=2)


def test_the_next_version_marks_drops_and_corrects_in_the_one_shard_that_was_reviewed(nights):
    good, bad, wrong = (nights.samples[question.id] for question in nights.shards[0][1][:3])
    before = nights.dataset.manifest.domains["natural"]
    add_verdicts(
        nights.store,
        [
            verdict(good, answer=good[1].answer.upper()),
            verdict(bad, unambiguous=False, note="two benches", answer="no idea"),
            verdict(wrong, valid=False, correction="teal"),
        ],
    )
    dataset = nights.build()
    after = dataset.manifest.domains["natural"]
    assert (len(nights.ran), after.questions[1:]) == (1, before.questions[1:])
    assert nights.samples[good[1].id][1] == replace(good[1], verified=True)
    assert dataset.rejects().select("stage", "id", "reason").rows() == [("review", bad[1].id, "ambiguous")]
    mended = nights.samples[wrong[1].id][1]
    assert (mended.answer, mended.answer_items, mended.answer_origin) == ("teal", ["teal"], "review")
    assert mended.steps == mended.aliases == mended.program == []
    (tally,) = (tally for tally in after.funnel if (tally.stage, tally.unit) == ("review", "question"))
    assert (tally.entered, tally.kept) == (before.question_count, before.question_count - 1)
    assert status_of(dataset).domains["natural"].verified == 2

    found = audit(dataset.shards)["natural"]
    assert (found.failures, found.corrected, found.questions) == ([], 1, after.question_count)
    status = review_status(dataset)
    assert (status.total.passed, status.total.corrected, status.total.rejected, status.lapsed) == (1, 1, 1, 0)
    assert (status.total.pass_rate, status.reviewers["ann"].answered, status.reviewers["ann"].right) == (1 / 3, 2, 1)
    assert (nights.build().manifest.number, nights.ran) == (dataset.manifest.number, [])


def test_a_correction_can_be_judged_in_turn_or_taken_back(nights):
    world, question = sample = next(iter(nights.samples.values()))
    add_verdicts(nights.store, [verdict(sample, valid=False, correction="teal")])
    nights.build()
    add_verdicts(nights.store, [verdict(nights.samples[question.id], "bo", cross_modal=False)])
    assert nights.build().rejects()["reason"].to_list() == ["not cross-modal"]
    add_verdicts(nights.store, [verdict(sample)])
    status = review_status(nights.build())
    assert nights.samples[question.id] == (world, replace(question, verified=True))
    assert (status.verdicts, status.superseded, status.lapsed) == (3, 1, 1)


def test_a_verdict_lapses_when_the_content_changes_and_holds_again_when_it_comes_back(nights):
    worlds, questions = nights.shards[0]
    world, question = sample = nights.samples[questions[0].id]
    add_verdicts(nights.store, [verdict(sample)])
    passages = [replace(passage, text=f"{passage.text} More.") for passage in world.passages]
    nights.shards[0] = [replace(world, passages=passages) if one == world else one for one in worlds], questions
    assert review_status(nights.build()).lapsed == 1
    assert not nights.samples[question.id][1].verified
    assert question.id in {asked.id for _, asked in review_queue(nights.dataset, "ann", 10**6)}
    nights.shards[0] = worlds, questions
    assert review_status(nights.build()).lapsed == 0
    assert nights.samples[question.id][1].verified


def test_clean_up_removes_old_exports_and_verdicts_only_when_told_to(nights):
    old, _ = refresh_export(nights.dataset, nights.settings.review)
    add_verdicts(nights.store, [verdict(next(iter(nights.samples.values())), valid=False)])
    new, _ = refresh_export(nights.build(), nights.settings.review)
    clean(nights.store, keep=1)
    assert nights.store.files_under("reviews/exports") == new.sizes != old.sizes
    assert review_status(nights.dataset).total.rejected == 1
    clean(nights.store, keep=1, also=["reviews/verdicts"])
    assert read_verdicts(nights.store) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_clean_up_spares_an_old_export_whose_sheet_was_filled_in(nights, encoding):
    old, _ = refresh_export(nights.dataset, nights.settings.review)
    sheet = f"{old.folder}/review.csv"
    nights.store.write(
        sheet, nights.store.read(sheet).decode().replace(",,,,,", ",red,yes,yes,yes,", 1).encode(encoding)
    )
    add_verdicts(nights.store, [verdict(next(iter(nights.samples.values())), valid=False)])
    refresh_export(nights.build(), nights.settings.review)
    clean(nights.store, keep=1)
    assert nights.store.files_under(old.folder).keys() == old.sizes.keys()
    clean(nights.store, keep=1, also=["reviews/verdicts"])
    assert not nights.store.files_under(old.folder)


def test_a_build_restores_its_export_but_never_writes_over_a_sheet_that_was_filled_in(nights):
    export, _ = refresh_export(nights.dataset, nights.settings.review)
    sheet, page = f"{export.folder}/review.csv", f"{export.folder}/samples-1.html"
    filled = nights.store.read(sheet).replace(b",,,,,", b",red,yes,yes,yes,")
    nights.store.write(sheet, filled)
    assert refresh_export(nights.dataset, nights.settings.review) == (export, False)
    nights.store.delete(page)
    assert refresh_export(nights.dataset, nights.settings.review) == (export, True)
    assert nights.store.read(sheet) == filled
    nights.store.delete(sheet)
    refresh_export(nights.dataset, nights.settings.review)
    assert nights.store.holds(export.sizes)


@pytest.mark.parametrize(
    ("answer", "expected", "is_same"),
    [
        ("two", "2", True),
        ("1,000", "1000", True),
        ("the rocket and the cat", "cat, rocket", True),
        ("cat", "cat, rocket", False),
        ("12, 39", "39, 12", False),
        ("<0.01", "0.01", False),
        ("\N{BALLOT X}", "\N{CHECK MARK}", False),
    ],
)
def test_a_reviewers_answer_is_graded_as_a_models_is(answer, expected, is_same):
    assert is_same_answer(answer, [expected]) == is_same


@pytest.mark.parametrize(
    ("panel", "ruling"),
    [
        ([{}], ("waiting", "")),
        ([{}, {"valid": False}], ("rejected", "reviewers disagree")),
        ([{}, {}, {"valid": False}], ("passed", "")),
        ([{"correction": " 1.5"}, {}], ("passed", "")),
        ([{"correction": "-1.5"}, {"correction": "-1.5", "valid": False}], ("corrected", "-1.5")),
        ([{"correction": "Teal"}, {"correction": "teal."}], ("corrected", "Teal")),
        ([{"correction": "teal"}, {"correction": "blue"}], ("rejected", "reviewers disagree")),
        ([{"correction": "teal", "unambiguous": False}] * 2, ("rejected", "ambiguous")),
    ],
)
def test_it_takes_a_majority_to_keep_a_question(panel, ruling):
    subject = VerdictSubject(question_id="q", content="c", domain="paper", accepted=("1.5",))
    passing = Verdict(
        question_id="q", content="c", reviewer="", valid=True, unambiguous=True, cross_modal=True, via="csv"
    )
    assert rule(subject, [replace(passing, **fields) for fields in panel], reviewers=2) == ruling
