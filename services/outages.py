"""This module turns the errors of a disk or of S3 into messages that an operator can act on."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from hopweave.errors import DatasetError

_CHECK_KEYS = "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and what they may do"
_UNREACHABLE = {"ConnectionError", "HTTPClientError", "ClientPayloadError", "TimeoutError"}


class StoreError(DatasetError):
    """A disk or an S3 server that fails. Unlike Hopweave's other errors it may pass, so a task is tried again."""


@contextmanager
def explained(root: str, action: str) -> Iterator[None]:
    """Turns a failure of the store into a `StoreError`, except a `FileNotFoundError`, which callers expect."""
    try:
        yield
    except DatasetError:
        raise
    except Exception as error:
        if isinstance(error, FileNotFoundError) and action != "written" and _s3_code(error) != "NoSuchBucket":
            raise
        raise StoreError(f"{root} cannot be {action}: {cause_of(error)}") from None


def is_from_s3(error: BaseException) -> bool:
    """Tells whether an error is botocore's, which s3fs either passes on or wraps in an `OSError`."""
    return any(type(one).__module__.startswith(("botocore", "aiobotocore")) for one in (error, error.__cause__))


def cause_of(error: BaseException) -> str:
    """What went wrong and what to do, without any secret."""
    # By name, since importing botocore would slow down every local command.
    kinds = {kind.__name__ for kind in type(error).__mro__}
    said = _without_secrets(getattr(error, "strerror", None) or str(error) or type(error).__name__).rstrip(".")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"the disk is full ({said}); free some space, as with `hopweave clean`, and run again"
    if _s3_code(error) == "NoSuchBucket":
        return "the bucket does not exist; create it, or correct its name"
    if kinds & {"NoCredentialsError", "PartialCredentialsError"}:
        return "there are no keys for S3; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
    if isinstance(error, PermissionError) and is_from_s3(error):
        return f"S3 refuses access ({said}); {_CHECK_KEYS}"
    if kinds & _UNREACHABLE:
        return f"S3 does not answer ({said}); check the server and AWS_ENDPOINT_URL, and run again"
    return said


def _s3_code(error: BaseException) -> str | None:
    response = getattr(error.__cause__, "response", None)
    return response.get("Error", {}).get("Code") if isinstance(response, dict) else None


def _without_secrets(text: str) -> str:
    """Masks AWS secrets, and cuts each URL down to its host, which drops any password or signature."""
    for name in ("AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
        if secret := os.environ.get(name, "").strip():
            text = text.replace(secret, "***")
    return re.sub(r'(https?://)(?:[^\s"]*@)?([^/\s"]*)[^\s"]*', r"\1\2", text)
