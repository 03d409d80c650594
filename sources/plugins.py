"""This module loads the readers of other packages, and makes sure that their faults name the package."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from inspect import isabstract
from pathlib import PurePath
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel

from hopweave.domains import DomainName
from hopweave.errors import HopweaveError, ItemError, SettingsError, SourceError
from hopweave.sections import Section
from hopweave.settings.sources import SourceSettings
from hopweave.sources.base import Files, Reader, Skipped
from hopweave.sources.item_checks import INVALID, check_types, faults_in, unit_of, wrong_type
from hopweave.sources.options import hide, options_key, parse_options, secrets_in
from hopweave.sources.papers.base import Manuscript, TableLayout
from hopweave.sources.videos.base import Track

GROUP = "hopweave.readers"
TELL_AUTHOR = "; tell the package's author"

Result = TypeVar("Result")


class PluginError(SourceError):
    """A reader of another package has crashed, or has given what no reader may give."""


class Plugin(Reader[Any]):
    """This reader stands in for one of another package. It checks all that comes back, and hides secrets."""

    def __init__(self, kind: type[Reader[Any]], package: str, source: SourceSettings) -> None:
        self._title = f'the reader "{kind.name}" of {package}'
        self._secrets: list[str] = []
        with self._guard("checking its options"):
            super().__init__(source, parse_options(_options_model(kind), source.options))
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
            raise self._broken(f"crashed while {doing}: {_described(error)}") from None

    def _broken(self, fault: str) -> PluginError:
        return PluginError(hide(f"{self._title} {fault}{TELL_AUTHOR}", self._secrets))


def entry_points_by_name() -> dict[str, list[EntryPoint]]:
    """Returns what the installed packages offer, and imports none of them."""
    offered: dict[str, list[EntryPoint]] = {}
    for entry_point in sorted(entry_points(group=GROUP), key=package_of):
        offered.setdefault(entry_point.name.lower(), []).append(entry_point)
    return offered


def package_of(entry_point: EntryPoint) -> str:
    return f"{entry_point.dist.name} {entry_point.dist.version}" if entry_point.dist else entry_point.module


def load(source: SourceSettings) -> Plugin:
    """Returns the reader that a source's `format` names, or raises `SettingsError` that starts with the key."""
    kind, package = load_class(str(source.format))
    if kind.domain != source.domain:
        raise SettingsError(f'format: "{kind.name}" of {package} is for another domain; set domain = "{kind.domain}"')
    return Plugin(kind, package, source)


def load_class(name: str) -> tuple[type[Reader[Any]], str]:
    """Imports the reader of that name, and returns it with its package."""
    offers = entry_points_by_name().get(name)
    if not offers:
        raise SettingsError(f'format: no installed package offers "{name}"')
    if len(offers) > 1:
        raise SettingsError(f'format: {" and ".join(map(package_of, offers))} each offer "{name}"; keep only one')
    package = package_of(offers[0])
    try:
        kind = offers[0].load()
    except (Exception, SystemExit) as error:
        fault: str | None = f"it cannot be imported: {_described(error)}"
    else:
        fault = _fault_in_class(kind) or (None if kind.name == name else f'its `name` is "{kind.name}"')
    if fault:
        raise SettingsError(f'format: the reader "{name}" of {package} is broken, as {fault}; update that package')
    return kind, package


def _fault_in_class(kind: object) -> str | None:
    """Says how a class falls short of the protocol, if it does."""
    if not (isinstance(kind, type) and issubclass(kind, Reader)):
        return "it is not a subclass of hopweave.readers.Reader"
    if isabstract(kind):
        return "it has no method `read`"
    if not isinstance(name := getattr(kind, "name", None), str) or not re.fullmatch(r"[a-z0-9][a-z0-9_.-]*", name):
        return "its `name` must be a word in lower case"
    if getattr(kind, "domain", None) not in get_args(DomainName):
        return f"its `domain` must be one of {', '.join(get_args(DomainName))}"
    if type(getattr(kind, "version", None)) is not int:
        return "its `version` must be a whole number"
    if not isinstance(kind.suffixes, tuple) or (kind.find is Reader.find and not kind.suffixes):
        return "it needs a tuple of `suffixes`, or a method `find`"
    try:
        is_model = issubclass(_options_model(kind), BaseModel)
    except (NameError, TypeError):
        is_model = False
    return None if is_model else "its `options` must be annotated with a pydantic model from the top level of a module"


def _options_model(kind: type[Reader[Any]]) -> type[BaseModel]:
    model: type[BaseModel] = get_type_hints(kind)["options"]
    return Section if model is BaseModel else model


def _described(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({PurePath(place.filename).name}, line {place.lineno})"
