"""This module finds the domains that a backfill has to build."""

from hopweave.services.leases import leases
from hopweave.services.store import Store
from hopweave.services.versions import latest_version
from hopweave.settings import Settings


def unfinished_domains(settings: Settings) -> list[str]:
    """Lists the domains that failed, were held back, were never published, or are in an unfinished build."""
    store = Store(settings.out)
    latest = latest_version(store)
    # A domain that a rollback took out is meant to have no data.
    done = {*latest.domains, *latest.withdrawn} - latest.failures.keys() if latest else set()
    done -= {domain for lease in leases(store) for domain in lease.domains}
    return [domain for domain in settings.domains if domain not in done]
