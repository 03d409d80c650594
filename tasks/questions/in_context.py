"""The modes other than `t2v` in an ordinary world of photos, which is then its own corpus."""

from math import ceil

from msgspec.structs import replace

from hopweave.domains import capabilities_of
from hopweave.hashing import digest
from hopweave.prompts.writers import credit
from hopweave.records import Question, World
from hopweave.settings import Settings
from hopweave.tasks.questions.ask import ask
from hopweave.tasks.stage_log import StageLog


def chain_quota(world: World, settings: Settings) -> int:
    """The part of `questions.per_world` that goes to `t2v`. Only photos are asked about in any other mode."""
    wanted = settings.questions
    weights = wanted.mode_weights if capabilities_of(world.domain).has_modes else {"t2v": 1.0}
    return ceil(wanted.per_world * (weights.get("t2v", 0.0) / sum(weights.values())))


def ask_other_modes(world: World, context: str, settings: Settings, log: StageLog) -> list[Question]:
    """`context` is a hash of what the world shows a reader."""
    room = settings.questions.per_world - chain_quota(world, settings)
    if not room:
        return []
    wanted = settings.questions.model_copy(update={"per_world": room})
    _, questions = ask([world], settings.model_copy(update={"questions": wanted}), world.domain, log, in_context=True)
    return [
        replace(one, id=digest(context, one.question, one.answer), writer=credit(world.writer, one.writer))
        for one in questions
    ]
