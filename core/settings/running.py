"""The settings that say when and where a build runs, and what it may publish. None of them can change a row."""

import re
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from hopweave.sections import Section, Weight


class GateSettings(Section):
    """`[gate]`: the share of its questions that a domain may lose, a judge leave out, and a cheat get right."""

    max_drop: Weight = Field(default=0.5, le=1)
    max_unjudged: Weight = Field(default=0.1, le=1)
    max_cheat: Weight | None = Field(default=None, le=1)
    max_cheat_rise: Weight = Field(default=0.1, le=1)


class ScheduleSettings(Section):
    """`[schedule]`: when the nightly refresh starts."""

    cron: str = "0 2 * * *"
    timezone: str = "UTC"

    @field_validator("timezone")
    @classmethod
    def _known(cls, name: str) -> str:
        if name != "UTC" and name not in available_timezones():
            raise ValueError('must be the name of a time zone, such as "Europe/Paris"')
        return name


class ClusterSettings(Section):
    """`[cluster]`: the Dask scheduler that runs the shard tasks, in place of this machine's cores."""

    address: str | None = None

    @field_validator("address")
    @classmethod
    def _plain(cls, address: str | None) -> str | None:
        """The messages never repeat the address, because it may hold a secret."""
        if address is None:
            return None
        if re.search(r"[@?]", address):
            raise ValueError("must not hold credentials; Dask reads its TLS files from its own configuration")
        found = re.fullmatch(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):(?P<port>[0-9]{1,5})", address)
        if not found or not 0 < int(found["port"]) < 2**16:
            raise ValueError("must be a Dask scheduler's address, such as tcp://scheduler:8786")
        return address
