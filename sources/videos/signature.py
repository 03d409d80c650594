"""This module recognises a video under another name, container or codec."""

from hopweave.sources.photos.fingerprint import fingerprint
from hopweave.sources.videos.footage import Footage
from hopweave.videos import Signature

HEAD_BYTES = 2**20
MAX_DRIFT = 0.5
"""Seconds by which the lengths of two copies may differ."""

_SHARES = (0.15, 0.35, 0.55, 0.75, 0.9)
_MAX_DISTANCE = 6
"""Bits of 64. It is more than for photos, since two copies seldom have a frame at just the same time."""


def signature_of(footage: Footage, head: str) -> Signature:
    """`head` is a hash of the file's size and first bytes."""
    prints = (fingerprint(footage.still(footage.duration * share).picture) for share in _SHARES)
    return Signature(head, footage.duration, ["" if bits is None else f"{bits:016x}" for bits in prints])


def same_video(a: Signature, b: Signature) -> bool:
    """One sample may differ, as it may fall on either side of a cut."""
    if a.head == b.head:
        return True
    alike = sum(
        (int(ours, 16) ^ int(theirs, 16)).bit_count() <= _MAX_DISTANCE
        for ours, theirs in zip(a.looks, b.looks, strict=True)
        if ours and theirs
    )
    return abs(a.duration - b.duration) <= MAX_DRIFT and alike >= len(_SHARES) - 1
