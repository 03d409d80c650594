"""This module defines the `view` command."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer

from hopweave.cli import terminal
from hopweave.cli.options import Out, Version, local
from hopweave.errors import SettingsError


def view(
    out: Out,
    sample: Annotated[str | None, typer.Option(metavar="ID", help="Open this question.")] = None,
    to: Annotated[Path | None, local("FILE", "Write the --sample as one HTML file.")] = None,
    review: Annotated[bool, typer.Option("--review", help="Open the review page.")] = False,
    reviewer: Annotated[str | None, typer.Option(metavar="NAME", help="Who reviews; else the page asks.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 is any.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    version: Version = None,
) -> None:
    """Read and review a dataset in a browser."""
    import threading
    import webbrowser

    from hopweave.exports.viewer import routes, server, standalone
    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.review.queue import review_queue
    from hopweave.tasks.upkeep.audit import audit

    review = review or reviewer is not None
    if to and not sample:
        raise SettingsError("--to writes one sample; say which with --sample ID")
    if review and sample:
        raise SettingsError("a review chooses its own samples; leave out --sample")
    dataset = open_dataset(out, version)
    if to and sample:
        standalone.write_sample(dataset, sample, to)
        terminal.say(f"Wrote {to}.")
        return
    with server.listen(port) as listener:
        application = routes.application(dataset, review_queue, audit)
        place = {"tab": "review" if review else None, "reviewer": reviewer, "id": sample}
        fragment = urlencode({name: value for name, value in place.items() if value})
        address = server.address_of(listener) + (f"#{fragment}" if fragment else "")
        terminal.say(f"Version {dataset.manifest.number} is at {address} (Ctrl-C stops it)")
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve(application, listener)
