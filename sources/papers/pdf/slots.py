"""This module defines text that has its place in a table's grid."""

from dataclasses import dataclass

from hopweave.sources.papers.pdf.geometry import TextRun


@dataclass
class PlacedText:
    rows: range
    columns: range
    pieces: list[TextRun]
