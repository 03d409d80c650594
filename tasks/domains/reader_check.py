"""This module holds the check that the author of a reader runs on a sample of its format."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from hopweave.config import anchored
from hopweave.errors import ItemError, SettingsError, SourceError
from hopweave.hashing import digest_bytes
from hopweave.settings import Settings, SourceSettings
from hopweave.sources import plugins
from hopweave.sources.base import Files, Skipped, SourceFile, read_group
from hopweave.sources.item_checks import INVALID, repeated
from hopweave.sources.papers.base import Manuscript
from hopweave.sources.plugin_guard import TELL_AUTHOR, Plugin, PluginError
from hopweave.sources.registry import domain_of
from hopweave.tasks.domains.listing import openable
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.stage_log import StageLog

_DAMAGES: dict[str, Callable[[bytes], bytes]] = {
    "empty": lambda content: b"",
    "cut after a third": lambda content: content[: len(content) // 3],
    "cut in half": lambda content: content[: len(content) // 2],
    "cut just before its end": lambda content: content[:-3],
    "not text": lambda content: bytes(range(256)),
}
_FILES_TO_DAMAGE = 10


def check_reader(format: str, path: str | os.PathLike[str], **keys: Any) -> list[Any]:
    """Tests an installed reader on a small sample, and returns the items that it read, for further assertions.

    The reader must give valid items whose ids are distinct and whose photos, videos and pictures exist. It must give
    the same ones twice, and in other processes. It must not crash when a file is empty, cut off or not text.

    Args:
        format: The reader's name, under which its package offers it in the entry point group `hopweave.readers`.
        path: The sample, as a `[[sources]]` entry would give it. No file in it is changed.
        keys: Other keys of that entry, such as `media` or `options`.

    Raises:
        PluginError: The reader has faults, which the message lists.
        SettingsError: The reader cannot be loaded, or the options do not fit it.

    Example:
        >>> photos = check_reader("voc", "tests/sample", options={"keep_difficult": False})
    """
    # Every reader of another package imports this module, and a build should not wait for what only the check needs.
    from hopweave.tasks.domains.registry import pipeline_of

    if domain_of(format):
        raise SettingsError(f'format: "{format}" is built in; give your reader another name')
    kind, _ = plugins.load_class(format)
    given = SourceSettings(domain=kind.domain, format=format, path=os.fspath(path), **keys)
    settings = anchored(Settings(sources=(given,)), Path.cwd())
    (source,) = settings.sources
    (job,) = pipeline_of(source.domain).read_jobs(settings, source.domain)
    opened: dict[str, SourceFile] = {}
    files = {name: _watched(name, file, opened) for name, file in openable(job.listing.files).items()}
    results = _read(job, files)
    items = [item for item in results if not isinstance(item, Skipped)]
    skipped = [item for item in results if isinstance(item, Skipped)]
    log = StageLog(source.domain, job.stage)
    list(job.entries(log))

    faults = [] if items else ["it gives no item"]
    faults += [f"{one.id}: {one.detail}" for one in skipped if one.reason == INVALID]
    faults += [f"two items have the id {id}" for id in repeated(one.id for one in items if getattr(one, "id", None))]
    meant = {one.reason for one in skipped} | {"redirect", "excluded", "malformed cue"}
    faults += [
        f"a build rejects {one.id} as {one.reason}: {one.detail}" for one in log.rejects if one.reason not in meant
    ]
    for name in sorted(opened)[:_FILES_TO_DAMAGE]:
        faults += _faults_on_damage(job, name)
    if not faults and any(repr(results) != other for other in _other_readings(job)):
        faults.append("it gives other items or another order on another run; use no clock, chance or unsorted set")
    if faults:
        raise PluginError("\n- ".join([f'The reader "{format}" fails its check on {path}:', *faults]))
    return items


def _watched(name: str, file: SourceFile, opened: dict[str, SourceFile]) -> SourceFile:
    """Returns the file, which now notes in `opened` that it was used."""

    def open_file() -> BinaryIO:
        return opened.setdefault(name, file).open()

    return SourceFile(file.name, open_file)


def _read(job: ReadJob[Any], files: Files) -> list[Any]:
    """Reads as a build does, where a paper's reader sees only its group, and its tables and figures are then read."""
    reader = Plugin(job.source)
    results: list[Any] = []
    for group in reader.find(job.listing.picked, files):
        visible = {name: files[name] for name in group} if job.reads_later else files
        for item in read_group(reader, group, visible):
            results += _finished(item, str(job.source.format)) if isinstance(item, Manuscript) else [item]
    return results


def _finished(manuscript: Manuscript, format: str) -> list[Any]:
    from hopweave.sources.papers.finish import finish

    return list(finish(manuscript, format, lambda content, suffix: digest_bytes(content) + suffix))


def _reading(job: ReadJob[Any]) -> str:
    return repr(_read(job, openable(job.listing.files)))


def _other_readings(job: ReadJob[Any]) -> Iterator[str]:
    """Reads again here, and then in two workers. Their seeds put a set of strings in different orders."""
    import loky

    yield _reading(job)
    for seed in ("1", "2"):
        with loky.ProcessPoolExecutor(1, env={"PYTHONHASHSEED": seed}) as worker:
            yield worker.submit(_reading, job).result()


def _faults_on_damage(job: ReadJob[Any], name: str) -> Iterator[str]:
    files = openable(job.listing.files)
    with files[name].open() as stream:
        content = stream.read()
    for damage, apply in _DAMAGES.items():
        try:
            _read(job, files | {name: SourceFile(name, partial(BytesIO, apply(content)))})
        except PluginError as error:
            fault = str(error).removesuffix(TELL_AUTHOR)
            yield f"when {name} is {damage}, {fault}; raise ItemError or yield Skipped instead"
            return
        except (SourceError, ItemError):
            continue
