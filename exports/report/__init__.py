"""This package writes the evaluation report: one self-contained HTML file, and its figures as JSON."""

from hopweave.exports.report.files import read_summary, write_report
from hopweave.exports.report.records import Summary

__all__ = ["Summary", "read_summary", "write_report"]
