"""This module has the checks, which chains and routes share, that neither a question nor a passage gives an answer."""

from collections.abc import Iterable, Sequence

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.words import sentences, term, words
from hopweave.records import PHOTO, Node


def check_question(question: str, answers: Iterable[str], options: Sequence[str]) -> None:
    """Raises ItemError if a question holds a form of its answer, other than among all of its options."""
    asked = words(question)
    is_offered = len(options) > 1 and all(term(option) in asked for option in options)
    if not is_offered and any(term(answer) in asked for answer in answers):
        raise ItemError("leak", "the question holds its answer")


def check_passages(graph: Graph, node: Node, answers: Sequence[str]) -> None:
    """Raises ItemError if a sentence about a pictured thing, or a whole photo, holds what a look should tell of it."""
    for sentence in graph.index(_pointing_sentences):
        if names(sentence, node) and any(term(answer) in sentence for answer in answers):
            raise ItemError("leak", f"a sentence about the {node.name} gives the answer")


def names(text: str, node: Node) -> bool:
    """Whether a text, as `words` gives it, has a node's name and the number of its image."""
    is_named = node.type == PHOTO or term(node.name) in text
    return is_named and (node.image is None or f" image {node.image} " in text)


def _pointing_sentences(graph: Graph) -> list[str]:
    """The sentences that point at an image."""
    texts = (passage.text[start:end] for passage in graph.world.passages for start, end in sentences(passage.text))
    return [words(text) for text in texts if "image" in text.lower()]
