"""This module posts to any provider through litellm. Importing it takes seconds."""

import gc
import logging
import os
from collections.abc import Mapping

import msgspec

from hopweave.services.gateway.faults import Fault, FaultKind, fault_of
from hopweave.services.gateway.secrets import Secrets
from hopweave.services.gateway.wire import Body, ChatResponse

# litellm reads these on import. Without them it downloads its tables, and loads any .env file that it finds.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm

for _name, _value in {"telemetry": False, "suppress_debug_info": True, "disable_hf_tokenizer_download": True}.items():
    setattr(litellm, _name, _value)
# Its log repeats what servers say, keys included.
logging.getLogger("LiteLLM").disabled = True
# Its modules are many and stay for good, and the collector would walk them all again and again.
gc.freeze()

# Retrying is the gateway's job, since it counts against the limits.
_OPTIONS = {"num_retries": 0, "max_retries": 0, "no-log": True}
_NO_CONNECTION = ("Cannot connect to host", "Connection error", "Connection refused", "connection attempts failed")


class LitellmTransport:
    def __init__(self, timeout: float, secrets: Secrets) -> None:
        self._timeout = timeout
        self._secrets = secrets

    async def post(self, model: str, api_base: str | None, body: Body) -> ChatResponse:
        try:
            response = await litellm.acompletion(
                model=model, api_base=api_base, timeout=self._timeout, **_OPTIONS, **body
            )
            return msgspec.convert(response, ChatResponse, from_attributes=True)
        except Exception as error:
            # litellm's errors have no base class of their own.
            fault = self._fault(error)
        # Raised out here, so that the error that may hold a key is not its context.
        raise fault

    async def close(self) -> None:
        await litellm.close_litellm_async_clients()  # type: ignore[attr-defined,no-untyped-call,unused-ignore]

    def _fault(self, error: Exception) -> Fault:
        text = self._secrets.clean_error(str(error))
        if any(words in text for words in _NO_CONNECTION):
            return Fault(FaultKind.UNREACHABLE, text)
        status = getattr(error, "status_code", None)
        return fault_of(status if isinstance(status, int) else 500, text, _headers(error))


def _headers(error: Exception) -> Mapping[str, str]:
    response = getattr(error, "response", None)
    return getattr(error, "litellm_response_headers", None) or getattr(response, "headers", None) or {}
