"""This module runs the reader of another package, and makes sure that its faults name that package."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from hopweave.errors import HopweaveError, ItemError, SettingsError, SourceError
from hopweave.settings.sources import SourceSettings
from hopweave.sources.base import Files, Reader, Skipped
from hopweave.sources.item_checks import INVALID, check_types, faults_in, unit_of, wrong_type
from hopweave.sources.options import hide, options_key, parse_options, secrets_in
from hopweave.sources.papers.base import Manuscript, TableLayout
from hopweave.sources.plugins import describe_error, load_class, options_model
from hopweave.sources.videos.base import Track

TELL_AUTHOR = "; tell the package's author"

Result = TypeVar("Result")


class PluginError(SourceError):
    """A reader of another package has crashed, or has given what no reader may give."""


class Plugin(Reader[Any]):
    """This reader stands in for one of another package. It checks all that comes back, and hides secrets."""

    def __init__(self, source: SourceSettings) -> None:
        """Loads the reader that the source's `format` names, or raises `SettingsError` that starts with the key."""
        kind, package = load_class(str(source.format))
        if kind.domain != source.domain:
            fix = f'set domain = "{kind.domain}"'
            raise SettingsError(f'format: "{kind.name}" of {package} is for another domain; {fix}')
        self._title = f'the reader "{kind.name}" of {package}'
        self._secrets: list[str] = []
        with self._guard("checking its options"):
            super().__init__(source, parse_options(options_model(kind), source.options))
        self._secrets = secrets_in(self.options)
        self.key = [kind.name, kind.version, package, options_key(self.options)]
        with self._guard("starting"):
            self._reader = kind(source, self.options)

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        try:
            with self._guard("finding its files"):
                groups = list(self._reader.find(list(names), files))
        except ItemError as error:
            raise SourceError(f"{self.source.path}: {self._title} cannot use it: {error}") from None
        for group in groups:
            is_group = isinstance(group, list | tuple) and group
            if not (is_group and all(isinstance(name, str) and name in files for name in group)):
                raise self._broken(f"found {group!r:.80}, which is not a list of names from `files`")
        if not groups:
            raise SourceError(
                f"{self.source.path}: {self._title} reads none of its {len(names):,} files; check `path` and `format`"
            )
        return groups

    def read(self, names: Sequence[str], files: Files) -> Iterator[Any]:
        doing = f"reading {names[0]}"
        with self._guard(doing):
            for item in self._reader.read(names, files):
                if fault := wrong_type(item, self.source.domain):
                    raise self._broken(f"gave a wrong record for {names[0]}: {fault}")
                if not isinstance(item, Skipped) and (fault := next(faults_in(item), None)):
                    item = Skipped(unit_of(item), getattr(item, "id", None) or names[0], INVALID, fault)
                yield self._guarded(item, doing)

    def _guarded(self, item: object, doing: str) -> Any:
        """Hides the secrets in rejects, and guards the functions by which tables and figures are read later."""
        if isinstance(item, Skipped):
            return Skipped(item.unit, *(hide(text, self._secrets) for text in (item.id, item.reason, item.detail)))
        if isinstance(item, Track):
            return replace(item, faults=[self._guarded(fault, doing) for fault in item.faults])
        if not isinstance(item, Manuscript):
            return item
        drafts = [
            replace(
                draft,
                layout=draft.layout and partial(self._call, draft.layout, TableLayout, doing),
                panels=draft.panels and partial(self._call, draft.panels, list[bytes], doing),
            )
            for draft in item.drafts
        ]
        return replace(item, drafts=drafts)

    def _call(self, function: Callable[[], Result], kind: object, doing: str) -> Result:
        with self._guard(doing):
            result = function()
            check_types(result, kind)
        return result

    @contextmanager
    def _guard(self, doing: str) -> Iterator[None]:
        """The cause of an error is dropped, because Prefect would log it with any secret in it."""
        try:
            yield
        except ItemError as error:
            raise ItemError(hide(error.reason, self._secrets), hide(error.detail, self._secrets)) from None
        except HopweaveError as error:
            kind = type(error) if type(error).__module__.startswith("hopweave.") else SourceError
            raise kind(hide(str(error), self._secrets)) from None
        except (Exception, SystemExit) as error:
            raise self._broken(f"crashed while {doing}: {describe_error(error)}") from None

    def _broken(self, fault: str) -> PluginError:
        return PluginError(hide(f"{self._title} {fault}{TELL_AUTHOR}", self._secrets))
