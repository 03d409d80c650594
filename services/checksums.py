"""This module writes and reads JSON with a checksum, since a changed byte often leaves JSON valid."""

from typing import TypeVar

import msgspec

from hopweave.hashing import digest

CHECKSUM = "checksum"

Value = TypeVar("Value")


def encode_checked(value: object) -> bytes:
    """Encodes a struct or a dict as a JSON object with one more field, which is the checksum of the others."""
    fields = msgspec.json.decode(msgspec.json.encode(value))
    return msgspec.json.encode(fields | {CHECKSUM: digest(fields)})


def decode_checked(content: bytes, kind: type[Value]) -> Value:
    """Decodes JSON, and raises ValueError if it is damaged. An old file with no checksum is taken as it is."""
    try:
        value = msgspec.json.decode(content)
        if isinstance(value, dict) and CHECKSUM in value and value.pop(CHECKSUM) != digest(value):
            raise ValueError("it does not match its checksum")
        return msgspec.convert(value, kind)
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from None
