"""This module defines the `versions` commands and `clean`, and prints their results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from rich.filesize import decimal

from hopweave.cli import terminal
from hopweave.cli.help import group
from hopweave.cli.options import AsJson, Out

if TYPE_CHECKING:
    from hopweave.tasks.upkeep.versions import VersionStatus

app = group("List, compare, pin and roll back versions.")

Number = Annotated[int, typer.Argument(metavar="VERSION", min=1, help="A version's number.")]


@app.command("list")
def list_(out: Out, as_json: AsJson = False) -> None:
    """List the versions, oldest first."""
    from hopweave.services.store import open_store
    from hopweave.tasks.upkeep.versions import list_versions

    show = terminal.show_json if as_json else show_versions
    show(list_versions(open_store(out)))


@app.command()
def compare(
    out: Out,
    before: Annotated[int, typer.Argument(metavar="OLD", min=1, help="A version's number.")],
    after: Annotated[int | None, typer.Argument(metavar="NEW", min=1, help="The latest, if left out.")] = None,
    as_json: AsJson = False,
) -> None:
    """Count the questions that were added, removed and changed, and name the settings that differ."""
    from hopweave.services.store import open_store
    from hopweave.services.versions import find_version
    from hopweave.tasks.upkeep.compare import compare as compare_versions

    store = open_store(out)
    found = compare_versions(store, find_version(store, before), find_version(store, after))
    if as_json:
        terminal.show_json(found)
        return
    terminal.show_table(
        f"Questions, from version {found.before} to {found.after}",
        ["domain", "before", "after", "added", "removed", "changed", "unchanged"],
        [(name, c.before, c.after, c.added, c.removed, c.changed, c.unchanged) for name, c in found.domains.items()],
    )
    for key, (old, new) in found.settings.items():
        terminal.say(f"{key}: {old} -> {new}")


@app.command()
def pin(out: Out, number: Number) -> None:
    """Keep a version through every clean-up."""
    from hopweave.services.store import open_store
    from hopweave.tasks.upkeep.versions import pin as set_pin

    set_pin(open_store(out), number)
    terminal.say(f"Version {number} is pinned. Commands read it with --version {number}.")


@app.command()
def unpin(out: Out, number: Number) -> None:
    """Let clean-up remove a version again."""
    from hopweave.services.store import open_store
    from hopweave.tasks.upkeep.versions import pin as set_pin

    set_pin(open_store(out), number, pinned=False)
    terminal.say(f"Version {number} is not pinned.")


@app.command()
def rollback(out: Out, number: Number) -> None:
    """Publish an earlier version's data again, as the latest."""
    from hopweave.services.store import open_store
    from hopweave.tasks.upkeep.versions import count_rejected, roll_back

    store = open_store(out)
    version = roll_back(store, number)
    terminal.say(f"Published version {version.number}, with the data of version {number}.")
    if rejected := count_rejected(store, version):
        terminal.complain(
            f"reviewers have since rejected {rejected:,} of its questions; the next build drops them, "
            "unless that would give just what was rolled back",
            "warning",
        )


def clean(
    out: Out,
    keep: Annotated[int, typer.Option(min=1, metavar="N", help="Keep the last N versions, and pinned ones.")] = 7,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would go, and remove nothing.")] = False,
    replies: Annotated[bool, typer.Option("--replies", help="Also remove every paid model reply.")] = False,
    verdicts: Annotated[bool, typer.Option("--verdicts", help="Also remove every reviewer's verdict.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remove old versions, and the files that nothing needs any more."""
    from hopweave.services.store import open_store
    from hopweave.tasks.upkeep.clean import clean as clean_store

    also = ["replies"] * replies + ["reviews/verdicts"] * verdicts
    report = clean_store(open_store(out), keep, dry_run=dry_run, also=also)
    if as_json:
        terminal.show_json(report)
    elif report.builds_running:
        terminal.complain("a build is running and may need any file, so nothing is removed; try later", "warning")
    else:
        if rows := [(name, count, decimal(report.bytes[name])) for name, count in report.files.items() if count]:
            terminal.show_table("Would be removed" if dry_run else "Removed", ["folder", "files", "size"], rows)
        elif not report.damage:
            terminal.say("There is nothing to remove.")
        for label, numbers in {"kept": report.kept_versions, "not kept": report.removed_versions}.items():
            terminal.say(f"Versions {label}: {', '.join(map(str, numbers)) or 'none'}")
    for damage in report.damage:
        terminal.complain(f"every table and image is kept, since it is not known which are needed: {damage}", "warning")


def show_versions(versions: Sequence["VersionStatus"]) -> None:
    terminal.show_table(
        "Versions",
        ["version", "id", "created (UTC)", "worlds", "questions", "visual facts", "notes"],
        [
            (v.number, v.id[:8], f"{v.created:%Y-%m-%d %H:%M}", v.worlds, v.questions, v.visual_facts or "", _notes(v))
            for v in versions
        ],
    )


def _notes(version: "VersionStatus") -> str:
    notes = ["pinned"] * version.pinned + [f"{domain} failed" for domain in version.failed]
    return ", ".join([*notes, f"restores {version.restores}"] if version.restores else notes)
