"""This module defines `status` and `audit`, the commands that report on a dataset."""

import typer

from hopweave.cli import terminal
from hopweave.cli.options import DONE, FAILED, AsJson, Out, Version


def status(out: Out, version: Version = None, as_json: AsJson = False) -> None:
    """Show a dataset's versions, its counts, and its rejects by reason."""
    from hopweave.cli.reports import show_status
    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.upkeep.status import status_of

    show = terminal.show_json if as_json else show_status
    show(status_of(open_dataset(out, version)))


def audit(out: Out, version: Version = None, as_json: AsJson = False) -> None:
    """Prove every question again from the published files, and score the shortcuts."""
    from hopweave.cli.audits import show_audit
    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.upkeep.audit_report import audit_dataset

    report = audit_dataset(open_dataset(out, version))
    show = terminal.show_json if as_json else show_audit
    show(report)
    raise typer.Exit(DONE if report.passed else FAILED)
