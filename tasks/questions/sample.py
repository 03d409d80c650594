"""Sample questions: finds chains in each world, and has the writer word them."""

from random import Random

from hopweave.graphs import lexicon
from hopweave.graphs.content import ContentGraph
from hopweave.graphs.programs import Chain
from hopweave.graphs.proof import Prover
from hopweave.graphs.sampling import sample_chains
from hopweave.hashing import digest, seeded
from hopweave.prompts.writers import Wording
from hopweave.records import Question, World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.questions.in_context import ask_other_modes, chain_quota
from hopweave.tasks.questions.writing import writer_for
from hopweave.tasks.stage_log import StageLog

VERSION = 3


def sample_questions(
    worlds: list[World], settings: Settings, log: StageLog, models: Models | None = None
) -> list[Question]:
    """Returns candidates for the filter, and rejects each chain whose wording could not be trusted."""
    sampled = [chains_of(world, settings) for world in worlds]
    questions = []
    for world, (_, chains, _), wordings in zip(
        worlds, sampled, writer_for(settings, models).word(sampled), strict=True
    ):
        context = digest([image.id for image in world.images], [passage.text for passage in world.passages])
        for chain, result in zip(chains, wordings, strict=True):
            if isinstance(result, Wording):
                questions.append(_question(world, context, chain, result))
            else:
                log.reject("question", digest(context, chain.program), result)
        questions += ask_other_modes(world, context, settings, log)
    return questions


def chains_of(world: World, settings: Settings) -> tuple[ContentGraph, list[Chain], Random]:
    """A world's graph, the chains to ask about it, and its generator."""
    prover, rng = Prover(world), seeded(world.id, "sample")
    quota = chain_quota(world, settings)
    return prover.graph, sample_chains(prover, settings.questions.hops, quota, rng) if quota else [], rng


def _question(world: World, context: str, chain: Chain, wording: Wording) -> Question:
    """The id is a hash of what a reader is shown and should answer, so it lasts exactly as long as those do."""
    return Question(
        id=digest(context, wording.question, chain.answer),
        world_id=world.id,
        domain=world.domain,
        split=world.split,
        mode="t2v",
        hops=len(chain.hops),
        question=wording.question,
        answer=chain.answer,
        answer_items=[chain.answer],
        aliases=list(lexicon.aliases(chain.attribute, chain.answer)),
        steps=wording.steps,
        program=chain.program,
        guess_rate=1.0,  # until the proof has found it
        writer=wording.writer,
    )
