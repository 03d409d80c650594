"""This module finds and imports the readers that other packages offer as entry points."""

import re
import traceback
from importlib.metadata import EntryPoint, entry_points
from inspect import isabstract
from pathlib import PurePath
from typing import Any, get_args, get_type_hints

from pydantic import BaseModel

from hopweave.domains import DomainName
from hopweave.errors import SettingsError
from hopweave.sections import Section
from hopweave.sources.base import Reader

GROUP = "hopweave.readers"


def entry_points_by_name() -> dict[str, list[EntryPoint]]:
    """Returns what the installed packages offer, and imports none of them."""
    offered: dict[str, list[EntryPoint]] = {}
    for entry_point in sorted(entry_points(group=GROUP), key=package_of):
        offered.setdefault(entry_point.name.lower(), []).append(entry_point)
    return offered


def package_of(entry_point: EntryPoint) -> str:
    return f"{entry_point.dist.name} {entry_point.dist.version}" if entry_point.dist else entry_point.module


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
        fault: str | None = f"it cannot be imported: {describe_error(error)}"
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
        is_model = issubclass(options_model(kind), BaseModel)
    except (NameError, TypeError):
        is_model = False
    return None if is_model else "its `options` must be annotated with a pydantic model from the top level of a module"


def options_model(kind: type[Reader[Any]]) -> type[BaseModel]:
    model: type[BaseModel] = get_type_hints(kind)["options"]
    return Section if model is BaseModel else model


def describe_error(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({PurePath(place.filename).name}, line {place.lineno})"
