"""This module makes the stable hashes behind ids, cache keys, splits and random choices, in any order of work."""

import hashlib
import random

import msgspec

_encode = msgspec.json.Encoder(order="deterministic").encode


def digest(*parts: object) -> str:
    """24 hex digits that depend only on the JSON value of the parts."""
    return hashlib.blake2b(_encode(parts), digest_size=12).hexdigest()


def digest_bytes(content: bytes) -> str:
    """The name under which a file's content is stored."""
    return hashlib.sha256(content).hexdigest()[:32]


def fraction(*parts: object) -> float:
    """Hashes the parts to a number in [0, 1), with an even spread."""
    return int(digest(*parts)[:13], 16) / 16**13


def seeded(*parts: object) -> random.Random:
    """Gives a random generator seeded by the parts, so that no decision disturbs another."""
    return random.Random(int(digest(*parts), 16))
