"""How much the built-in extractor gets from a file of captions. It needs no videos.

    uv run python -m benchmarks.captions val_1.json [--sample 100 --seed 1] [--growth]

A sample lists facts beside their captions, to be read for precision. With --growth, the file's cues are laid end to end
as one ever longer track, and each length is timed beside a search of everyone so far, and of all the captions.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from unittest.mock import patch

from hopweave.graphs.videos.captions import captions_at, read_captions, with_company
from hopweave.graphs.videos.claims import claims_of
from hopweave.graphs.videos.grouping import choose_excerpt
from hopweave.records import Image
from hopweave.settings import SourceSettings
from hopweave.sources.base import SourceFile
from hopweave.sources.videos.base import Track
from hopweave.sources.videos.reading import read_tracks
from hopweave.videos import CaptionGraph, Clip, Cue, Frame, Signature


def middle_of(caption: CaptionGraph) -> float:
    return (caption.cue.start + caption.cue.end) / 2


def imagined_clip(captions: list[CaptionGraph]) -> Clip:
    """The clip that ingest would give if the middle of every usable cue were a good frame."""
    usable = sorted((caption for caption in captions if caption.usable), key=middle_of)
    company = captions_at(captions, [middle_of(caption) for caption in usable])
    frames = []
    for number, (caption, others) in enumerate(zip(usable, company, strict=True)):
        image = Image(id=f"{number:08}", path="", source="", time=middle_of(caption), width=1, height=1)
        frames.append(Frame(image, with_company(caption, others, middle_of(caption))))
    return Clip(id="", split="train", pinned=False, signature=Signature("", 0, []), frames=frames)


def tally(videos: list[list[CaptionGraph]]) -> Iterator[tuple[str, int, int]]:
    """Each figure's name, its count, and the count that it is a share of."""
    clips = [imagined_clip(captions) for captions in videos]
    excerpts = [excerpt for clip in clips if (excerpt := choose_excerpt(clip, 6, 0))]
    yield "videos with a usable fact", sum(bool(clip.frames) for clip in clips), len(videos)
    yield "videos with one that can be asked", len(excerpts), len(videos)
    yield "videos that follow someone across frames", sum(excerpt.crosses_time for excerpt in excerpts), len(videos)
    fates = Counter("usable" if c.usable else c.doubt or "no lasting fact" for captions in videos for c in captions)
    yield from ((f"cues: {fate}", count, fates.total()) for fate, count in fates.most_common())


def show_growth(texts: list[str]) -> None:
    """Prints seconds of CPU for one track of each length. Each cue overlaps the next."""
    for count in (2_000, 4_000, 8_000, 16_000):
        cues = [Cue(2 * n, 2 * n + 5, text) for n, text in enumerate(islice(cycle(texts), count))]
        began = time.process_time()
        captions = read_captions(cues)
        read = time.process_time()
        frames = imagined_clip(captions).frames
        swept = time.process_time()
        with patch("hopweave.graphs.videos.cast.NAMESAKES_KEPT", count * 100):
            assert read_captions(cues) == captions
        reread = time.process_time()
        searched = [with_company(caption, captions, middle_of(caption)) for caption in captions if caption.usable]
        assert searched == [frame.caption for frame in frames]
        print(
            f"{count:,} cues: reading {read - began:.2f} s (by search {reread - swept:.2f} s), "
            f"company {swept - read:.2f} s (by search {time.process_time() - reread:.2f} s)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--growth", action="store_true")
    options = parser.parse_args()

    began = time.process_time()
    name = str(options.file)
    files = {name: SourceFile(name, lambda: options.file.open("rb"))}
    tracks = (track for _, track in read_tracks(SourceSettings(domain="video", path=name), [name], files))
    videos = [read_captions(track.cues) for track in tracks if isinstance(track, Track)]
    print(f"{len(videos):,} videos read in {time.process_time() - began:.1f} s of CPU")
    if options.growth:
        show_growth([caption.cue.text for captions in videos for caption in captions])
        return
    for name, count, whole in tally(videos):
        print(f"{name}: {count:,} ({count / whole:.1%})")
    facts = [
        (claim, caption)
        for captions in videos
        for caption in captions
        if caption.usable
        for claim in claims_of(caption)
    ]
    print(f"facts: {len(facts):,}")
    for number, (claim, caption) in enumerate(Random(options.seed).sample(facts, options.sample), 1):
        print(f"{number}. {claim.statement} <- {caption.cue.text}")


if __name__ == "__main__":
    main()
