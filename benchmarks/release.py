"""Whether this tree asks the same questions as earlier commits in every domain, and how fast each of them is.

uv run python -m benchmarks.release DATA CHECKOUT... [--case NAME] [--runs N] [--keep FOLDER]

DATA is the folder of public data, and each CHECKOUT has its own `.venv`. Every tree builds through `hopweave.build`,
so the script knows nothing of their modules. It ends with status 1 if a checkout gives other rows. Change none of the
trees while it runs.

A tree reads the sources once, untimed. Each timed build starts from a copy of that cache, and the trees take turns.
The CPU time is that of the worker processes, less what they spend on imports. A second figure adds the process that
runs the flow, so that work which moves there is seen too. Prefect's server is shared, and is in neither figure.
"""

import argparse
import json
import multiprocessing
import os
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx
import polars as pl

TABLES = ("questions", "worlds", "rejects")
MODES = dict.fromkeys(("t2v", "v2t", "v2t2v", "intersection", "image_set"), 1)
GQA = [{"path": "natural/gqa/sceneGraphs.json"}]
CLIPS = ("activitynet_with_videos", "act_rules_rabbit", "plan9_trailer", "w3c_keyboard_perspective")
COLLECTIONS = [
    {
        "path": "wiki/wikispeedia/articles.tsv",
        "media": "wiki/wikidata-paintings",
        "files": {"texts": "plaintext_articles", "images": "image_index.tsv"},
    },
    {
        "path": "wiki/wikidata-paintings/data.csv",
        "kind": "painting",
        "separator": ",",
        "files": {"images": "image_index.tsv"},
        "columns": {"title": "_title", "depicts": "_depicts"},
        "fields": {"year": "_creation"}
        | {name: f"_{name}" for name in ("artist", "genre", "material", "movement", "museum")},
    },
    {
        "path": "wiki/met-open-access/objects.json",
        "kind": "painting",
        "columns": {"id": "objectID", "image": "objectID", "categories": "classification", "depicts": "tags.term"},
        "fields": {
            "artist": "artistDisplayName",
            "artist nationality": "artistNationality",
            "artist biography": "artistDisplayBio",
            "year": "objectDate",
            "museum": "repository",
            "credit line": "creditLine",
        }
        | {name: name for name in ("medium", "culture", "period", "department")},
    },
]
CASES: dict[str, dict[str, Any]] = {
    "photos": {"sources": GQA, "questions": {}},
    "photos-by-hops": {"sources": GQA, "questions": {"hops": {3: 1, 4: 1}}},
    "five-modes": {"sources": GQA, "questions": {"count": 800, "modes": MODES}},
    "open-domain": {"sources": GQA, "questions": {"count": 400, "open_domain": True}},
    "videos": {
        "sources": [{"domain": "video", "path": f"video/{name}", "split": "test"} for name in CLIPS],
        "questions": {"count": 250},
    },
    "papers": {"sources": [{"domain": "paper", "path": "paper"}], "questions": {}},
    "encyclopedia": {
        "sources": [source | {"domain": "encyclopedia", "split": "test"} for source in COLLECTIONS],
        "questions": {},
        "encyclopedia": {"same": {"Pieter Brueghel the Elder": "Pieter Bruegel the Elder"}},
    },
}

# Each worker runs this as it starts. It notes the time as it goes, because a worker is killed when the build ends.
IMPORT_CLOCK = """
import importlib._bootstrap as bootstrap, os, time

def note(seconds):
    with open(os.environ["IMPORT_SECONDS"], "a") as log:
        print(seconds, file=log)

def timed(*arguments, load=bootstrap._find_and_load):
    bootstrap._find_and_load, start = load, time.process_time()
    try:
        return load(*arguments)
    finally:
        note(time.process_time() - start)
        bootstrap._find_and_load = timed

note(time.process_time())
bootstrap._find_and_load = timed
"""


def serve_builds(clock: Path) -> None:
    """Runs in a tree's own Python. For each line of settings it builds, saves the tables, and prints the CPU times."""
    import hopweave

    log = clock / f"{os.getpid()}.seconds"
    os.environ.update(PYTHONPATH=str(clock), IMPORT_SECONDS=str(log))

    def children() -> float:
        multiprocessing.active_children()  # Reaps those that have ended, without which they are not counted.
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    for line in sys.stdin:
        log.write_text("")
        settings = hopweave.Settings.model_validate_json(line)
        own, workers = time.process_time(), children()
        hopweave.build(settings, accept=settings.domains)
        own, workers = time.process_time() - own, children() - workers - sum(map(float, log.read_text().split()))
        dataset = hopweave.open_dataset(settings.out)
        for table in TABLES:
            getattr(dataset, table)().write_parquet(f"{settings.out}/{table}.parquet")
        print(json.dumps([workers, workers + own]), flush=True)


class Tree:
    """A checkout, as a process that has imported it and waits for settings."""

    def __init__(self, name: str, process: "subprocess.Popen[str]", folder: Path) -> None:
        self.name, self._process, self._folder = name, process, folder

    def read_sources(self, settings: dict[str, Any]) -> None:
        """Another seed leaves the sources in the cache, and none of the worlds or questions that are timed."""
        questions = settings["questions"] | {"count": None}
        self._build(settings | {"seed": 1, "questions": questions}, self._folder / "sources")

    def timed_build(self, settings: dict[str, Any], case: str) -> list[float]:
        out = shutil.copytree(self._folder / "sources", self._folder / "timed")
        seconds = self._build(settings, out)
        for table in TABLES:
            (out / f"{table}.parquet").replace(self._folder / f"{case}.{table}.parquet")
        shutil.rmtree(out)
        return seconds

    def table(self, case: str, table: str) -> pl.DataFrame:
        return pl.read_parquet(self._folder / f"{case}.{table}.parquet")

    def _build(self, settings: dict[str, Any], out: Path) -> list[float]:
        assert self._process.stdin
        assert self._process.stdout
        print(json.dumps(settings | {"out": str(out), "workers": 1}), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline() or sys.exit(f"The build failed in {self.name}; see above."))


@contextmanager
def prefect_server(home: Path) -> Iterator[dict[str, str]]:
    """Gives the environment that points at it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}/api"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    environment |= {"PREFECT_HOME": str(home), "PREFECT_API_URL": url, "no_proxy": "127.0.0.1"}
    environment |= {"PREFECT_SERVER_ANALYTICS_ENABLED": "false", "DO_NOT_TRACK": "1"}
    command = [sys.executable, "-m", "prefect", "server", "start", "--no-ui", "--no-services", f"--port={port}"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                try:
                    httpx.get(f"{url}/health", trust_env=False).raise_for_status()
                    break
                except httpx.HTTPError:
                    time.sleep(1)
            else:
                sys.exit("Prefect's server did not start; see above.")
            yield environment
        finally:
            server.terminate()


def settings_of(case: str, data: Path) -> dict[str, Any]:
    sources = [
        source | {key: str(data / source[key]) for key in ("path", "media") if key in source}
        for source in CASES[case]["sources"]
    ]
    return CASES[case] | {"sources": sources, "seed": 0}


def difference(old: pl.DataFrame, new: pl.DataFrame) -> str | None:
    """Says how two tables differ, in any column or in the order of their rows."""
    notes = []
    if old.schema != new.schema:
        changed = [name for name in old.schema | new.schema if old.schema.get(name) != new.schema.get(name)]
        notes.append(f"the schema differs in {', '.join(changed)}")
        # A field that is new here is left out, so that the others can still be compared.
        shared = {name: kind for name, kind in old.schema.items() if name in new.schema}
        old, new = old.select(*shared), new.select(*shared).cast(shared, strict=False)
    before, after = (frame.write_ndjson().splitlines() for frame in (old, new))
    gone, added = (
        [json.loads(row) for row in (Counter(one) - Counter(other)).elements()]
        for one, other in ((before, after), (after, before))
    )
    if gone or added:
        notes.append(f"{len(gone):,} of its {len(before):,} rows are not here, and {len(added):,} rows are new")
        notes.append(_by_reason(gone, added) if "reason" in old.schema else _by_column(gone, added))
    elif before != after:
        notes.append("the rows are in another order")
    return "; ".join(notes) or None


def _by_column(gone: list[dict[str, Any]], added: list[dict[str, Any]]) -> str:
    by_id = {row["id"]: row for row in added}
    pairs = [(row, by_id[row["id"]]) for row in gone if row["id"] in by_id]
    columns = Counter(name for old, new in pairs for name in old if old[name] != new[name])
    counts = ", ".join(f"{name} ({count:,})" for name, count in columns.items())
    return f"{len(pairs):,} keep their id, and differ in {counts}" if pairs else "none keeps its id"


def _by_reason(gone: list[dict[str, Any]], added: list[dict[str, Any]]) -> str:
    old, new = (Counter(f"{row['stage']}: {row['reason']}" for row in rows) for rows in (gone, added))
    return ", ".join(f"{reason} (-{old[reason]} +{new[reason]})" for reason in sorted(old | new))


def compare(case: str, trees: list[Tree], data: Path, runs: int) -> list[str]:
    """Prints a row for each tree, and gives the differences. The first tree is this one."""
    settings = settings_of(case, data)
    for tree in trees:
        tree.read_sources(settings)
    seconds: dict[Tree, list[list[float]]] = {tree: [] for tree in trees}
    for run in range(runs):
        for tree in reversed(trees) if run % 2 else trees:
            seconds[tree].append(tree.timed_build(settings, case))
    counts = {tree: len(tree.table(case, "questions")) for tree in trees}
    speeds = {tree: [counts[tree] / min(times) for times in zip(*seconds[tree], strict=True)] for tree in trees}
    here, notes = trees[0], []
    for tree in trees:
        found = {table: difference(tree.table(case, table), here.table(case, table)) for table in TABLES}
        notes += [f"{case}, {table} of {tree.name}: {note}" for table, note in found.items() if note]
        same = ["" if tree is here else "differ" if note else "same" for note in found.values()]
        figures = [
            f"{speed:,.0f}" + ("" if tree is here else f" ({ours / speed:.2f})")
            for speed, ours in zip(speeds[tree], speeds[here], strict=True)
        ]
        print("|", " | ".join([case, tree.name, f"{counts[tree]:,}", *same, *figures]), "|", flush=True)
    return notes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--case", action="append", choices=CASES, help="Only this case. May be repeated.")
    parser.add_argument("--runs", type=int, default=3, help="Timed builds of each tree, of which the fastest counts.")
    parser.add_argument("--keep", type=Path, help="A new folder in which to keep each tree's tables.")
    arguments = parser.parse_args()
    pythons = [("here", Path(sys.executable))]
    pythons += [(one.resolve().name, one.resolve() / ".venv/bin/python") for one in arguments.checkouts]
    if missing := [python for _, python in pythons if not python.exists()]:
        parser.error(f"{missing[0]} does not exist; run `uv sync` in that checkout")
    if arguments.runs < 1 or (arguments.keep and arguments.keep.exists()):
        parser.error("--runs must be at least 1, and --keep a folder that does not exist yet")

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (scratch / "sitecustomize.py").write_text(IMPORT_CLOCK)
        environment = stack.enter_context(prefect_server(scratch / "prefect"))
        trees = []
        for number, (name, python) in enumerate(pythons):
            command = [str(python), "-P", __file__, "--serve", str(scratch)]
            process = subprocess.Popen(
                command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            folder = (arguments.keep or scratch).resolve() / f"{number}-{name}"
            trees.append(Tree(name, stack.enter_context(process), folder))
        print("Speeds are questions per CPU-second. In brackets is this tree's speed as a multiple of the row's.\n")
        print("| case | tree | count | questions | worlds | rejects | in workers | with the flow |")
        print("|---|---|---:|---|---|---|---:|---:|")
        data = arguments.data.resolve()
        notes = [note for case in arguments.case or CASES for note in compare(case, trees, data, arguments.runs)]
    print("", *notes, sep="\n")
    sys.exit(bool(notes))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve_builds(Path(sys.argv[2]))
    else:
        main()
