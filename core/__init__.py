"""Proven cross-modal multi-hop questions for vision-language models.

The names in `__all__` are the public API. Each is imported on first use, because every module of the package passes
through this file, and most have no need of Prefect or polars.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hopweave.errors import BuildError, DatasetError, HopweaveError, SettingsError, SourceError
    from hopweave.flows.launch import build
    from hopweave.manifest import BuildReport, Manifest
    from hopweave.prompts.posing import Posing
    from hopweave.records import (
        Description,
        Document,
        Fact,
        Image,
        Node,
        Operation,
        Passage,
        Question,
        Reject,
        Sight,
        Step,
        Vote,
        World,
    )
    from hopweave.services.dataset import Dataset, open_dataset
    from hopweave.services.samples import Sample
    from hopweave.settings import Settings, SourceSettings
    from hopweave.tasks.dry_run.preview import preview
    from hopweave.tasks.preflight import load_settings

__all__ = [
    "BuildError",
    "BuildReport",
    "Dataset",
    "DatasetError",
    "Description",
    "Document",
    "Fact",
    "HopweaveError",
    "Image",
    "Manifest",
    "Node",
    "Operation",
    "Passage",
    "Posing",
    "Question",
    "Reject",
    "Sample",
    "Settings",
    "SettingsError",
    "Sight",
    "SourceError",
    "SourceSettings",
    "Step",
    "Vote",
    "World",
    "build",
    "load_settings",
    "open_dataset",
    "preview",
]

_HOMES = {
    "errors": ("BuildError", "DatasetError", "HopweaveError", "SettingsError", "SourceError"),
    "flows.launch": ("build",),
    "manifest": ("BuildReport", "Manifest"),
    "prompts.posing": ("Posing",),
    "records": (
        "Description",
        "Document",
        "Fact",
        "Image",
        "Node",
        "Operation",
        "Passage",
        "Question",
        "Reject",
        "Sight",
        "Step",
        "Vote",
        "World",
    ),
    "services.dataset": ("Dataset", "open_dataset"),
    "services.samples": ("Sample",),
    "settings": ("Settings", "SourceSettings"),
    "tasks.dry_run.preview": ("preview",),
    "tasks.preflight": ("load_settings",),
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
