"""This module plans what is to be deployed, and checks it all before a server is started or changed."""

import asyncio
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hopweave.errors import SettingsError
from hopweave.services.buckets import ensure_bucket
from hopweave.settings import ScheduleSettings, Settings
from hopweave.tasks.preflight import check_all, prepare


@dataclass(frozen=True)
class Plan:
    """`name` is that of the work pool and the concurrency limit, and begins those of the deployments."""

    name: str
    config: Path
    settings: Settings
    next_run: datetime


def make_plan(config: Path, name: str) -> Plan:
    """Checks the settings, and creates the bucket of `out` if it is missing."""
    if not re.fullmatch(r"(?!prefect)[a-z0-9][a-z0-9-]{0,59}", name):
        raise SettingsError('--name: must be up to 60 small letters, digits and hyphens, and not begin with "prefect"')
    settings = prepare(config)
    next_run = _next_run(settings.schedule, config)
    ensure_bucket(settings.out)
    return Plan(name, config.absolute(), check_all(settings), next_run)


def _next_run(schedule: ScheduleSettings, config: Path) -> datetime:
    """By the server's own reckoning, which also finds a line such as "0 2 30 2 *" that no day matches."""
    from prefect.server.schemas.schedules import CronSchedule

    try:
        (first,) = asyncio.run(CronSchedule(cron=schedule.cron, timezone=schedule.timezone).get_dates(n=1))
    except ValueError:
        raise SettingsError(
            f'{config}: schedule.cron: "{schedule.cron}" names no time; '
            'give the minute, hour, day, month and weekday, such as "0 2 * * *"'
        ) from None
    return first
