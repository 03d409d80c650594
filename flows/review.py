"""After a refresh has published, this sets out a new sample for human review."""

from prefect import get_run_logger
from prefect.client.schemas.objects import State
from prefect.states import Completed

from hopweave.flows.runner import UNCHANGED, Runner, retryable
from hopweave.manifest import Manifest
from hopweave.services.dataset import Dataset
from hopweave.services.store import Store
from hopweave.settings import Settings
from hopweave.tasks.review.export import refresh_export


def export_for_review(runner: Runner, version: Manifest | None) -> tuple[str | None, str | None]:
    """Returns the export's folder, or else why it failed. The version exists by now, so the run must not fail."""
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
