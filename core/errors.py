"""This module defines the errors that Hopweave raises. Each message says what is wrong, where, and what to do."""


class HopweaveError(Exception):
    """A failure that trying again will not mend. Commands print it without a traceback."""


class SettingsError(HopweaveError):
    """A wrong setting or argument, found before any work is done."""


class SourceError(HopweaveError):
    """A source that is missing, in another format or empty. It fails its own domain only."""


class SourceChangedError(SourceError):
    """A source file changed after it was listed. The task is tried again, and nothing is rejected."""


class DatasetError(HopweaveError):
    """A dataset that is missing, damaged or written by a later release."""


class DamageError(DatasetError):
    """One stored file that is missing, or is not what was written. The rest of the dataset may be whole."""


class ItemError(HopweaveError):
    """A fault that affects only one item, which is dropped and recorded in the rejects table."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


class NotSentError(ItemError):
    """An estimate raises this in place of a reply. A stage that would lose the item goes on as if it had passed."""


class ModelError(HopweaveError):
    """A model that cannot be used now: a wrong key or name, a spent quota or cap, or a server that stays down."""


class RefusedError(ModelError):
    """A model whose provider refuses most of a stage's requests."""


class BuildError(HopweaveError):
    """A build that could not run, or in which a domain failed."""
