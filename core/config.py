"""This module reads a settings file, and reports each fault with the file, the key and the fix."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from hopweave.decoding import decode_text
from hopweave.errors import SettingsError
from hopweave.sections import Section
from hopweave.settings import Settings
from hopweave.typos import slip_at
from hopweave.validation import root_causes

MAX_SETTINGS_BYTES = 16 * 2**20

# pydantic speaks of Python's types; the user wrote TOML.
_IN_TOML_TERMS = {
    "model_type": "must be a table",
    "dict_type": "must be a table, as in { key = value }",
    "tuple_type": "must be a list, in square brackets",
    "string_type": "must be text, in quotes",
    "too_short": "must not be empty",
    "missing": "is missing; add it",
}


def read_settings(file: Path) -> Settings:
    """The settings in a TOML file, with its relative paths taken from the file's folder."""
    try:
        settings = Settings.model_validate(read_toml(file))
    except ValidationError as error:
        raise SettingsError("\n".join(f"{file}: {explain(fault)}" for fault in root_causes(error))) from None
    return anchored(settings, file.parent)


def write_template(file: Path) -> None:
    """Writes a commented settings file, but never over one that exists."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("xb") as stream:
            stream.write(resources.files("hopweave").joinpath("template.toml").read_bytes())
    except FileExistsError:
        raise SettingsError(f"{file} already exists; edit it, or give another name") from None


def anchored(settings: Settings, folder: Path) -> Settings:
    """The settings with every local path made absolute, so that they mean the same in any process."""

    def locate(location: str | None) -> str | None:
        if location is None or location.startswith("s3://"):
            return location
        # Unlike Path.expanduser, this leaves a name such as "~draft" alone.
        return str((folder / os.path.expanduser(location)).absolute())  # noqa: PTH111

    sources = tuple(
        source.model_copy(update={"path": locate(source.path), "media": locate(source.media)})
        for source in settings.sources
    )
    return settings.model_copy(
        update={"out": locate(settings.out), "prompts": locate(settings.prompts), "sources": sources}
    )


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """Says what to write in place of an unknown name: the closest choice, or else all of them."""
    names = list(choices)
    close = difflib.get_close_matches(wrong.lower(), names, n=1)
    return f'did you mean "{close[0]}"?' if close else f"choose from {', '.join(names)}"


def read_toml(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_SETTINGS_BYTES + 1)
    except FileNotFoundError:
        raise SettingsError(f"{file}: no such file; `hopweave init` writes one") from None
    except OSError as error:
        raise SettingsError(f"{file}: cannot be read as a settings file ({error.strerror})") from None
    if len(content) > MAX_SETTINGS_BYTES:
        raise SettingsError(f"{file}: is over {MAX_SETTINGS_BYTES >> 20} MiB, too large for a settings file")
    try:
        return tomllib.loads(text := decode_text(content))
    except RecursionError:
        raise SettingsError(f"{file}: is nested too deeply for a settings file") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{file}: is not valid TOML: {error}{_slip(text, error)}") from None
    except ValueError as error:
        raise SettingsError(f"{file}: {error}") from None


def _slip(text: str, error: tomllib.TOMLDecodeError) -> str:
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    slip = place and slip_at(text.split("\n")[int(place[1]) - 1], int(place[2]) - 1)
    return f"; it has {slip} there" if slip else ""


def explain(fault: ErrorDetails, within: str | None = None) -> str:
    """Words a fault as its key and the fix. `within` is the key of a table that another package's model checked."""
    location = (within, *fault["loc"]) if within else fault["loc"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location if part != "[key]")[1:]
    if key == "sources" and fault["type"] != "value_error":
        return "sources: needs at least one [[sources]] table, in double brackets, with a path"
    if within and fault["type"] == "extra_forbidden":
        return f"{key}: is not a setting here; remove it"
    return f"{key}: {_fix(fault)}"


def _fix(fault: ErrorDetails) -> str:
    kind = fault["type"]
    if kind == "extra_forbidden":
        return f"is not a setting here; {_suggest_key(fault['loc'])}"
    if kind == "value_error":
        return str(fault["ctx"]["error"])
    if kind == "literal_error":
        expected = fault["ctx"]["expected"]
        choices = re.findall(r"'([^']*)'", expected)
        if not choices:
            return f"must be {expected.lower()}"
        return f'"{fault["input"]}" is not known; {suggest(str(fault["input"]), choices)}'
    return _IN_TOML_TERMS.get(kind) or fault["msg"].replace("Input should", "must").partition(", unable")[0]


def _suggest_key(location: Sequence[int | str]) -> str:
    tables: dict[str, type[Section]] = {"": Settings, **_tables()}
    table, key = str(location[0]) if len(location) > 1 else "", str(location[-1])
    if f"{key}s" in tables[table].model_fields:
        return f'did you mean "{key}s"?'
    # In TOML a key belongs to the last header above it, so a right key in the wrong table is a common slip.
    if key in Settings.model_fields:
        return "move it to the top, above the first table"
    if homes := [name for name, section in tables.items() if key in section.model_fields]:
        return f"move it into the {' or '.join(homes)} table"
    return suggest(key, tables[table].model_fields)


def _tables() -> dict[str, type[Section]]:
    return {
        name: kind
        for name, field in Settings.model_fields.items()
        for kind in (field.annotation, *get_args(field.annotation))
        if isinstance(kind, type) and issubclass(kind, Section)
    }
