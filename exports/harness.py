"""This module holds what the exported tasks for Inspect and for lmms-eval share."""

import inspect
import re
from pathlib import Path

from hopweave import grading, numerals
from hopweave.exports.selection import Selection
from hopweave.records import Question
from hopweave.replies import doubts, marks, markup, objects, parser, thinking, unmarked, wording
from hopweave.scoring.answers import choices_in

_GRADER = thinking, markup, wording, objects, marks, doubts, unmarked, parser, numerals, grading
"""The modules that read and grade a reply, each after those that it imports. No two define the same name."""
_OWN_IMPORT = re.compile(r"^from hopweave\.[\w.]+ import (?:\([^)]*\)|.*)\n", re.MULTILINE)


def key_of(question: Question) -> dict[str, object]:
    """What a reply is graded against, and what results are broken down by."""
    names = "domain", "mode", "hops", "answer", "aliases", "answer_type", "answer_items"
    return {name: getattr(question, name) for name in names}


def choices_of(selection: Selection, question: Question) -> dict[str, object]:
    """The column that multiple choice adds: the options' words, from A on."""
    return {"choices": choices_in(question.question)} if selection.choices else {}


def copy_grading(folder: Path) -> None:
    """Writes Hopweave's own parser and grader as one file, so that the task runs where Hopweave is not installed."""
    source = "\n\n".join(_OWN_IMPORT.sub("", inspect.getsource(module)) for module in _GRADER)
    (folder / "grading.py").write_bytes(source.encode())
