"""A domain's stages in one process and in memory, for previews and estimates."""

from typing import Any

from hopweave.tasks.dry_run.rehearsal.base import Rehearsal
from hopweave.tasks.dry_run.rehearsal.encyclopedia import EncyclopediaRehearsal
from hopweave.tasks.dry_run.rehearsal.papers import PaperRehearsal
from hopweave.tasks.dry_run.rehearsal.photos import PhotoRehearsal
from hopweave.tasks.dry_run.rehearsal.videos import VideoRehearsal

REHEARSALS: dict[str, type[Rehearsal[Any, Any]]] = {
    "natural": PhotoRehearsal,
    "paper": PaperRehearsal,
    "video": VideoRehearsal,
    "encyclopedia": EncyclopediaRehearsal,
}
