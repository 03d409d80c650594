"""The read stage of a source, run in memory."""

from hopweave.settings import Settings
from hopweave.tasks.stage_log import StageLog


def entries_of(stage, source, out="/nowhere"):
    """Returns the entries, and then the rejects."""
    log = StageLog(source.domain, "read")
    job = stage(Settings(out=str(out), sources=[source]), source.domain, "source0", source)
    return list(job.entries(log)), log.rejects
