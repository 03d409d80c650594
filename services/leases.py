"""This module keeps clean-up and builds from running at once, on a store that has no locks.

Each writes its own lease first, and then looks for the other's. So of two that start together, at least one sees the
other: clean-up then stands down, and a build waits.

A lease is an empty file whose name says it all, because clean-up must be able to take one on a full disk.
"""

import logging
import re
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Literal

from hopweave.errors import BuildError
from hopweave.services.outages import StoreError
from hopweave.services.store import Store

LIFETIME_SECONDS = 300
RENEW_SECONDS = 30.0
POLL_SECONDS = 2.0

Purpose = Literal["build", "clean"]

_NAME = re.compile(r"(?P<purpose>build|clean)-(?P<owner>[0-9a-f]{32})-(?P<expires>\d+)(?P<domains>(-\w+)*)")


@dataclass(frozen=True)
class Lease:
    """A claim on the store until it `expires`. An unfinished build leaves one, which tells a backfill what to do."""

    purpose: str
    owner: str
    expires: int
    domains: tuple[str, ...]

    @property
    def path(self) -> str:
        return "leases/" + "-".join([self.purpose, self.owner, str(self.expires), *self.domains])

    @property
    def is_live(self) -> bool:
        return time.time() < self.expires


class LeaseKeeper:
    """Renews a lease for as long as its owner works."""

    def __init__(self, store: Store, purpose: Purpose, domains: Sequence[str]) -> None:
        self._lease = Lease(purpose, uuid.uuid4().hex, 0, tuple(domains))
        self._store = store
        self._written: list[str] = []
        self._lapsed = False
        self._done = threading.Event()
        self._extend()
        self._renewer = threading.Thread(target=self._renew, daemon=True)
        self._renewer.start()

    def check(self) -> None:
        """Raises if there was a moment when others took the owner for dead."""
        if self._lapsed or not self._lease.is_live:
            raise BuildError(
                f"this {self._lease.purpose} lost its lease on {self._store.root} for a time; run it again"
            )

    def others(self, purpose: Purpose) -> set[str]:
        """The other owners that are at work."""
        live = {lease.owner for lease in leases(self._store) if lease.purpose == purpose and lease.is_live}
        return live - {self._lease.owner}

    def release(self, is_finished: bool) -> None:
        self._done.set()
        self._renewer.join()
        # If the store is what failed, that error is the one to report, and the lease runs out by itself.
        with suppress(StoreError):
            if self._lease.domains and not is_finished:
                self._store.write(replace(self._lease, expires=0).path, b"")
            for path in self._written:
                self._store.delete(path)

    def _renew(self) -> None:
        while not self._done.wait(RENEW_SECONDS):
            # The next try may well succeed, and `check` tells if it came too late.
            with suppress(StoreError):
                self._extend()
                # Two stay, since a listing that is under way may miss both a new file and one that has just gone.
                while len(self._written) > 2:
                    self._store.delete(self._written[0])
                    del self._written[0]

    def _extend(self) -> None:
        renewed = replace(self._lease, expires=int(time.time()) + LIFETIME_SECONDS)
        self._store.write(renewed.path, b"")
        self._lapsed |= bool(self._written) and not self._lease.is_live
        self._lease = renewed
        if renewed.path not in self._written:
            self._written.append(renewed.path)


def leases(store: Store) -> list[Lease]:
    """Lists the store's leases. An owner may have several, of which the later ones are renewals."""
    names = filter(None, map(_NAME.fullmatch, store.names("leases")))
    return [Lease(n["purpose"], n["owner"], int(n["expires"]), tuple(n["domains"].split("-")[1:])) for n in names]


@contextmanager
def holding(store: Store, purpose: Purpose, domains: Sequence[str] = ()) -> Iterator[LeaseKeeper]:
    keeper, is_finished = LeaseKeeper(store, purpose, domains), False
    try:
        yield keeper
        is_finished = True
    finally:
        keeper.release(is_finished)


@contextmanager
def safe_from_clean_up(store: Store, domains: Sequence[str] = ()) -> Iterator[LeaseKeeper]:
    """Holds off clean-up, after waiting for one under way. On success it clears its domains from dead leases."""
    with holding(store, "build", domains) as keeper:
        if keeper.others("clean"):
            logging.getLogger(__name__).warning("Waiting for a clean-up of %s to end.", store.root)
            while keeper.others("clean"):
                time.sleep(POLL_SECONDS)
        yield keeper
        # The work is published by now, and the run must not say otherwise.
        with suppress(StoreError):
            _take_over(store, domains)


def _take_over(store: Store, domains: Sequence[str]) -> None:
    for dead in (lease for lease in leases(store) if not lease.is_live):
        left = replace(dead, domains=tuple(domain for domain in dead.domains if domain not in domains))
        if left.domains:
            store.write(left.path, b"")
        if not left.domains or left != dead:
            store.delete(dead.path)
