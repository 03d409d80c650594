"""This module publishes the chains as a version of an ordinary dataset."""

from collections.abc import Collection, Mapping

from hopweave.manifest import DELPHI, DomainTables
from hopweave.records import Reject
from hopweave.services.store import Store
from hopweave.services.tables import read_table
from hopweave.tasks.delphi.settings import DelphiSettings
from hopweave.tasks.publishing.funnel import nothing_left
from hopweave.tasks.publishing.merge import BuildResult
from hopweave.tasks.publishing.publish import Publication, publish_run


def publish_chains(
    settings: DelphiSettings, domains: Mapping[str, DomainTables], accept: Collection[str] = ()
) -> Publication:
    """Adds a version if anything has changed. No gate holds it back, since reviewers may reject any share."""
    store = Store(settings.out)
    if not any(domain.question_count for domain in domains.values()):
        files = (file for domain in domains.values() for file in domain.rejects)
        rejects = [one for file in files for one in read_table(store, file, Reject) if one.unit == "question"]
        raise nothing_left("no chain was kept, so nothing was published:", rejects)
    return publish_run(
        BuildResult(settings, {DELPHI: settings.method}, list(domains), domains, {}, accept, has_gate=False)
    )
