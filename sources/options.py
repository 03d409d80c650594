"""This module checks a reader's `[sources.options]` against its pydantic model, and keeps their secrets hidden."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import is_dataclass
from typing import Any, get_args, get_origin

from pydantic import AliasChoices, BaseModel, Secret, SecretBytes, SecretStr, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from hopweave.config import explain, suggest
from hopweave.errors import SettingsError
from hopweave.validation import root_causes

HIDDEN = "***"
_SECRET = (Secret, SecretStr, SecretBytes)


def parse_options(model: type[BaseModel], given: Mapping[str, Any]) -> BaseModel:
    """Fills in the model, or raises `SettingsError` with a line for each fault that starts with its key."""
    fields = {key: field for name, field in model.model_fields.items() for key in _keys(name, field)}
    unknown = [] if model.model_config.get("extra") == "allow" else [key for key in given if key not in fields]
    lines = [
        f"options.{key}: is not a setting here; {suggest(key, fields) if fields else 'this reader takes none'}"
        for key in unknown
    ]
    try:
        options = model.model_validate({key: value for key, value in given.items() if key not in unknown})
    except ValidationError as error:
        lines += [explain(fault, within="options") for fault in root_causes(error)]
    if not lines:
        return options
    # The model's own messages may quote what they were given.
    secret = [given.get(key) for key, field in fields.items() if _may_be_secret(field.annotation)]
    raise SettingsError(hide("\n".join(lines), [_text(value) for _, value in _leaves(secret) if value is not None]))


def options_key(options: BaseModel) -> list[object]:
    """Returns the options as JSON values. Secrets are left out, so a new password reads nothing again."""
    return [
        [path, to_jsonable_python(value, serialize_unknown=True)]
        for path, value in _leaves(options)
        if not isinstance(value, _SECRET)
    ]


def secrets_in(options: BaseModel) -> list[str]:
    return [_text(value) for _, value in _leaves(options) if isinstance(value, _SECRET)]


def hide(text: str, secrets: Iterable[str]) -> str:
    """Returns the text without the secrets, whether they stand as they are or as Python quotes them."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, HIDDEN).replace(repr(secret)[1:-1], HIDDEN)
    return text


def _keys(name: str, field: FieldInfo) -> list[str]:
    """Returns the keys under which a field may be given."""
    alias = field.validation_alias
    choices = alias.choices if isinstance(alias, AliasChoices) else [alias or name]
    return [choice if isinstance(choice, str) else str(choice.path[0]) for choice in choices]


def _may_be_secret(kind: object, outer: tuple[object, ...] = ()) -> bool:
    """Says whether a type is a secret, or has one at any depth. `outer` stops a model that holds itself."""
    inner = list(get_args(kind))
    if isinstance(base := get_origin(kind) or kind, type):
        if issubclass(base, _SECRET):
            return True
        inner += [field.annotation for field in getattr(base, "__pydantic_fields__", {}).values()]
    return kind not in outer and any(_may_be_secret(one, (*outer, kind)) for one in inner)


def _text(value: Any) -> str:
    plain = value.get_secret_value() if isinstance(value, _SECRET) else value
    return plain.decode(errors="replace") if isinstance(plain, bytes) else str(plain)


def _leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Yields each single value after its path, in an order that is the same in every process."""
    parts: Iterable[tuple[object, object]]
    if isinstance(value, BaseModel):
        parts = value
    elif isinstance(value, Mapping) or is_dataclass(value):
        parts = (value if isinstance(value, Mapping) else vars(value)).items()
    elif isinstance(value, list | tuple | Set):
        parts = enumerate(sorted(value, key=repr) if isinstance(value, Set) else value)
    else:
        yield path, value
        return
    yield path, None
    for key, inner in parts:
        yield from _leaves(inner, f"{path}.{key}")
