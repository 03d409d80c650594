"""Made-up videos and tracks for the tests."""

import json
import random
from contextlib import contextmanager

from PIL import Image, ImageDraw

from hopweave.hashing import digest_bytes
from hopweave.settings import Settings
from hopweave.sources.videos.demo import write_video
from hopweave.sources.videos.footage import open_footage

RATE = 5
BLACK = Image.new("RGB", (160, 120))


def shot(seed, seconds=2):
    """A square that crosses a background. Each seed gives another background."""
    background = Image.frombytes("RGB", (8, 6), random.Random(seed).randbytes(144)).resize(BLACK.size, Image.NEAREST)
    pictures = [background.copy() for _ in range(seconds * RATE)]
    for step, picture in enumerate(pictures):
        ImageDraw.Draw(picture).rectangle((4 * step, 50, 4 * step + 20, 70), "white", "black")
    return pictures


def film(path, pictures):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_video(path, pictures, RATE)
    return path


@contextmanager
def opened(path):
    with path.open("rb") as stream, open_footage(stream) as footage:
        yield footage


def write_activitynet(folder, captions):
    """A video for each id, which lasts two seconds for each of its sentences."""
    records = {}
    for id, sentences in captions.items():
        film(folder / f"{id}.mp4", shot(id, 2 * len(sentences)))
        records[id] = {"timestamps": [[2 * n, 2 * n + 2] for n in range(len(sentences))], "sentences": sentences}
    (folder / "captions.json").write_text(json.dumps(records))
    return folder / "captions.json"


def video_settings(path, out="dataset", source=None, **more):
    table = {"domain": "video", "path": str(path), "split": "train", **(source or {})}
    return Settings.model_validate({"out": str(out), "sources": [table], **more})


def unsaved(content, suffix):
    return f"media/{digest_bytes(content)}{suffix}"
