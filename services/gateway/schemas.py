"""This module turns a pydantic class into a JSON schema that strict providers accept."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from hopweave.hashing import digest

Schema = dict[str, Any]

# Strict providers refuse these. The reply is validated against the class anyway.
_DROPPED = ("title", "default", "discriminator", "uniqueItems", "examples")


@dataclass(frozen=True)
class ReplyFormat:
    """The JSON schema of a reply. `is_strict` is False if it has a dictionary with free keys or a fixed tuple."""

    name: str
    schema: Schema
    is_strict: bool
    text: str
    digest: str


@lru_cache(maxsize=256)
def format_of(kind: type[BaseModel]) -> ReplyFormat:
    schema = kind.model_json_schema()
    nodes = list(_nodes(schema))
    for node in nodes:
        _tighten(node)
    name = re.sub(r"[^A-Za-z0-9_-]", "_", kind.__name__)[:64]
    text = json.dumps(schema, separators=(",", ":"), ensure_ascii=False)
    return ReplyFormat(name, schema, all(map(_is_strict, nodes)), text, digest(name, schema))


def _nodes(node: object) -> Iterator[Schema]:
    """Every schema within this one. Walking by keyword keeps a field named "title" from being taken for one."""
    if not isinstance(node, dict):
        return
    yield node
    named = [child for keyword in ("properties", "$defs") for child in node.get(keyword, {}).values()]
    listed = [child for keyword in ("anyOf", "oneOf", "allOf", "prefixItems") for child in node.get(keyword, ())]
    for child in (*named, *listed, node.get("items"), node.get("additionalProperties")):
        yield from _nodes(child)


def _tighten(node: Schema) -> None:
    for keyword in _DROPPED:
        node.pop(keyword, None)
    if "$ref" in node:
        node.pop("description", None)
    if "oneOf" in node:
        node["anyOf"] = node.pop("oneOf")
    if "properties" in node:
        node["required"] = list(node["properties"])
        node["additionalProperties"] = False


def _is_strict(node: Schema) -> bool:
    has_free_keys = node.get("type") == "object" and "properties" not in node
    return bool(node) and not has_free_keys and "prefixItems" not in node
