"""This module removes keys from what servers say, since some repeat the request's headers."""

import os
import re

_SECRET_NAME = re.compile(r"(KEY|KEY_ID|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_KEY_SHAPED = re.compile(r"\bsk-[\w*.-]{4,}|(?<=Bearer )[^\s\"']+|(?<=[?&]key=)[^\s\"'&]+")
# Local servers are given keys like "ollama" or "anything", and those words must survive in a passage.
_SHORTEST_IN_REPLIES = 12
_SHORTEST_IN_ERRORS = 4
_MASK = "[key]"


class Secrets:
    """Masks the keys that were in the environment when it was made."""

    def __init__(self) -> None:
        values = {value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)}
        self._values = sorted(values, key=len, reverse=True)

    def clean_reply(self, text: str) -> str:
        return self._without(text, _SHORTEST_IN_REPLIES)

    def clean_error(self, text: str) -> str:
        return _KEY_SHAPED.sub(_MASK, self._without(text, _SHORTEST_IN_ERRORS))

    def _without(self, text: str, shortest: int) -> str:
        # Half of a surrogate pair can be neither stored nor printed.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        for value in self._values:
            if len(value) >= shortest:
                text = text.replace(value, _MASK)
        return text
