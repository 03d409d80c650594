"""This module says what each domain's graphs offer, so that no caller has to test a domain's name."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

DomainName = Literal["natural", "video", "paper", "encyclopedia"]


class Feature(StrEnum):
    """A feature is something that a graph can offer, and that a kind of question can need."""

    SCENES = "scenes"
    """The graph has things in numbered images, which the text points at: "the dog in image 2"."""
    ROUTES = "routes"
    """The text is about whole photos too, and points by description. A world that is woven so offers nothing else."""
    FRAMES = "frames"
    """The images are frames that follow each other in time, and their things have no boxes."""
    CELLS = "cells"
    """The graph has the rows, columns and cells of tables."""
    DESCRIPTIONS = "descriptions"
    """Enough is known of every picture for a description to pick out just one."""
    CORPUS = "corpus"
    """The graph is a whole corpus, in which a reader has to find the evidence."""


@dataclass(frozen=True)
class Capabilities:
    """This says what a domain's worlds and its corpus offer. A set is empty for a form that the domain never takes."""

    world: frozenset[Feature] = frozenset()
    corpus: frozenset[Feature] = frozenset()
    table: str | None = None
    """This names the domain's own table of settings, which may have a `model`, a `vision_model` and an `encoder`."""
    has_articles: bool = False
    """Each item is an article, whose title labels its picture. Its sources may say how their columns are laid out."""

    @property
    def has_modes(self) -> bool:
        """The modes other than `t2v` find a picture by its description."""
        return Feature.DESCRIPTIONS in self.world | self.corpus


_DESCRIBED_CORPUS = frozenset((Feature.DESCRIPTIONS, Feature.CORPUS))

CAPABILITIES: Mapping[str, Capabilities] = {
    "natural": Capabilities(world=frozenset((Feature.SCENES, Feature.DESCRIPTIONS)), corpus=_DESCRIBED_CORPUS),
    "video": Capabilities(world=frozenset((Feature.SCENES, Feature.FRAMES)), table="videos"),
    "paper": Capabilities(world=frozenset((Feature.CELLS,)), table="papers"),
    "encyclopedia": Capabilities(corpus=_DESCRIBED_CORPUS, table="encyclopedia", has_articles=True),
}


def capabilities_of(domain: str) -> Capabilities:
    """A stored dataset may have a domain that no build makes, such as a benchmark's. Such a domain offers nothing."""
    return CAPABILITIES.get(domain, Capabilities())
