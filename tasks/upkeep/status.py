"""This module gathers what `hopweave status` reports."""

from msgspec import Struct

from hopweave.manifest import Tally, Unanswered, Usage
from hopweave.services.dataset import Dataset
from hopweave.tasks.review.apply import count_verified
from hopweave.tasks.upkeep.versions import VersionStatus, list_versions


class DomainStatus(Struct):
    worlds: int
    questions: int
    splits: dict[str, int]
    verified: int
    rounds: int
    shortfall: str | None
    funnel: list[Tally]
    usage: list[Usage]
    stale: bool
    turnout: list[Unanswered] = []
    visual_facts: int | None = None


class Status(Struct):
    """A dataset's status. `domains` and `failures` describe the version whose number is `version`."""

    version: int
    versions: list[VersionStatus]
    domains: dict[str, DomainStatus]
    failures: dict[str, str]


def status_of(dataset: Dataset) -> Status:
    counts = sorted(dataset.questions(["domain", "split"]).group_by("domain", "split").len().rows())
    domains = {
        name: DomainStatus(
            worlds=domain.world_count,
            questions=domain.question_count,
            splits={split: count for owner, split, count in counts if owner == name},
            verified=sum(count_verified(dataset.store, file) for file in domain.questions),
            rounds=domain.rounds,
            shortfall=domain.shortfall,
            funnel=domain.funnel,
            usage=domain.usage,
            stale=domain.stale,
            turnout=domain.turnout,
            visual_facts=domain.visual_facts,
        )
        for name, domain in dataset.manifest.domains.items()
    }
    return Status(dataset.manifest.number, list_versions(dataset.store), domains, dataset.manifest.failures)
