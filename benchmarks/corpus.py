"""A generated encyclopedia of CrossModalQA's size, beside one ten times as large.

uv run python -m benchmarks.corpus FOLDER [--scales 1 10]
"""

import argparse
import json
import random
import shutil
import tomllib
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from itertools import product
from pathlib import Path

from PIL import Image

import hopweave
from benchmarks.scale import COMMAND, measure

WORKS, ARTISTS, MUSEUMS, CITIES = 4400, 480, 70, 50
WORKERS = 2
PARAGRAPHS, SENTENCES, WORDS = 4, 5, 15
SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
SETTINGS = f"""out = "built"
workers = {WORKERS}

[[sources]]
domain = "encyclopedia"
path = "articles.jsonl"
media = "images"
split = "test"
fields = {{ artist = "artist", museum = "museum", teacher = "teacher", city = "city", "birth place" = "born" }}
"""


def generate(folder: Path, scale: int) -> None:
    (folder / "images").mkdir(parents=True)
    rng = random.Random(scale)
    with (folder / "articles.jsonl").open("w") as table:
        for record in _records(scale, rng):
            if "image" in record:
                Image.frombytes("RGB", (8, 8), rng.randbytes(192)).resize((64, 64)).save(
                    folder / "images" / record["image"]
                )
            table.write(json.dumps(record | {"text": _prose(rng)}) + "\n")
    (folder / "hopweave.toml").write_text(SETTINGS)


def _records(scale: int, rng: random.Random) -> Iterator[dict]:
    """Subjects, artists and museums follow Zipf's law, so there are hubs, as in a real catalogue."""
    known = tomllib.loads(files("hopweave.graphs.encyclopedia").joinpath("subjects.toml").read_text(encoding="utf-8"))
    subjects = known["other"] + [subject for kind in known["kinds"].values() for subject in kind]
    rng.shuffle(subjects)
    names = (
        f"{_word(number // 70)} {_word(number + 70**2)}".title() for number in rng.sample(range(70**3), 5000 * scale)
    )
    cities, museums, artists = ([next(names) for _ in range(count * scale)] for count in (CITIES, MUSEUMS, ARTISTS))
    yield from ({"title": city, "kind": "city"} for city in cities)
    yield from ({"title": museum, "kind": "museum", "city": rng.choice(cities)} for museum in museums)
    for artist in artists:
        yield {"title": artist, "kind": "artist", "born": rng.choice(cities), "teacher": rng.choice(artists)}
    for number, title in enumerate(names):
        depicts = {_zipf(subjects, rng) for _ in range(rng.randint(2, 6))}
        yield {
            "title": title,
            "kind": "painting",
            "artist": _zipf(artists, rng),
            "museum": _zipf(museums, rng),
            "image": f"{number}.png",
            "depicts": sorted(depicts),
            "lacks": [subject for subject in subjects[:3] if subject not in depicts],
        }


def _zipf(values: list[str], rng: random.Random) -> str:
    return values[int((len(values) + 1) ** rng.random()) - 1]


def _word(number: int) -> str:
    rest, last = divmod(number, len(SYLLABLES))
    return (_word(rest) if rest else "") + SYLLABLES[last]


VOCABULARY = [_word(number) for number in range(5000, 25000)]


def _prose(rng: random.Random) -> str:
    def sentence() -> str:
        return " ".join(rng.choices(VOCABULARY, k=WORDS)).capitalize() + "."

    return "\n\n".join(" ".join(sentence() for _ in range(SENTENCES)) for _ in range(PARAGRAPHS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10], help="multiples of 5,000 articles")
    arguments = parser.parse_args()
    home = arguments.folder / "prefect"
    if not home.exists():
        home.mkdir(parents=True)
        measure(COMMAND, "demo", "--out", arguments.folder / "demo", home=home)  # Pays for creating Prefect's database.

    for scale in arguments.scales:
        folder = arguments.folder / str(scale)
        shutil.rmtree(folder, ignore_errors=True)
        generate(folder, scale)
        run = measure(COMMAND, "build", folder / "hopweave.toml", home=home)
        dataset = hopweave.open_dataset(folder / "built")
        modes = Counter(dataset.questions()["mode"])
        # Every process at its own peak, and each worker at the greatest of theirs: more than was ever held at once.
        memory = sum(run.peak_mb.values()) + (WORKERS - 1) * run.peak_mb.get("worker", 0)
        print(f"{5000 * scale:,} articles, {WORKS * scale:,} images: {modes.total():,} questions {dict(modes)}")
        print(f"  {run.seconds:.1f} s, CPU {run.cpu:.1f} s; at most {memory:,} MB, peaks {run.peak_mb}", flush=True)


if __name__ == "__main__":
    main()
