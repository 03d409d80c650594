"""This module decides which faults are tried again, how often, and after how long."""

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_random_exponential

from hopweave.services.gateway.concurrency import StopSignal
from hopweave.services.gateway.endpoints import Endpoint
from hopweave.services.gateway.faults import LONGEST_WAIT_SECONDS, Fault, FaultKind

# Being throttled gets the most, because a limit per minute must be outlasted.
ATTEMPTS = {FaultKind.THROTTLED: 20, FaultKind.TRANSIENT: 10, FaultKind.UNREACHABLE: 10}
# A server that has never answered is more likely misspelt than restarting.
ATTEMPTS_AT_FIRST_CONTACT = 4
BACKOFF = wait_random_exponential(multiplier=0.25, max=30)


def retrying(endpoint: Endpoint, stop_signal: StopSignal) -> AsyncRetrying:
    def is_spent(state: RetryCallState) -> bool:
        kind = _fault(state).kind
        is_stranger = kind is FaultKind.UNREACHABLE and not endpoint.has_answered
        return state.attempt_number >= (ATTEMPTS_AT_FIRST_CONTACT if is_stranger else ATTEMPTS[kind])

    return AsyncRetrying(retry=_MAY_PASS, stop=is_spent, wait=_wait, sleep=stop_signal.sleep, reraise=True)


_MAY_PASS = retry_if_exception(lambda error: isinstance(error, Fault) and error.kind in ATTEMPTS)


def _wait(state: RetryCallState) -> float:
    """Waits for Retry-After plus a random backoff, so that requests refused together do not return together."""
    return min(_fault(state).retry_after or 0.0, LONGEST_WAIT_SECONDS) + BACKOFF(state)


def _fault(state: RetryCallState) -> Fault:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, Fault)
    return error
