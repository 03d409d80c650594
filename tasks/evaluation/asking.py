"""This module puts a shard of questions to one model."""

from collections.abc import Sequence

from msgspec import Struct

from hopweave.identity import WorldQuestion
from hopweave.requests import Request
from hopweave.services.gateway import Account
from hopweave.tasks.evaluation.corpus import CorpusContext
from hopweave.tasks.evaluation.runs import EvaluationRun

SHARD_SIZE = 100


class Prediction(Struct, kw_only=True, omit_defaults=True):
    """A row of a predictions file. A reply that has a `fault` is scored on whatever text it has."""

    id: str
    model: str
    setting: str
    form: str
    completion: str
    fault: str | None = None
    detail: str = ""
    evidence_found: float | None = None


def shards_of(samples: Sequence[WorldQuestion]) -> list[Sequence[WorldQuestion]]:
    """Cuts the questions into shards. Replies are cached one by one, so it does not matter where the cuts fall."""
    return [samples[start : start + SHARD_SIZE] for start in range(0, len(samples), SHARD_SIZE)]


def ask(
    account: Account, context: CorpusContext, run: EvaluationRun, samples: Sequence[WorldQuestion]
) -> list[Prediction]:
    async def one(sample: WorldQuestion) -> Prediction:
        request = Request(
            model=run.model,
            api_base=run.api_base,
            stage=run.setting,
            parts=context.parts(*sample, run.setting, run.form, run.instruction),
            max_tokens=run.max_tokens,
            temperature=run.temperature,
        )
        reply = await account.complete(request)
        return Prediction(
            id=sample[1].id,
            model=run.model,
            setting=run.setting,
            form=run.form,
            completion=reply.text,
            fault=reply.fault,
            detail=reply.detail,
            evidence_found=context.found(*sample, run.setting),
        )

    return account.map(one, samples)
