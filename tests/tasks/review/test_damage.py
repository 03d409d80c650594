"""Verdicts, and the other files of a review, that are damaged or lost."""

import shutil
from pathlib import Path

import pytest

from hopweave.errors import DatasetError
from hopweave.services.verdicts import add_verdicts, read_verdicts
from hopweave.tasks.publishing.notices import notices
from hopweave.tasks.publishing.publish import Publication
from hopweave.tasks.review.export import refresh_export
from hopweave.tasks.review.intake import import_verdicts
from hopweave.tasks.review.plan import read_plan
from hopweave.tasks.review.status import review_status
from hopweave.tasks.upkeep.clean import clean
from tests.damage import altered, deleted, emptied, every_damage
from tests.reviews import Nights, verdict


@pytest.fixture
def nights(tmp_path):
    return Nights(tmp_path / "out")


@pytest.fixture
def sheet(nights, tmp_path):
    """It rejects two questions, and has been imported and applied."""
    file = tmp_path / "sheet.csv"
    rows = [f"{id},no,yes,yes\n" for id in list(nights.samples)[:2]]
    file.write_text("".join(["question_id,valid,unambiguous,cross_modal\n", *rows]))
    import_verdicts(nights.dataset, [file], "ann")
    nights.build()
    return file


@pytest.fixture
def stored(nights, sheet):
    (file,) = Path(nights.store.root).glob("reviews/verdicts/*")
    return file


@every_damage
def test_lost_verdicts_stop_a_build_until_they_are_imported_again(damage, nights, sheet, stored):
    reviewed = nights.dataset.manifest
    damage(stored)
    for command in (nights.build, lambda: review_status(nights.dataset)):
        with pytest.raises(DatasetError, match=f"{stored.name} is (damaged|missing).*import its verdicts again"):
            command()
    import_verdicts(nights.dataset, [sheet], "ann")
    assert nights.build().manifest == reviewed


def test_verdicts_that_are_imported_again_do_not_supersede_later_ones(nights, sheet, stored):
    first = nights.dataset.history()[0]
    sample = next(iter(type(nights.dataset)(nights.store, first).samples()))
    add_verdicts(nights.store, [verdict(sample)])
    emptied(stored)
    import_verdicts(nights.dataset, [sheet], "ann")
    assert nights.build().manifest.question_count == first.question_count - 1


def test_a_file_with_no_receipt_is_checked_and_gets_one(nights, stored):
    """Earlier releases wrote no receipts."""
    receipts, content = stored.parents[1] / "receipts", stored.read_bytes()
    shutil.rmtree(receipts)
    emptied(stored)
    with pytest.raises(DatasetError, match="does not match the digest in its name"):
        read_verdicts(nights.store)
    stored.write_bytes(content)
    nights.build()
    assert [file.stem for file in receipts.iterdir()] == [stored.stem]


def test_copies_and_other_line_ends_are_no_damage(nights, stored):
    before = read_verdicts(nights.store)
    stored.with_name(f"{stored.stem} (conflicted copy).jsonl").write_bytes(stored.read_bytes())
    stored.with_name(f"._{stored.name}").write_bytes(b"\0\5\26\7")
    stored.write_bytes(stored.read_bytes().replace(b"\n", b"\r\n"))
    assert read_verdicts(nights.store) == before


@pytest.mark.parametrize("on_purpose", [True, False])
def test_a_build_says_when_all_verdicts_have_gone(on_purpose, nights, stored):
    before = nights.dataset.manifest
    if on_purpose:
        clean(nights.store, keep=1, also=["reviews/verdicts"])
    else:
        shutil.rmtree(stored.parents[1])
    (notice,) = notices(nights.store, Publication(before, nights.build().manifest, {}))
    assert "rejected or corrected 2 questions of version 2, and those verdicts are gone" in notice


def test_the_number_of_reviewers_is_not_silently_changed(tmp_path):
    nights, file = Nights(tmp_path, reviewers=3), tmp_path / "reviews/settings.json"
    altered(file)
    with pytest.raises(DatasetError, match=r"settings\.json is damaged"):
        read_plan(nights.store)
    deleted(file)
    assert read_plan(nights.store).reviewers == 3


def test_an_emptied_sheet_is_written_again(nights):
    export, _ = refresh_export(nights.dataset, nights.settings.review)
    file = Path(nights.store.root, export.folder, "review.csv")
    content = file.read_bytes()
    emptied(file)
    refresh_export(nights.dataset, nights.settings.review)
    assert file.read_bytes() == content
