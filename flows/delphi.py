"""The Delphi flow reads a benchmark, writes and validates chains, applies the verdicts and publishes."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from prefect import flow
from prefect.client.schemas.objects import State

from hopweave.flows.domain import build_whole
from hopweave.flows.refresh import conclude
from hopweave.flows.runner import Runner, current_runner, retryable
from hopweave.manifest import BuildReport, DomainTables
from hopweave.services.leases import safe_from_clean_up
from hopweave.services.store import Store
from hopweave.tasks.delphi.chains import WriteChains
from hopweave.tasks.delphi.ingest import BenchmarkShard, ingest
from hopweave.tasks.delphi.publish import publish_chains
from hopweave.tasks.delphi.settings import DelphiSettings
from hopweave.tasks.job import Outcome
from hopweave.tasks.publishing.notes import note_jobs
from hopweave.tasks.publishing.publish import assemble
from hopweave.tasks.review.apply import Reviewed, reviewed_shards


@flow(name="hopweave-delphi", persist_result=False)
def delphi(accept: Sequence[str] = ()) -> State[BuildReport]:
    """Writes reference steps for a benchmark's questions, and publishes a version if anything has changed."""
    runner = current_runner()
    settings = cast("DelphiSettings", runner.settings)
    store = Store(settings.out)
    with safe_from_clean_up(store) as lease:
        shards = retryable("ingest")(ingest)(settings)
        domains: dict[str, DomainTables] = {}
        finished: list[Outcome] = []
        for name in shards:
            domains[name] = build_whole(runner, store, partial(_domain, runner, settings, name, shards[name]))
            finished += runner.finished
        note_jobs(store, WriteChains.stage, finished, is_complete=True)
        lease.check()
        return conclude(runner, retryable("publish")(publish_chains)(settings, domains, accept))


def _domain(runner: Runner, settings: DelphiSettings, name: str, shards: list[BenchmarkShard]) -> DomainTables:
    chained = runner.run([WriteChains(settings, name, *shard) for shard in shards])
    final = reviewed_shards(settings, name, chained, runner.run)
    return assemble(final, [*chained, *(one for one in final if isinstance(one, Reviewed))], rounds=1, shortfall=None)
