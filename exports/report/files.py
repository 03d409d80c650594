"""This module writes a report's two files, and reads the JSON one."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from hopweave.errors import HopweaveError, SettingsError
from hopweave.exports.report.page import render
from hopweave.exports.report.records import FORMAT, ReportMethod, Summary
from hopweave.exports.report.summary import summarise
from hopweave.scoring.results import ReplyScore
from hopweave.services.store import Store


class _ReportHeader(msgspec.Struct):
    format: int


def write_report(results: Sequence[ReplyScore], about: dict[str, Any], file: Path) -> Summary:
    """Writes the page to `file`, and the summary beside it as `.json`. `about` holds the settings, as JSON values."""
    if file.suffix.lower() == ".json" or file.is_dir():
        raise SettingsError(f"{file} cannot be the report's page; name an .html file, and the JSON goes beside it")
    if not results:
        raise HopweaveError("there are no results to report; choose a split that has questions")
    summary = summarise(results, about, ReportMethod())
    record = json.dumps(msgspec.to_builtins(summary), ensure_ascii=False, indent=2) + "\n"
    folder = Store(str(file.absolute().parent))
    for path, content in (file.with_suffix(".json"), record), (file, render(summary)):
        # A reply that was cut off may end in half a character.
        folder.write(path.name, content.encode(errors="replace"))
    return summary


def read_summary(file: Path) -> Summary:
    """The summary of a report, given either of its files or an evaluation's folder."""
    file = file / "report.json" if file.is_dir() else file.with_suffix(".json")
    try:
        content = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
        if (found := msgspec.json.decode(content, type=_ReportHeader).format) > FORMAT:
            raise SettingsError(f"{file} is in format {found}, and this release reads up to {FORMAT}; upgrade hopweave")
        return msgspec.json.decode(content, type=Summary)
    except OSError as error:
        raise SettingsError(f"{file} cannot be read ({error.strerror}); give one that `hopweave eval` wrote") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SettingsError(f"{file} is not a report ({error}); give one that `hopweave eval` wrote") from None
