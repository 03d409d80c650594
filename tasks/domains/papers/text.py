"""The text stage gives each world the paper's passages and the facts that they state, and then invented ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.context import Context
from hopweave.graphs.papers.statements import entry_of, find_statements, with_statements
from hopweave.graphs.papers.tables import TableIndex
from hopweave.hashing import seeded
from hopweave.papers import Exhibit, Paragraph
from hopweave.prompts.papers.invent import invent_bridges
from hopweave.prompts.templates import Prompts
from hopweave.records import Passage, World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.domains.papers.graph import UnwrittenWorld
from hopweave.tasks.domains.papers.models import FACTS_PROMPT, with_descriptions
from hopweave.tasks.job import Workspace
from hopweave.tasks.questions.stages import WriteText


def write_text(drafts: Sequence[UnwrittenWorld], settings: Settings, models: Models | None = None) -> list[World]:
    worlds = [_with_own_text(draft, settings.papers.max_characters) for draft in drafts]
    if settings.writer.is_model:
        if models is None:
            raise ValueError(f"the writer {settings.writer.model} needs a gateway")
        worlds = with_descriptions(worlds, settings, models)
    if not settings.papers.invent:
        return worlds
    most, gaps = settings.questions.max_hops, bool(settings.questions.unanswerable)
    return [invent_bridges(world, most, seeded(world.id, "text"), gaps=gaps) for world in worlds]


def _with_own_text(draft: UnwrittenWorld, budget: int) -> World:
    world, exhibits = draft.world, draft.paper.exhibits
    context = Context(draft.paper, TableIndex(Graph(world)))
    placed: list[tuple[int, str]] = []
    legends: list[int] = []
    for part in _interleave(context.paragraphs(budget), exhibits):
        if isinstance(part, Exhibit):
            legends.append(len(placed))
            placed.append((len(legends), "\n".join([_pointer(len(legends), part), *context.legend(part)])))
        else:
            placed.append((len(legends), part.text))
    if references := list(context.references([text for _, text in placed])):
        placed.append((len(legends), "\n".join(["References", *map(entry_of, references)])))
    passages = [
        Passage(id=f"{world.id}-{index}", text=text, after_image=after, origin="source", licence=draft.paper.licence)
        for index, (after, text) in enumerate(placed)
    ]
    world = replace(world, passages=passages)
    return with_statements(world, find_statements(TableIndex(Graph(world)), legends, references), "source")


def _interleave(paragraphs: Sequence[Paragraph], exhibits: Sequence[Exhibit]) -> Iterator[Paragraph | Exhibit]:
    """Both keep their order, and an exhibit follows the first paragraph that cites it."""
    waiting = list(exhibits)
    for paragraph in paragraphs:
        yield paragraph
        while any(exhibit.id in paragraph.about for exhibit in waiting):
            yield waiting.pop(0)
    yield from waiting


def _pointer(number: int, exhibit: Exhibit) -> str:
    kind = "table" if exhibit.is_table else "figure"
    if not exhibit.label:
        return f"Image {number} is a {kind} of the paper."
    label = exhibit.label if exhibit.label[0].isalpha() else f"{kind.capitalize()} {exhibit.label}"
    return f"Image {number} is {label} of the paper."


@dataclass(frozen=True)
class WritePaperText(WriteText):
    version = 4

    def depends_on(self) -> object:
        chosen = self.settings.values_of("papers.max_characters", "papers.invent", "questions.hops", "writer.model")
        prompt = self.uses_models and Prompts(self.settings.prompts).source(FACTS_PROMPT)
        return self.worlds.digest, chosen, prompt, *self.gaps

    def work(self, space: Workspace) -> None:
        drafts = space.read(self.worlds, UnwrittenWorld)
        worlds = write_text(drafts, self.settings, self.models(space))
        space.write("worlds", worlds, World)
        space.keep(world=len(worlds))
