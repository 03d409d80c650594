"""Small inputs in each format, and a way to read them from memory."""

import json
from io import BytesIO

import numpy as np
from PIL import Image

from hopweave.settings import SourceSettings
from hopweave.sources.base import SourceFile
from hopweave.sources.photos.reading import read_annotations
from hopweave.sources.videos.reading import read_tracks


def source_file(content, name="graphs.json"):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return SourceFile(name, lambda: BytesIO(data))


def read(*contents, format=None):
    files = [content if isinstance(content, SourceFile) else source_file(content) for content in contents]
    named = {f"{'.' * place}{file.name}": file for place, file in enumerate(files)}
    return list(read_annotations(SourceSettings(path=".", format=format), list(named), named))


def tracks_in(file):
    tracks = read_tracks(SourceSettings(domain="video", path="."), [file.name], {file.name: file})
    return [track for _, track in tracks]


def read_folder(folder):
    paths = sorted(path for path in folder.iterdir() if path.is_file())
    return read(*(source_file(path.read_bytes(), path.name) for path in paths))


def triples(annotation):
    return [(relation.subject, relation.predicate, relation.object) for relation in annotation.relations]


def box(x=0, y=0, w=10, h=10):
    return {"x": x, "y": y, "w": w, "h": h}


def gqa_graph():
    cup = {"name": "cup", **box(5, 6), "attributes": ["red", "china"], "relations": [{"name": "on", "object": "2"}]}
    return {"width": 64, "height": 48, "objects": {"1": cup, "2": {"name": "café table", **box(0, 9, 60, 30)}}}


def coco_instances():
    return {
        "info": {"year": 2017},
        "annotations": [
            {"id": 11, "image_id": 1, "category_id": 3, "bbox": [1.4, 2.6, 10.2, 20.0], "iscrowd": 0},
            {"id": 12, "image_id": 2, "category_id": 3, "bbox": [0, 0, 5, 5], "iscrowd": 0},
            {"id": 13, "image_id": 1, "category_id": 3, "bbox": [9, 9, 30, 30], "iscrowd": 1},
        ],
        "images": [
            {"id": 1, "file_name": "A.jpg", "width": 64, "height": 48, "license": 4},
            {"id": 2, "file_name": "B.jpg", "width": 64, "height": 48},
        ],
        "licenses": [{"id": 4, "name": "Attribution License", "url": "http://creativecommons.org/licenses/by/2.0/"}],
        "categories": [{"id": 3, "name": "Teddy Bear"}],
    }


def blotches(seed=0, size=(240, 160)):
    pixels = np.random.default_rng(seed).integers(0, 256, (12, 12, 3), dtype=np.uint8)
    return Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC)


def encoded(image, format="PNG", **options):
    buffer = BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()
