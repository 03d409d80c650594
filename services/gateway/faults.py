"""This module classifies failed requests by their status and their message, as providers' statuses differ."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

LONGEST_WAIT_SECONDS = 600


class FaultKind(Enum):
    THROTTLED = auto()
    TRANSIENT = auto()
    UNREACHABLE = auto()
    KEY = auto()
    QUOTA = auto()
    MODEL = auto()
    PROVIDER = auto()
    BLIND = auto()
    TOO_LONG = auto()
    POLICY = auto()
    PICTURE = auto()
    INVALID = auto()


class Fault(Exception):
    """A request that brought no reply. Its text is free of keys."""

    def __init__(self, kind: FaultKind, text: str, retry_after: float | None = None) -> None:
        super().__init__(text)
        self.kind = kind
        self.text = text
        self.retry_after = retry_after

    @property
    def summary(self) -> str:
        return " ".join(self.text.split())[:300]


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_NO_CREDIT = _words(
    r"insufficient[ _](quota|credits?|balance|funds)",
    r"credit balance|(out of|no more|more|not enough) credits|payment required",
    r"budget (has been )?exceeded|(spend|spending|credit) (limit|cap)",
    r"billing[ _](hard[ _]limit|not[ _]active|is not|account)",
    r"account.{0,30}(suspended|deactivated|disabled|not active)",
)
# These are said of a limit per minute too, and then with when to try again.
_OVER_QUOTA = _words("exceeded your current quota", r"usage[ _]limit", r"(monthly|key) limit")
_COMES_BACK = _words("retry in", "try again in", "retryDelay", "per.?minute", "RESOURCE_EXHAUSTED")
_BY_WORDS = {
    FaultKind.TOO_LONG: _words(
        r"context[ _]?(length|window|size)(?! ?deadline)", "(prompt|input) is too long", "maximum model length"
    ),
    FaultKind.POLICY: _words(r"content[ _]?(policy|filter|management)", "moderation", "safety system", "usage polic"),
    FaultKind.KEY: _words(
        r"(invalid|incorrect|missing|no)[ _-](\w+[ _-])?api[ _-]?key",
        r"api[ _]key.{0,20}(not valid|must be set)",
        "missing credentials",
        "AuthenticationError",
    ),
    FaultKind.PROVIDER: _words("LLM Provider NOT provided"),
    FaultKind.BLIND: _words(
        r"(not|n't) support (image|vision|multimodal)",
        r"image.{0,20}(only|not) supported",
        "not a multimodal",
        "missing data required for image",
    ),
    FaultKind.PICTURE: _words(r"(invalid|unsupported)[ _]image", r"(process|decode|load|identify) (the )?image"),
    FaultKind.MODEL: _words(
        r"model.{0,100}(not[ _]found|does not exist)", r"(unknown|invalid|no such|not a valid) model", "model_not_found"
    ),
}
_BY_STATUS = {
    401: FaultKind.KEY,
    402: FaultKind.QUOTA,
    403: FaultKind.KEY,
    404: FaultKind.MODEL,
    405: FaultKind.MODEL,
    413: FaultKind.TOO_LONG,
}
ABOUT_FORMAT = _words("response_format", "json_schema", "json_object", "structured output", "json mode", "grammar")


def fault_of(status: int, text: str, headers: Mapping[str, str]) -> Fault:
    wait = _retry_after({name.lower(): value for name, value in headers.items()})
    return Fault(_kind(status, text, wait), f"HTTP {status}: {text}", wait)


def _kind(status: int, text: str, wait: float | None) -> FaultKind:
    if _NO_CREDIT.search(text) or (_OVER_QUOTA.search(text) and not _COMES_BACK.search(text)):
        return FaultKind.QUOTA
    if status == 429:
        return FaultKind.QUOTA if (wait or 0) > LONGEST_WAIT_SECONDS else FaultKind.THROTTLED
    # Local servers and litellm report lasting faults as 500. The statuses above it come from busy servers and proxies.
    if status in (408, 409, 425) or status > 501:
        return FaultKind.TRANSIENT
    if kind := next((kind for kind, words in _BY_WORDS.items() if words.search(text)), None):
        return kind
    if status >= 500:
        return FaultKind.INVALID if ABOUT_FORMAT.search(text) else FaultKind.TRANSIENT
    return FaultKind.MODEL if 300 <= status < 400 else _BY_STATUS.get(status, FaultKind.INVALID)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Reads how many seconds the server asks us to wait. The standard header holds seconds or a date."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
