import csv
import io

import msgspec
import pytest

from hopweave.errors import HopweaveError, SettingsError
from hopweave.services.verdicts import read_verdicts
from hopweave.tasks.review.export import export_to
from hopweave.tasks.review.intake import ImportSummary, import_verdicts
from hopweave.tasks.review.status import review_status
from tests.reviews import Nights, verdict

YES = {"valid": "yes", "unambiguous": "yes", "cross_modal": "yes"}


@pytest.fixture
def nights(tmp_path):
    return Nights(tmp_path / "dataset", size=3)


@pytest.fixture
def fill(nights, tmp_path):
    """Fills in the first rows of the exported sheet, and gives the file as a list."""
    export_to(nights.dataset, tmp_path / "review", "ann")
    blank = list(csv.DictReader(io.StringIO((tmp_path / "review/review.csv").read_text("utf-8-sig"))))

    def fill(*changes):
        with (tmp_path / "filled.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, blank[0])
            writer.writeheader()
            writer.writerows(row | change for row, change in zip(blank, [*changes, {}, {}, {}], strict=False))
        return [tmp_path / "filled.csv"]

    return fill


def test_importing_twice_changes_nothing_and_a_later_verdict_supersedes(nights, fill):
    assert import_verdicts(nights.dataset, fill(YES, YES)) == ImportSummary(added=2, blank=1)
    files = nights.store.files_under("reviews")
    assert import_verdicts(nights.dataset, fill(YES, YES)) == ImportSummary(known=2, blank=1)
    assert nights.store.files_under("reviews") == files
    assert import_verdicts(nights.dataset, fill(YES | {"valid": "no"}, YES)).added == 1
    assert import_verdicts(nights.build(), fill(YES, YES)).added == 0
    status = review_status(nights.dataset)
    assert (status.verdicts, status.superseded, status.total.passed, status.total.rejected) == (3, 1, 1, 1)


def test_a_row_with_only_an_id_is_known_after_its_correction_was_applied(nights, fill):
    files = fill(YES | {"content": "", "correction": "teal"})
    assert import_verdicts(nights.dataset, files).added == 1
    assert import_verdicts(nights.build(), files).added == 0


def test_every_fault_is_named_with_its_row_and_nothing_is_imported(nights, fill):
    with pytest.raises(HopweaveError) as raised:
        import_verdicts(nights.dataset, fill(YES, YES | {"valid": "maybe"}, YES | {"question_id": "1.2E+11"}))
    assert "filled.csv, row 3: valid is 'maybe'" in str(raised.value)
    assert "filled.csv, row 4: no version has the question_id '1.2e+11'" in str(raised.value)
    with pytest.raises(HopweaveError, match="row 2: it names no reviewer"):
        import_verdicts(nights.dataset, fill(YES | {"reviewer": ""}))
    assert read_verdicts(nights.store) == []
    assert import_verdicts(nights.dataset, fill(YES | {"reviewer": ""}), reviewer="bo").added == 1


def test_a_audit_dataset_an_older_version_is_kept(nights, fill, tmp_path):
    files = fill(YES)
    del nights.shards[:2]
    nights.settings = nights.settings.model_copy(update={"gate": type(nights.settings.gate)(max_drop=1)})
    assert import_verdicts(nights.build(), files) == ImportSummary(added=1, blank=2, lapsed=1)
    nights.store.delete(f"versions/{nights.store.names('versions')[0]}")
    with pytest.raises(HopweaveError, match=r"row 3: .*--keep-unknown"):
        import_verdicts(nights.dataset, fill(YES, YES))
    assert import_verdicts(nights.dataset, fill(YES, YES), keep_unknown=True).lapsed == 1


def test_the_pages_lines_keep_their_own_times(nights, tmp_path):
    sample = next(iter(nights.samples.values()))
    lines = [
        verdict(sample, created="2026-01-01T10:00:00Z"),
        verdict(sample, valid=False, created="2026-01-01T11:00+02:00"),
    ]
    (tmp_path / "page.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(lines))
    assert import_verdicts(nights.dataset, [tmp_path / "page.jsonl"] * 2) == ImportSummary(added=2, known=2)
    assert [(one.valid, one.via) for one in read_verdicts(nights.store)] == [(False, "page"), (True, "page")]


def test_an_export_never_overwrites_a_sheet(nights, fill, tmp_path):
    with pytest.raises(SettingsError, match="not an empty folder"):
        export_to(nights.dataset, tmp_path / "review")
