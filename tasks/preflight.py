"""The checks that come before any work, and that need more than the settings' own types."""

import os
import textwrap
from collections.abc import Sequence
from pathlib import Path

from hopweave.config import anchored, read_settings, suggest
from hopweave.errors import SettingsError, SourceError
from hopweave.services.gateway import check_cap
from hopweave.services.store import Store, is_local
from hopweave.services.versions import latest_version
from hopweave.settings import Settings
from hopweave.sources.registry import check_format


def load_settings(file: str | os.PathLike[str] = "hopweave.toml") -> Settings:
    """The settings in a TOML file. A fault raises `SettingsError`, with the file, the key and the fix."""
    settings = read_settings(Path(file))
    _check_formats(settings, f"{file}: ")
    return settings


def prepare(
    given: Settings | str | os.PathLike[str], domains: Sequence[str] = (), accept: Sequence[str] = ()
) -> Settings:
    """Settings from a file or from code, checked and with absolute paths."""
    if isinstance(given, Settings):
        settings = anchored(given, Path.cwd())
        _check_formats(settings, "")
    else:
        settings = load_settings(given)
    # To accept a published domain that has no source is to drop it.
    latest = latest_version(Store(settings.out)) if set(accept) - set(settings.domains) else None
    droppable = latest.domains.keys() - settings.domains if latest else set()
    domains = [*domains, *(name for name in accept if name not in droppable)]
    if settings.prompts:
        from hopweave.prompts.templates import Prompts

        Prompts(settings.prompts).check()
    if settings.domain_values("encoder", domains):
        from hopweave.services.encoder import check_installed

        check_installed()
    for domain in domains:
        if domain not in settings.domains:
            raise SettingsError(f'no source has the domain "{domain}"; {suggest(domain, settings.domains)}')
    return settings


def check_all(settings: Settings) -> Settings:
    """Finds now what would otherwise stop the build at its first request, its first write, or its last."""
    check_cap(settings.model_names, settings)
    out = settings.out
    if is_local(out):
        nearest = next(path for path in (Path(out), *Path(out).parents) if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise SettingsError(f"out: {nearest} is not a folder that you can write to; choose another")
    latest_version(Store(out))
    return settings


def _check_formats(settings: Settings, where: str) -> None:
    for index, source in enumerate(settings.sources):
        try:
            check_format(source)
        except SettingsError as error:
            raise SettingsError(textwrap.indent(str(error), f"{where}sources[{index}].")) from None
        except SourceError as error:
            raise SettingsError(f"{where}sources[{index}]: {error}") from None
