"""The graph stage draws a paper's tables, groups them with its figures, and gives each group its visual facts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.graphs.papers.grid import Table, read_grid
from hopweave.graphs.papers.grouping import group_exhibits
from hopweave.graphs.papers.lines import Boxes, graph_of
from hopweave.hashing import digest, seeded
from hopweave.papers import Exhibit, Paper
from hopweave.prompts.templates import Prompts
from hopweave.records import Image, World
from hopweave.services.table_image import draw_table
from hopweave.settings import Settings
from hopweave.tasks.domains.jobs import GraphJob
from hopweave.tasks.domains.papers.ingest import IngestedPaper
from hopweave.tasks.domains.papers.models import PICTURE_PROMPT, Readings, read_pictures
from hopweave.tasks.job import Workspace
from hopweave.tasks.stage_log import StageLog

DOMAIN = "paper"


class UnwrittenWorld(Struct):
    """This holds a world without passages, and its paper, in which `exhibits[n - 1]` is image n."""

    world: World
    paper: Paper


class _Shown(NamedTuple):
    image: Image
    table: Table
    boxes: Boxes


def build_drafts(
    ingested: Sequence[IngestedPaper], settings: Settings, round: int, save: Save, readings: Readings, log: StageLog
) -> list[UnwrittenWorld]:
    """Each table and figure is in one draft or in one reject. Another round groups them anew."""
    drafts: list[UnwrittenWorld] = []
    for item in ingested:
        paper = item.paper
        shown: dict[str, _Shown] = {}
        faults: dict[str, ItemError] = {}
        for exhibit in paper.exhibits:
            try:
                shown[exhibit.id] = _show(exhibit, paper, save, readings, settings.papers.vision_model)
            except ItemError as error:
                faults[exhibit.id] = error
        tables = {id: one.table for id, one in shown.items()}
        groups = group_exhibits(paper, tables, settings.papers.max_images, seeded(settings.seed, round, paper.id))
        drafts += [_draft(item, {id: shown[id] for id in group}, (settings.seed, round)) for group in groups]
        _reject_unused(paper, {id for group in groups for id in group}, faults, log)
    return sorted(drafts, key=lambda draft: draft.world.id)


def _show(exhibit: Exhibit, paper: Paper, save: Save, readings: Readings, vision_model: str | None) -> _Shown:
    boxes: Boxes
    if exhibit.cells:
        drawn = draw_table(exhibit.cells, exhibit.header_rows)
        path, width, height, boxes, read = save(drawn.content, ".png"), drawn.width, drawn.height, drawn.boxes, []
    else:
        path, width, height = str(exhibit.picture), exhibit.width or 0, exhibit.height or 0
        # The model is not asked where it read a value, so every box is the whole picture.
        read, boxes = readings.get(path, []), defaultdict(lambda: (0, 0, width, height))
    image = Image(
        id=PurePosixPath(path).stem,
        path=path,
        source=paper.id,
        label=exhibit.label,
        licence=paper.licence,
        width=width,
        height=height,
        annotator=vision_model if read else None,
    )
    return _Shown(image, read_grid(replace(exhibit, cells=read, header_rows=1) if read else exhibit), boxes)


def _draft(item: IngestedPaper, shown: Mapping[str, _Shown], salt: object) -> UnwrittenWorld:
    paper, images = item.paper, [one.image for one in shown.values()]
    id = digest(salt, paper.id, list(shown), [image.id for image in images])[:16]
    world = World(id=id, domain=DOMAIN, split=item.split, images=images, passages=[], nodes=[], facts=[], style=DOMAIN)
    marks = [reference.mark for reference in paper.references]
    for number, (image, table, boxes) in enumerate(shown.values(), 1):
        nodes, facts = graph_of(table, boxes, number, marks, "model" if image.annotator else "source")
        world.nodes += nodes
        world.facts += facts
    exhibits = [replace(exhibit, cells=[]) for exhibit in paper.exhibits if exhibit.id in shown]
    return UnwrittenWorld(world, replace(paper, exhibits=exhibits))


def _reject_unused(paper: Paper, used: set[str], faults: Mapping[str, ItemError], log: StageLog) -> None:
    idle = ItemError("nothing to ask", "it has no rows that can be named, and no world of its paper has room for it")
    for exhibit in paper.exhibits:
        if exhibit.id not in used:
            log.reject("exhibit", f"{paper.id}#{exhibit.id}", faults.get(exhibit.id, idle))


@dataclass(frozen=True)
class BuildPaperGraph(GraphJob):
    version = 3

    @property
    def uses_models(self) -> bool:
        return self.settings.papers.vision_model is not None

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "papers.max_images", "papers.vision_model")
        prompt = self.uses_models and Prompts(self.settings.prompts).source(PICTURE_PROMPT)
        return self.items.digest, self.round, chosen, prompt

    def work(self, space: Workspace) -> None:
        ingested = space.read(self.items, IngestedPaper)
        papers = [item.paper for item in ingested]
        readings = read_pictures(papers, self.settings, self.models(space))
        drafts = build_drafts(ingested, self.settings, self.round, space.write_media, readings, space)
        space.write("drafts", drafts, UnwrittenWorld)
        space.keep(exhibit=sum(len(draft.world.images) for draft in drafts))
