"""This module prepares a command's options for validation, and words pydantic's errors for the user."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hopweave.errors import SettingsError

Model = TypeVar("Model", bound=BaseModel)


def only_given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Drops the options that are None, which were not given and so keep their defaults."""
    return {name: value for name, value in options.items() if value is not None}


def listed(given: Iterable[str]) -> list[str]:
    """The names that an option gives, once each and in lower case. It may be repeated, or list them with commas."""
    return list(dict.fromkeys(name.strip().lower() for entry in given for name in entry.split(",")))


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def validated(kind: type[Model], values: Mapping[str, Any], option: Callable[[list[str]], str]) -> Model:
    """Validates settings, or raises with a line per fault. `option` turns the keys to a field into its flag."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        lines = []
        for fault in root_causes(error):
            message = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
            lines.append(f"{option(list(map(str, fault['loc'])))}: {message}")
        raise SettingsError("\n".join(lines)) from None


def root_causes(error: ValidationError) -> list[ErrorDetails]:
    """Lists the faults, without the misleading "too short" that pydantic adds if a list's only item is wrong."""
    return [fault for fault in error.errors() if fault["type"] != "too_short" or not fault["input"]]
