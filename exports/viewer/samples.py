"""A sample in the two parts that the page asks for: what a model is shown, and the evidence that it is not."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import asdict

from hopweave.domains import Feature, capabilities_of
from hopweave.errors import DatasetError, ItemError
from hopweave.exports.viewer.diagram import diagram_of
from hopweave.graphs.graph import Graph
from hopweave.graphs.proof.prove import prove
from hopweave.identity import content_digest, context_digest
from hopweave.records import Image, Question, World
from hopweave.services.dataset import Dataset

# No SVG: it can hold scripts.
_MEDIA_TYPES = {".jpg": "image/jpeg"} | {f".{kind}": f"image/{kind}" for kind in ("jpeg", "png", "webp", "gif", "bmp")}


def shown(world: World, question: Question, address_of: Callable[[int, Image], str]) -> dict[str, Any]:
    """Nothing here gives the answer away, because reviewers get it before they answer."""
    return {
        "id": question.id,
        "domain": question.domain,
        "has_tables": Feature.CELLS in capabilities_of(question.domain).world,
        "split": question.split,
        "question": question.question,
        "passages": world.passages,
        "images": [asdict(image) | {"url": address_of(number, image)} for number, image in enumerate(world.images, 1)],
    }


def evidence(world: World, question: Question, graph_of: Callable[[World], Graph]) -> dict[str, Any]:
    return asdict(question) | {
        "content": content_digest(context_digest(world), question),
        "diagram": diagram_of(world, question),
        "proof": _proof(world, question, graph_of),
    }


def picture(dataset: Dataset, image: Image) -> tuple[bytes, str]:
    """An image's file and media type. A dataset from elsewhere could name any file as an image."""
    path = PurePosixPath(image.path)
    if path.parts[:1] != ("media",) or path.suffix not in _MEDIA_TYPES:
        raise DatasetError(f"{image.path} is not a JPEG, PNG, WebP, GIF or BMP file under media/, so it is not shown")
    return dataset.image(image), _MEDIA_TYPES[path.suffix]


def _proof(world: World, question: Question, graph_of: Callable[[World], Graph]) -> dict[str, Any]:
    """Proves the question again, so that the page never vouches for a row on the row's own word."""
    if question.answer_origin == "review":
        return {"status": "corrected"}
    if not question.program:
        return {"status": "unproven", "detail": "It has no program to run."}
    try:
        return {"status": "proven", "guess_rate": prove(graph_of(world), world, question).guess_rate}
    except ItemError as error:
        return {"status": "failed", "detail": str(error)}
    except KeyError as error:
        return {"status": "unproven", "detail": f"The proof does not know {error}."}
