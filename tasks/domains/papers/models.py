"""This module asks models for the descriptions in a paper's text, and for the values in its pictures.

Both only add facts, so a reply that cannot be used costs nothing but those.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.statements import with_statements
from hopweave.graphs.papers.tables import TableIndex
from hopweave.papers import Cell, Exhibit, Paper
from hopweave.prompts.papers.replies import Descriptions, Values, cells_of, verified
from hopweave.prompts.templates import Prompts
from hopweave.prompts.writers import credit
from hopweave.records import World
from hopweave.requests import Models, Request, RequestImage, reply_or_none
from hopweave.settings import Settings

FACTS_PROMPT, PICTURE_PROMPT = "paper_facts", "paper_picture"
MAX_TOKENS = 4096

Readings = Mapping[str, list[Cell]]
"""This holds what a vision model read, by the path of the picture."""


def read_pictures(papers: Sequence[Paper], settings: Settings, models: Models | None) -> Readings:
    """Returns what the vision model reads in the pictures, which is nothing unless one is set."""
    if settings.papers.vision_model is None:
        return {}
    if models is None:
        raise ValueError(f"the vision model {settings.papers.vision_model} needs a gateway")
    pictures = {one.picture: one for paper in papers for one in paper.exhibits if one.picture and not one.cells}
    requests = [picture_request(exhibit, settings) for exhibit in pictures.values()]
    replies = models.map(partial(reply_or_none, models, Values), requests)
    return {path: cells_of(reply) for path, reply in zip(pictures, replies, strict=True) if reply}


def with_descriptions(worlds: Sequence[World], settings: Settings, models: Models) -> list[World]:
    """Adds the facts that the writer finds and the passages bear out, and credits the writer if there are any."""
    replies = models.map(
        partial(reply_or_none, models, Descriptions), [facts_request(world, settings) for world in worlds]
    )
    described = []
    for world, reply in zip(worlds, replies, strict=True):
        found = list(verified(reply, TableIndex(Graph(world)))) if reply else []
        writer = credit(world.writer, settings.writer.model) if found else world.writer
        described.append(replace(with_statements(world, found, "model"), writer=writer))
    return described


def picture_request(exhibit: Exhibit, settings: Settings) -> Request:
    prompt = Prompts(settings.prompts).render(PICTURE_PROMPT, is_table=exhibit.is_table, caption=exhibit.caption)
    return Request(
        model=str(settings.papers.vision_model),
        api_base=settings.papers.api_base,
        stage="graph",
        parts=(RequestImage(str(exhibit.picture), (exhibit.width or 0, exhibit.height or 0)), prompt),
        max_tokens=MAX_TOKENS,
    )


def facts_request(world: World, settings: Settings) -> Request:
    """The writer is shown the labels, and none of the cells."""
    labels, passages = TableIndex(Graph(world)).labels(), [passage.text for passage in world.passages]
    return Request(
        model=settings.writer.model,
        api_base=settings.writer.api_base,
        stage="text",
        parts=(Prompts(settings.prompts).render(FACTS_PROMPT, labels=labels, passages=passages),),
        max_tokens=MAX_TOKENS,
    )
