"""This module writes a source of a few drawn clips, whose tracks are true of their frames by construction."""

from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from PIL import Image

from hopweave.settings import SourceSettings
from hopweave.sources.videos.cartoon import CartoonPerson, draw_scene

SHOT_SECONDS = 2
_RATE = 5


class _Script(NamedTuple):
    """A script has a man and a woman in a park, who hold other things in each shot."""

    video: str
    track: str
    shirt: str
    dress: str
    held: tuple[tuple[str, str], ...]


_SCRIPTS = (
    _Script("fair.mp4", "fair.vtt", "red", "purple", (("balloon", "flag"), ("umbrella", "ball"))),
    _Script("park.webm", "park.en.srt", "blue", "orange", (("flag", "umbrella"), ("ball", "balloon"))),
    _Script("walk.mkv", "walk.vtt", "yellow", "pink", (("ball", "balloon"), ("flag", "umbrella"))),
)


def write_demo_videos(folder: Path) -> SourceSettings:
    """Writes the clips and their tracks into a folder, and returns the settings that read them."""
    folder.mkdir(parents=True, exist_ok=True)
    for scenery, script in enumerate(_SCRIPTS):
        pictures = []
        for step in range(len(script.held) * SHOT_SECONDS * _RATE):
            his, hers = script.held[step // (SHOT_SECONDS * _RATE)]
            figures = (
                CartoonPerson(120 + step, script.shirt, his, in_dress=False),
                CartoonPerson(330 - step, script.dress, hers, True),
            )
            pictures.append(draw_scene(scenery, figures))
        write_video(folder / script.video, pictures, _RATE)
        (folder / script.track).write_text(_track(script), encoding="utf-8")
    # They are the demo's test split, so that it has something to evaluate on.
    return SourceSettings(domain="video", path=str(folder.absolute()), split="test", licence="CC0")


def write_video(path: Path, pictures: list[Image.Image], rate: int) -> None:
    """Encodes pictures in the container that the suffix names. The same pictures give the same bytes."""
    with av.open(str(path), "w", container_options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("libvpx" if path.suffix == ".webm" else "mpeg4", rate=rate)
        assert isinstance(stream, av.VideoStream)
        encoder = stream.codec_context
        encoder.width, encoder.height = pictures[0].size
        encoder.bit_rate, encoder.thread_count = 1_500_000, 1
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24")))
        container.mux(stream.encode())


def _track(script: _Script) -> str:
    is_srt = script.track.endswith(".srt")
    blocks = [] if is_srt else ["WEBVTT"]
    who = f"A man in {_a(script.shirt)} shirt", f"a woman in {_a(script.dress)} dress"
    for number, (his, hers) in enumerate(script.held):
        start, end = (f"00:00:{n * SHOT_SECONDS:02}{',' if is_srt else '.'}000" for n in (number, number + 1))
        text = f"{who[0]} is holding {_a(his)} while {who[1]} is holding {_a(hers)}."
        blocks.append(f"{number + 1}\n{start} --> {end}\n{text}")
        who = f"The man in the {script.shirt} shirt", f"the woman in the {script.dress} dress"
    return "\n\n".join(blocks) + "\n"


def _a(word: str) -> str:
    return f"{'an' if word[0] in 'aeiou' else 'a'} {word}"
