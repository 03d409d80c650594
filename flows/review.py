"""Human review in a refresh: verdicts are applied before a domain is published, and a new sample is set out after."""

from prefect import get_run_logger
from prefect.client.schemas.objects import State
from prefect.states import Completed

from hopweave.flows.runner import UNCHANGED, Runner, retryable
from hopweave.flows.steps import Steps
from hopweave.manifest import Manifest
from hopweave.services.dataset import Dataset
from hopweave.services.store import Store
from hopweave.settings import Settings
from hopweave.tasks.job import Outcome
from hopweave.tasks.review.apply import reviewed_shards
from hopweave.tasks.review.export import refresh_export


def apply_verdicts(steps: Steps, shards: list[Outcome]) -> list[Outcome]:
    """The same shards, but for those that have a question with a verdict."""
    return reviewed_shards(*steps.scope, shards, steps.run)


def export_for_review(runner: Runner, version: Manifest | None) -> tuple[str | None, str | None]:
    """The export's folder, or else why it failed. The version exists by now, and the run must not say otherwise."""
    try:
        return runner.submit(_export, runner.settings, version).result() if version else None, None
    except Exception as error:
        get_run_logger().warning("The review export could not be written: %s", error)
        return None, str(error)


@retryable("review export")
def _export(settings: Settings, version: Manifest) -> State[str | None]:
    store = Store(settings.out)
    export, is_new = refresh_export(Dataset(store, version), settings.review)
    folder = store.locate(export.folder) if export.samples else None
    news = f"{export.samples} questions await review in {folder}." if folder else "No question awaits review."
    return Completed(name="Completed" if is_new else UNCHANGED, message=news, data=folder)
