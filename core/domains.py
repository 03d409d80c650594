"""This module says what each domain's graphs offer, so that no caller has to test a domain's name."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Feature(StrEnum):
    """Something that a graph can offer, and that a kind of question can need."""

    SCENES = "scenes"
    """Things in numbered images, which the text points at: "the dog in image 2"."""
    CELLS = "cells"
    """The rows, columns and cells of tables."""
    DESCRIPTIONS = "descriptions"
    """Enough is known of every picture for a description to pick out just one."""
    CORPUS = "corpus"
    """The graph is a whole corpus, in which a reader has to find the evidence."""


@dataclass(frozen=True)
class Capabilities:
    """What a domain's worlds offer, and what its corpus offers. It is empty for a form that the domain never takes."""

    world: frozenset[Feature] = frozenset()
    corpus: frozenset[Feature] = frozenset()


_DESCRIBED_CORPUS = frozenset((Feature.DESCRIPTIONS, Feature.CORPUS))

CAPABILITIES: Mapping[str, Capabilities] = {
    "natural": Capabilities(world=frozenset((Feature.SCENES, Feature.DESCRIPTIONS)), corpus=_DESCRIBED_CORPUS),
    "video": Capabilities(world=frozenset((Feature.SCENES,))),
    "paper": Capabilities(world=frozenset((Feature.CELLS,))),
    "encyclopedia": Capabilities(corpus=_DESCRIBED_CORPUS),
}
