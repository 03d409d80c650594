"""This module is the one route by which a stage reports what it kept and what it rejected."""

from collections import Counter

from msgspec.structs import astuple

from hopweave.errors import ItemError
from hopweave.manifest import Tally
from hopweave.records import Reject


class StageLog:
    """A stage names only the unit, the id and the error. The domain, the stage and the counts are added here."""

    def __init__(self, domain: str, stage: str) -> None:
        self._domain, self._stage = domain, stage
        self._kept: Counter[str] = Counter()
        self._rejects: list[Reject] = []

    def keep(self, **units: int) -> None:
        """Adds to the number kept of each unit, as in `keep(photo=3)`."""
        self._kept.update(units)

    def reject(self, unit: str, id: str, error: ItemError) -> None:
        self._rejects.append(
            Reject(domain=self._domain, stage=self._stage, unit=unit, id=id, reason=error.reason, detail=error.detail)
        )

    @property
    def rejects(self) -> list[Reject]:
        """They are sorted, so that the order in which a stage met them changes no table."""
        return sorted(self._rejects, key=astuple)

    @property
    def tallies(self) -> list[Tally]:
        rejects = self.rejects
        return [
            Tally(
                stage=self._stage,
                unit=unit,
                kept=self._kept[unit],
                rejected=dict(Counter(reject.reason for reject in rejects if reject.unit == unit)),
            )
            for unit in dict.fromkeys([*self._kept, *(reject.unit for reject in rejects)])
        ]
