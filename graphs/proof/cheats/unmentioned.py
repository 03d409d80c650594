"""This module scores a reader who takes an option that the passages never mention, and looks at nothing."""

from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.proof.cheats.counts import chance
from hopweave.graphs.routes.index import RouteIndex
from hopweave.graphs.routes.sights import SHOWS


def unmentioned_option(trace: Trace) -> float | None:
    """Gives that reader's chance, if the question asks which of some things a photo shows."""
    *_, look, read = trace.program
    if read != NAME or look.predicate != SHOWS or not look.look:
        return None
    options, routes = [str(sight.name) for sight in look.look], trace.graph.index(RouteIndex)
    return chance(trace.answer, [option for option in options if not routes.is_mentioned(option)] or options)
