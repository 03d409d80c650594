"""These commands make a dataset."""

import shlex
from typing import Annotated

import typer

from hopweave.cli import terminal
from hopweave.cli.options import DEFAULT_CONFIG, DONE, FAILED, Config, Domains, Verbose, option
from hopweave.errors import SettingsError

Accept = Annotated[
    list[str] | None,
    typer.Option(metavar="D", help="Publish a domain that the gate or a rollback holds back."),
]


def demo(out: Annotated[str, option("URL", "A folder or an s3:// URL.")] = "hopweave-demo") -> None:
    """Build a small dataset, with nothing to download or configure."""
    from hopweave.cli.reports import show_build, show_next_steps
    from hopweave.cli.samples import show_modes, show_samples
    from hopweave.flows.launch import launch
    from hopweave.tasks.demo import demo_modes, demo_samples, demo_settings

    with demo_settings(out) as settings, terminal.progress() as listener:
        report = launch(settings, listener=listener)
    if not report.failures:
        show_samples(demo_samples(report.out), root=out)
        show_modes(demo_modes(report.out))
    show_build(report)
    if report.failures:
        raise typer.Exit(FAILED)
    show_next_steps(out)


def init(config: Config = DEFAULT_CONFIG) -> None:
    """Write a commented settings file."""
    from hopweave.config import write_template

    write_template(config)
    named = "" if config == DEFAULT_CONFIG else f" {shlex.quote(str(config))}"
    preview = terminal.to_type(f"hopweave build{named} --preview 3")
    terminal.say(f"Wrote {config}. Point its `path` at your annotations, then try: {preview}")


def build(
    config: Config = DEFAULT_CONFIG,
    domain: Domains = None,
    accept: Accept = None,
    preview: Annotated[int | None, typer.Option(min=1, metavar="N", help="Print N samples; publish nothing.")] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Predict requests and cost; send nothing.")] = False,
    verbose: Verbose = False,
) -> None:
    """Run the pipeline, and publish a version if anything has changed."""
    from hopweave.cli.reports import show_build
    from hopweave.cli.samples import show_preview
    from hopweave.flows.launch import launch
    from hopweave.tasks.dry_run.preview import preview as make_preview
    from hopweave.tasks.preflight import prepare

    if estimate and preview:
        raise SettingsError("--preview may ask a model, and --estimate sends nothing; give one of them")
    domains, accepted = domain or [], accept or []
    settings = prepare(config, domains, accepted)
    if estimate:
        from hopweave.cli.estimates import show_estimate
        from hopweave.tasks.dry_run.estimate import estimate as predict

        show_estimate(predict(settings, domains))
        return
    if preview:
        show_preview(make_preview(settings, preview, domains=domains), asked=preview)
        return
    with terminal.progress() as listener:
        report = launch(settings, domains, accepted, listener=listener, verbose=verbose)
    show_build(report)
    raise typer.Exit(FAILED if report.failures else DONE)


def backfill(
    config: Config = DEFAULT_CONFIG, domain: Domains = None, accept: Accept = None, verbose: Verbose = False
) -> None:
    """Finish the domains that failed, and run no other."""
    from hopweave.cli.reports import show_build
    from hopweave.flows.launch import launch
    from hopweave.tasks.preflight import prepare
    from hopweave.tasks.upkeep.backfill import unfinished_domains

    domains, accepted = domain or [], accept or []
    settings = prepare(config, domains, accepted)
    if not (domains or accepted or unfinished_domains(settings)):
        terminal.say("No domain has failed, so there is nothing to backfill.")
        return
    with terminal.progress() as listener:
        report = launch(settings, domains, accepted, flow="backfill", listener=listener, verbose=verbose)
    show_build(report)
    raise typer.Exit(FAILED if report.failures else DONE)
