"""This module prints the report of a build and the status of a dataset."""

import shlex
from collections.abc import Sequence

from hopweave.cli.terminal import complain, dollars, say, show_table, to_type
from hopweave.cli.versions import show_versions
from hopweave.graphs.words import counted, plural, size_of
from hopweave.manifest import BuildReport, Tally, Usage
from hopweave.tasks.upkeep.status import Status


def show_build(report: BuildReport) -> None:
    if version := report.version:
        for name, domain in ((name, domain) for name, domain in version.domains.items() if not domain.stale):
            _show_funnel(name, domain.funnel, domain.rounds)
            if len(version.domains) > 1:
                say(f"{name}: {size_of(domain.question_count, domain.visual_facts)}")
            for line in (domain.shortfall or "").splitlines():
                complain(f"{name}: {line}", "warning")
            for row in (row for row in domain.turnout if row.unanswered):
                complain(f"{name}: {row}{'. The next build asks again' if row.refused else ''}", "warning")
        if report.spent or any(domain.usage for domain in version.domains.values()):
            _show_spent(report.spent)
        if report.tasks_run:
            say(f"Tasks: {report.tasks_run:,} run, {report.tasks_cached:,} cached.")
        elif report.tasks_cached:
            say(f"No stage was run again: all {report.tasks_cached:,} tasks were cached.")
        size = f"{size_of(version.question_count, version.visual_facts)}, about {counted(version.world_count, 'world')}"
        news = "Published version" if report.is_new else "Nothing has changed since version"
        say(f"{news} {version.number}: {size}, in {report.out}", "bold green")
        if report.review_export:
            say(f"Questions for people to review are in {report.review_export}")
        if report.review_failure:
            complain(f"the review export could not be written: {report.review_failure}", "warning")
    elif report.spent:
        _show_spent(report.spent)
    for notice in report.notices:
        complain(notice, "warning")
    for name, why in report.failures.items():
        is_stale = report.version is not None and name in report.version.domains
        complain(f"the {name} domain failed{', and keeps its last good data' if is_stale else ''}: {why}")


def show_status(status: Status) -> None:
    show_versions(status.versions)
    for name, domain in status.domains.items():
        _show_funnel(name, domain.funnel, domain.rounds)
        if domain.usage:
            _show_usage(f"{name}: the model replies behind it", domain.usage)
        splits = ", ".join(f"{count:,} {split}" for split, count in domain.splits.items())
        say(f"{name}, in version {status.version}: {size_of(domain.questions, domain.visual_facts)} ({splits})")
        if domain.verified:
            say(f"{domain.verified:,} of them are verified by people.")
        if domain.shortfall:
            say(domain.shortfall, "yellow")
        for row in (row for row in domain.turnout if row.unanswered):
            say(str(row), "yellow")
    for name, why in status.failures.items():
        say(f"{name} {'is stale' if name in status.domains else 'has no data'}: {why}", "bold yellow")


def show_next_steps(out: str) -> None:
    where = shlex.quote(out)
    steps = {
        f"hopweave view {where}": "read it in a browser",
        f"hopweave audit {where}": "prove every question again",
        f"hopweave export {where} --to demo-jsonl": "JSON Lines, with the images",
        "hopweave init": "settings for your own data",
        "prefect server start": "see this run in Prefect's UI",
    }
    say("\nTry next:", "bold")
    for command, purpose in steps.items():
        say(f"  {to_type(command.ljust(max(map(len, steps))))}  # {purpose}")


def _show_funnel(domain: str, funnel: Sequence[Tally], rounds: int) -> None:
    show_table(
        domain if rounds == 1 else f"{domain}, over {rounds} rounds",
        ["stage", "unit", "in", "kept", "why the rest was not"],
        [(tally.stage, plural(tally.unit), tally.entered, tally.kept, _reasons(tally)) for tally in funnel],
    )


def _show_spent(spent: Sequence[Usage]) -> None:
    if not spent:
        say("This run sent no request to a model.")
        return
    _show_usage("Models, in this run", spent)
    requests = sum(row.requests for row in spent)
    tokens = sum(row.input_tokens + row.output_tokens for row in spent)
    priced = [row.dollars for row in spent if row.dollars is not None]
    cost = f"{'' if len(priced) == len(spent) else 'at least '}{dollars(sum(priced))}" if priced else "price unknown"
    say(f"This run sent {counted(requests, 'request')}: {counted(tokens, 'token')}, {cost}.")


def _show_usage(title: str, usage: Sequence[Usage]) -> None:
    show_table(
        title,
        ["stage", "model", "requests", "tokens in", "tokens out", "cost"],
        [(u.stage, u.model, u.requests, u.input_tokens, u.output_tokens, dollars(u.dollars)) for u in usage],
    )


def _reasons(tally: Tally) -> str:
    return "\n".join(f"{count:,} {reason}" for reason, count in tally.rejected.items())
