"""This module pauses an endpoint while nearly all requests to it fail, and gives up if it does not recover."""

import time
from collections import deque

WINDOW = 20
FAILED_SHARE = 0.8
PAUSES_SECONDS = (1.0, 2.0, 4.0, 8.0, 16.0)


class CircuitBreaker:
    def __init__(self) -> None:
        self._failed: deque[bool] = deque(maxlen=WINDOW)
        self._trips = 0
        self._tripped_at = 0.0
        self._resume_at = 0.0

    @property
    def is_broken(self) -> bool:
        return self._trips > len(PAUSES_SECONDS)

    @property
    def wait(self) -> float:
        """Seconds until the next request may go."""
        return max(0.0, self._resume_at - time.monotonic())

    def pause(self, seconds: float) -> None:
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def record(self, sent_at: float, *, failed: bool) -> None:
        # One short outage fails everything in flight, and must count as one trip.
        if sent_at < self._tripped_at or self.is_broken:
            return
        self._failed.append(failed)
        if len(self._failed) < WINDOW:
            return
        if sum(self._failed) < FAILED_SHARE * WINDOW:
            self._trips = 0
            return
        self._failed.clear()
        self._tripped_at = time.monotonic()
        self._trips += 1
        if not self.is_broken:
            self.pause(PAUSES_SECONDS[self._trips - 1])
