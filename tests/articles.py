"""Made-up papers, and the stages over them in memory."""

import random

from hopweave.hashing import digest_bytes
from hopweave.papers import BibliographyEntry, Cell, Exhibit, Paper, Paragraph
from hopweave.settings import Settings
from hopweave.tasks.domains.papers.ingest import IngestedPaper
from hopweave.tasks.domains.papers.text import write_text
from tests.stages import build_drafts, woven_from

METHODS = ["KX1", "QZ2", "JV3", "WY4", "XJ5", "ZQ6", "VK7", "YW8"]


def settings(**more):
    return Settings.model_validate({"sources": [{"domain": "paper", "path": "papers"}], **more})


def table(id, rows, header_rows=1, **more):
    """In `rows`, "<" joins a place to the cell on its left and "^" to the one above. "text|a" has the mark a."""
    cells, places = [], {}
    for row, texts in enumerate(rows):
        for column, entry in enumerate(texts):
            if entry == "<":
                cell = places[row, column - 1]
                cell.columns = column - cell.column + 1
            elif entry == "^":
                cell = places[row - 1, column]
                cell.rows = row - cell.row + 1
            else:
                text, *marks = entry.split("|")
                cells.append(cell := Cell(row=row, column=column, text=text, marks=marks))
            places[row, column] = cell
    return Exhibit(id=id, is_table=True, label=f"Table {id}", cells=cells, header_rows=header_rows, **more)


def paper(exhibits, *paragraphs, id="10.1/made-up", format="jats", references=()):
    about = [exhibit.id for exhibit in exhibits]
    texts = [Paragraph(text=text, about=about) for text in paragraphs]
    return Paper(id=id, title="A study", format=format, paragraphs=texts, exhibits=exhibits, references=[*references])


def random_paper(seed):
    """Two tables of the same methods. Their values repeat often, so that many programs lack their decoys."""
    rng = random.Random(seed)
    methods, most = METHODS[: rng.randint(4, 8)], rng.choice([3, 6, 60])

    def results(id, columns):
        rows = [[name, *(f"{rng.randint(1, most)}.5" for _ in columns)] for name in methods]
        return table(id, [["Method", *columns], *rows])

    habits = ["needs no labelled data at all", "runs on a single old phone", "is trained on long radio plays"]
    told = [f"Unlike earlier designs, {name} {habit}." for name, habit in zip(methods, habits, strict=False)]
    return paper([results("1", ["Speed", "Recall"]), results("2", ["Cost", "Size"])], " ".join(told), id=f"10.1/{seed}")


def study():
    """A paper with a fact of each kind of its own."""
    rows = [
        ["Method", "Recall", "Cost"],
        ["KX1 [1]", "94.2", "11"],
        ["QZ2 [2]", "81.7", "47"],
        ["JV3|a", "66.3", "23"],
        ["WY4|b", "72.9", "35"],
        ["OH", "58.1", "62"],
    ]
    notes = [
        "a Measured during the night.",
        "b Taken from an earlier report.",
        "OH, observed heat; JV3, plain baseline.",
    ]
    return paper(
        [table("1", rows, caption="Results on the main set.", notes=notes)],
        "Unlike earlier designs, KX1 needs no labelled data at all. Its recall was 0.942 on the main set. "
        "In our hands QZ2 runs on a single old phone. QZ2 was better than the rest. See Fig. 2 for its parts.",
        references=[
            BibliographyEntry(mark="[1]", title="Learning from nothing"),
            BibliographyEntry(mark="[2]", title="Small devices"),
        ],
    )


def arrival(paper, split="train", pinned=False):
    return IngestedPaper(paper, split, pinned)


def name_only(content, suffix):
    return f"media/{digest_bytes(content)}{suffix}"


def worlds_of(paper, **more):
    """Its worlds before any question is asked."""
    drafts, _ = build_drafts([arrival(paper)], settings(**more), 0, name_only, {})
    return write_text(drafts, settings(**more))


def woven(*papers, split="train", round=0, models=None, **more):
    return woven_from([arrival(paper, split) for paper in papers], settings(**more), "paper", models, round)
