"""This package checks a model's steps against the graph: which facts they state, and where they go wrong."""

from hopweave.scoring.grounded.diagnosis import diagnose
from hopweave.scoring.grounded.score import Grounding, ground

__all__ = ["Grounding", "diagnose", "ground"]
