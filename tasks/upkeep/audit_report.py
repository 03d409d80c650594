"""This module makes the report of `hopweave audit`: the audit of the tables, and whether the images are whole."""

from msgspec import Struct

from hopweave.services.dataset import Dataset
from hopweave.tasks.upkeep.audit import Audit, audit


class AuditReport(Struct):
    passed: bool
    version: int
    domains: dict[str, Audit]
    missing_images: list[str]
    damaged_images: list[str] = []


def audit_dataset(dataset: Dataset) -> AuditReport:
    domains = audit(dataset.shards, dataset.entries)
    missing, damaged = dataset.missing_images(), dataset.damaged_images()
    passed = not (missing or damaged) and not any(domain.failures for domain in domains.values())
    return AuditReport(passed, dataset.manifest.number, domains, missing, damaged)
