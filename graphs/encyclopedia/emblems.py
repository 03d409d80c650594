"""This module finds a work's emblems: the subjects that its title or its fame would give a reader unseen."""

from collections import Counter

from hopweave.graphs.descriptions import DEPICTS
from hopweave.graphs.encyclopedia.subjects import hints_at
from hopweave.graphs.graph import Graph
from hopweave.records import Node

FIGURES = ("man", "woman", "child")
"""So many pictures show these that none is known by them."""
_RANKED_RECORD, _LONG_RECORD = 3, 5
"""With so many subjects, a record is taken to list the main ones first, and to go beyond them.

A shorter one leaves no choice, and is seldom that of a famous work.
"""


class Emblems:
    """An index of a graph by how many of its works show each subject."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._uses = Counter(subject for subjects in graph.attributes.get(DEPICTS, {}).values() for subject in subjects)

    def of(self, work: Node) -> set[str]:
        """What the title hints at, the first half of a record, and whatever in a short one no other work has."""
        subjects = list(self._graph.values(work.id, DEPICTS))
        main = set(subjects[: len(subjects) // 2] if len(subjects) >= _RANKED_RECORD else ())
        if _RANKED_RECORD <= len(subjects) < _LONG_RECORD:
            main |= {subject for subject in subjects if self._uses[subject] == 1}
        return main.difference(FIGURES) | {subject for subject in subjects if hints_at(work.name, subject)}
