"""What a stage kept and lost, counted the same whether it runs as a job or as a plain function."""

from collections import Counter

from hopweave.errors import ItemError
from hopweave.records import Reject
from hopweave.videos import Cue

DOMAIN = "video"


class Ledger:
    """For each unit, in = kept + rejected."""

    def __init__(self, stage: str) -> None:
        self.kept: Counter[str] = Counter(video=0)
        self.rejects: list[Reject] = []
        self._stage = stage

    def keep(self, **units: int) -> None:
        self.kept.update(units)

    def reject(self, unit: str, id: str, error: ItemError) -> None:
        self.rejects.append(
            Reject(domain=DOMAIN, stage=self._stage, unit=unit, id=id, reason=error.reason, detail=error.detail)
        )

    def reject_cue(self, video: str, cue: Cue, error: ItemError) -> None:
        detail = f"{error.detail}: {cue.text}".removeprefix(": ")
        self.reject("cue", f"{video} at {cue.start:g} s", ItemError(error.reason, detail))
