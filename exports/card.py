"""This module writes the dataset card. It describes what was exported, which may be less than the dataset."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from hopweave.exports.files import JsonFiles, render
from hopweave.exports.selection import Selection
from hopweave.graphs.proof.visual_facts import VisualFacts
from hopweave.graphs.words import size_of
from hopweave.records import Question, Split, World
from hopweave.services.corpus import open_domains

_CREDITS = {
    "natural": {
        "gqa": "GQA, by Drew A. Hudson and Christopher D. Manning (CVPR 2019); annotations under CC BY 4.0",
        "visual_genome": "Visual Genome, by Ranjay Krishna et al. (IJCV 2017); annotations under CC BY 4.0",
        "coco": "COCO, by Tsung-Yi Lin et al. (ECCV 2014); annotations under CC BY 4.0",
    },
    "video": {
        "activitynet": "ActivityNet Captions, by Krishna, Hata, Ren, Fei-Fei and Niebles (ICCV 2017)",
        "youcook2": "YouCook2, by Zhou, Xu and Corso (AAAI 2018)",
    },
    "paper": {"spiqa": "SPIQA, by Pramanick, Chellappa and Venugopalan (arXiv 2407.09413); under CC BY 4.0"},
}
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


@dataclass
class SourceIds:
    """The ids of the images and documents that come from one photo, video, paper or article."""

    images: set[str] = field(default_factory=set)
    documents: set[str] = field(default_factory=set)


@dataclass
class CardContents:
    """The counts and names that the card reports, which are gathered while the rows are written."""

    worlds: set[str] = field(default_factory=set)
    sources: defaultdict[tuple[str, str | None], defaultdict[str, SourceIds]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(SourceIds))
    )
    """By domain and licence, and then by the source's name."""
    passages: Counter[str] = field(default_factory=Counter)
    facts: Counter[str] = field(default_factory=Counter)
    visual_facts: defaultdict[Split, set[str]] = field(default_factory=lambda: defaultdict(set))
    """These are the keys of those that the questions of each split rest on."""
    writers: set[str] = field(default_factory=set)
    annotators: set[str] = field(default_factory=set)
    verified: int = 0
    corrected: int = 0

    def add(self, world: World, questions: list[Question]) -> None:
        self.writers.update(question.writer for question in questions)
        seen = VisualFacts(world)
        self.visual_facts[world.split].update(key for question in questions for key in seen.keys(question))
        self.verified += sum(question.verified for question in questions)
        self.corrected += sum(question.answer_origin == "review" for question in questions)
        if world.id in self.worlds:
            return
        self.worlds.add(world.id)
        self.writers.add(world.writer)
        self.passages.update(passage.origin for passage in world.passages)
        self.facts.update(fact.origin for fact in world.facts)
        self.annotators.update(image.annotator for image in world.images if image.annotator)
        for image in world.images:
            self.sources[world.domain, image.licence][image.source].images.add(image.id)
        for passage in world.passages:
            if passage.title and passage.origin == "source":
                self.sources[world.domain, passage.licence][passage.title].documents.add(passage.id)


def write_card(selection: Selection, contents: CardContents, folder: Path) -> None:
    """Writes README.md, and sources.jsonl, which names every photo, video, paper and article."""
    licences = []
    with JsonFiles(folder) as files:
        for (domain, licence), sources in contents.sources.items():
            images = {id for taken in sources.values() for id in taken.images}
            documents = {id for taken in sources.values() for id in taken.documents}
            licences.append((domain, licence or "not stated", len(sources), len(images), len(documents)))
            for source, taken in sorted(sources.items()):
                ids = {"images": sorted(taken.images), "documents": sorted(taken.documents)}
                files.add_line("sources.jsonl", {"domain": domain, "source": source, "licence": licence} | ids)
    figures = selection.auditor(selection.shards)
    render(
        "card.md",
        folder / "README.md",
        selection=selection,
        manifest=selection.dataset.manifest,
        contents=contents,
        headline=size_of(sum(selection.counts.values()), sum(map(len, contents.visual_facts.values()))),
        licences=sorted(licences),
        credits={domain: _credits(selection, domain) for domain in figures},
        figures=figures,
        open_domains=[domain for domain in figures if domain in open_domains(selection.dataset)],
        figure_names=list(dict.fromkeys(name for domain in figures.values() for name in domain)),
        size=_size_category(sum(selection.counts.values()) * len(selection.forms)),
        text=_as_markdown,
    )


def _credits(selection: Selection, domain: str) -> tuple[list[str], list[str]]:
    """Gives the credits of the formats that the settings name, and of those that other sources may have had."""
    sources = selection.dataset.manifest.settings.get("sources", [])
    formats = {source.get("format") for source in sources if source.get("domain") == domain}
    known = _CREDITS.get(domain, {})
    named = [credit for format, credit in known.items() if format in formats]
    return named, [credit for credit in known.values() if None in formats and credit not in named]


def _size_category(rows: int) -> str:
    """Names the Hugging Face Hub's size category for this many rows."""
    for limit, category in (10**3, "n<1K"), (10**4, "1K<n<10K"), (10**5, "10K<n<100K"), (10**6, "100K<n<1M"):
        if rows < limit:
            return category
    return "1M<n<10M"


def _as_markdown(text: str) -> str:
    """A source's text, as one line in which nothing is markup."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
