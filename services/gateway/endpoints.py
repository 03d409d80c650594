"""This module tracks one model on one server: what the run has learnt of it, and how to explain its faults."""

from dataclasses import dataclass, field

from hopweave.errors import ModelError
from hopweave.services.gateway.breaker import CircuitBreaker
from hopweave.services.gateway.faults import Fault, FaultKind
from hopweave.services.gateway.wire import Dialect

_GO_ON = "Every reply so far is saved: run it again to go on"
_EXPLANATIONS = {
    FaultKind.KEY: ("has no key that it accepts", "Set the provider's variable, such as OPENAI_API_KEY"),
    FaultKind.QUOTA: ("has no quota or credit left", _GO_ON),
    FaultKind.MODEL: (
        "was not found",
        "Check the model's name, and that any api_base ends as its server wants, often /v1",
    ),
    FaultKind.PROVIDER: (
        "names no provider that litellm knows",
        'Write "provider/name", or "openai/name" with api_base for an OpenAI-compatible server',
    ),
    FaultKind.BLIND: ("does not take images", "Choose a vision model"),
    FaultKind.UNREACHABLE: ("cannot be reached", "Check api_base, and that the server is running"),
    FaultKind.THROTTLED: ("keeps saying too many requests", f"Lower the limits under [models]. {_GO_ON}"),
    FaultKind.TRANSIENT: ("keeps failing", f"If it is only slow, raise models.timeout. {_GO_ON}"),
}


@dataclass
class Endpoint:
    model: str
    api_base: str | None
    dialect: Dialect = field(default_factory=Dialect)
    breaker: CircuitBreaker = field(default_factory=CircuitBreaker)
    has_answered: bool = False
    outage: Fault | None = None
    """The fault for which the breaker gave up."""

    @property
    def is_plain(self) -> bool:
        """Whether it speaks OpenAI's protocol at an address of its own, so that litellm has nothing to translate."""
        return self.api_base is not None and (self.model.startswith("openai/") or "/" not in self.model)

    def explain(self, fault: Fault) -> ModelError:
        problem, advice = _EXPLANATIONS[fault.kind]
        if fault.kind is FaultKind.KEY and self.is_plain:
            advice = "Set HOPWEAVE_API_KEY to that server's key"
        where = f" at {self.api_base}" if self.api_base else ""
        return ModelError(f"the model {self.model}{where} {problem} ({fault.summary}). {advice}")
