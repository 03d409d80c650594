"""This module stores the last build's `[review]` settings, which can change without making a new version."""

from typing import Any

from hopweave.errors import DamageError
from hopweave.services.checksums import decode_checked, encode_checked
from hopweave.services.store import Store
from hopweave.services.versions import latest_version
from hopweave.settings import ReviewSettings

_PATH = "reviews/settings.json"


def read_plan(store: Store) -> ReviewSettings:
    """Reads the stored review settings, or those of the latest version if the file has gone."""
    try:
        return ReviewSettings.model_validate(decode_checked(store.read(_PATH), dict[str, Any]))
    except FileNotFoundError:
        latest = latest_version(store)
        return ReviewSettings.model_validate(latest.settings.get("review", {}) if latest else {})
    except ValueError:
        raise DamageError(f"{store.locate(_PATH)} is damaged; build again to restore it, or delete it") from None


def write_plan(store: Store, plan: ReviewSettings) -> None:
    store.write(_PATH, encode_checked(plan.model_dump(mode="json")))
