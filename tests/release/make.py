"""Makes the fixtures of this folder. It runs in a checkout of the release, with that commit's code and test helpers.

README.md has the command.
"""

import csv
import json
import random
import shutil
import sys
import tarfile
import tempfile
from importlib import import_module
from pathlib import Path
from typing import get_args

import polars as pl
import typer
from PIL import Image, ImageDraw

import hopweave
from hopweave.cli.main import app
from hopweave.deployments import entrypoints
from hopweave.exports.registry import FORMATS
from hopweave.exports.viewer.routes import application
from hopweave.flows.server import local_server
from hopweave.sources.papers.demo import write_demo_papers
from tests.builds import COLOURS, NAMES
from tests.encyclopedia import write_catalogue
from tests.footage import film, shot
from tests.release import interface, program
from tests.release.models import Models
from tests.release.project import ARCHIVE, DATASETS, EVALUATE, Project, contents, unpacked
from tests.scripted import ScriptedServer

PUBLIC_MODULES = (
    "hopweave",
    "hopweave.scoring",
    "hopweave.scoring.rewards",
    "hopweave.scoring.curriculum",
    "hopweave.scoring.grounded",
    "hopweave.exports.report",
)
"""Those that the release's manual calls public, or imports from in its examples."""
SETTINGS = {
    "domains": """
        seed = 7
        questions = { per_world = 6, modes = { t2v = 1, v2t = 4, v2t2v = 4, intersection = 4, image_set = 4 } }
        worlds = { min_images = 4 }
        review = { size = 500, splits = ["train", "test"] }
        videos = { model = "openai/captions", vision_model = "openai/frames", api_base = "SERVER" }
        papers = { vision_model = "openai/charts", api_base = "SERVER" }
        encyclopedia = { model = "openai/articles", vision_model = "openai/paintings", api_base = "SERVER" }
        judges = { models = ["openai/judge", { model = "openai/eyes", vision = true }], tries = 2, api_base = "SERVER" }
        [[sources]]
        path = "photos/graphs.json"
        split = "train"
        [[sources]]
        domain = "video"
        path = "videos/captions.json"
        split = "test"
        [[sources]]
        domain = "paper"
        path = "papers"
        split = "train"
        [[sources]]
        domain = "encyclopedia"
        path = "paintings/works.csv"
        kind = "painting"
        split = "test"
        fields = { artist = "painter", "artist birth place" = "born" }
    """,
    "corpus": """
        questions = { open_domain = true, per_world = 12 }
        review = { size = 500 }
        [[sources]]
        path = "photos/graphs.json"
        split = "test"
    """,
    "written": """
        questions = { per_world = 6 }
        review = { size = 500 }
        writer = { model = "openai/author", api_base = "SERVER" }
        [[sources]]
        format = "images"
        path = "plain/images"
        model = "openai/seer"
        api_base = "SERVER"
        split = "test"
        [[sources]]
        domain = "paper"
        path = "papers"
        split = "test"
    """,
}


def write_photos(folder, ids):
    """Flat colours, which take little room. Each photo has four things before a background of its own."""
    (folder / "images").mkdir(parents=True)
    graphs = {}
    for id in ids:
        rng = random.Random(id)
        photo = Image.frombytes("L", (8, 6), rng.randbytes(48)).resize((480, 360), Image.NEAREST).convert("RGB")
        objects = {}
        for place, (name, colour) in enumerate(zip(rng.sample(NAMES, 4), rng.sample(COLOURS, 4), strict=True)):
            x, y = 10 + 120 * place, rng.randrange(10, 250)
            ImageDraw.Draw(photo).rectangle((x, y, x + 90, y + 90), colour)
            objects[f"{id}-{place}"] = {"name": name, "x": x, "y": y, "w": 90, "h": 90, "attributes": [colour]}
        photo.save(folder / "images" / f"{id}.jpg", quality=40, optimize=True)
        graphs[str(id)] = {"width": 480, "height": 360, "objects": objects}
    (folder / "graphs.json").write_text(json.dumps(graphs))


def write_clips(folder):
    """Two clips that show different relations, with a frame at the very middle of each cue. README.md says why."""
    clips = {"holding": ("wrench", "trowel", "lantern", "hammer"), "riding": ("horse", "camel", "elephant")}
    captions = {}
    for verb, things in clips.items():
        film(folder / f"{verb}.mp4", [picture for thing in things for picture in shot(thing)])
        captions[verb] = {
            "timestamps": [[2 * number, 2 * number + 2] for number in range(len(things))],
            "sentences": [f"Someone is {verb} the {thing}." for thing in things],
        }
    (folder / "captions.json").write_text(json.dumps(captions))


def write_sources(folder):
    write_photos(folder / "photos", range(30))
    write_photos(folder / "plain", range(100, 112))
    write_demo_papers(folder / "papers")
    write_clips(folder / "videos")
    (folder / "paintings").mkdir()
    write_catalogue(folder / "paintings")
    (folder / "paintings/more.csv").unlink()
    for name, text in SETTINGS.items():
        lines = [f'out = "{name}"', "workers = 1", *map(str.strip, text.strip().splitlines())]
        (folder / f"{name}.toml").write_text("\n".join(lines) + "\n")


def review(project, name):
    """In each domain, made-up marks pass two questions, correct one and reject one."""
    project.run("review", "export", name, "--to", "sheets")
    with (project.folder / "sheets/review.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = {row["question_id"]: row for row in csv.DictReader(sheet)}
    shutil.rmtree(project.folder / "sheets")
    passing = {"valid": "yes", "unambiguous": "yes", "cross_modal": "yes"}
    marks = [passing, passing | {"valid": "no"}, passing | {"correction": "teal"}, passing]
    filled = [
        rows[f"q-{id}"] | mark
        for part in hopweave.open_dataset(project.folder / name).questions().partition_by("domain")
        for id, mark in zip(sorted(part["id"]), marks, strict=False)
    ]
    with (project.folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as sheet:
        writer = csv.DictWriter(sheet, filled[0])
        writer.writeheader()
        writer.writerows(filled)
    project.run("review", "import", name, f"{name}.csv", "--reviewer", "script")


def record(project, name):
    """What the release makes of its own dataset."""
    return {
        version: {
            "contents": contents(hopweave.open_dataset(project.folder / name, version)),
            "audit": project.json("audit", name, "--version", version),
            "review": project.json("review", "status", name, "--version", version),
        }
        for version in (1, 2)
    }


def holds(file, text):
    return text.encode() in (
        pl.read_parquet(file).write_ndjson().encode() if file.suffix == ".parquet" else file.read_bytes()
    )


def pack(folder):
    """The first stages store the sources' full paths, and run again wherever the sources move. They are left out."""
    for stage in {table.parent for table in folder.glob("*/stages/*/*.parquet") if holds(table, folder.name)}:
        print("Left out:", stage.relative_to(folder))
        shutil.rmtree(stage)
    for name in DATASETS:
        shutil.rmtree(folder / name / "reviews/exports")
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            for path in (folder.name, sys.prefix, str(Path.cwd())):
                assert not holds(file, path), f"{file} holds {path}"
            member = tarfile.TarInfo(file.relative_to(folder).as_posix())
            member.size = file.stat().st_size
            with file.open("rb") as content:
                archive.addfile(member, content)


def make_project():
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        write_sources(folder)
        templates = {file: file.read_text() for file in folder.glob("*.toml")}
        models, recorded = Models(folder), {}
        with ScriptedServer(models) as server:
            project = Project(folder, server)
            for name in DATASETS:
                project.build(name)
                review(project, name)
                project.build(name)
                recorded[name] = {"versions": record(project, name), "requests": project.take_requests()}
            project.run(*EVALUATE, "--api-base", server.url)
            recorded["evaluation"] = {"requests": project.take_requests()}
            write_training_rows(project)
        for file, text in templates.items():
            file.write_text(text)
        (folder / "recorded.json").write_text(json.dumps(recorded | {"replies": models.replies}, sort_keys=True))
        pack(folder)


def write_training_rows(project):
    """Rows of a trl-grpo export without their images, one for each domain and mode."""
    project.run("export", "domains", "--format", "trl-grpo", "--to", "grpo", "--version", 1)
    rows = pl.concat(pl.read_parquet(file) for file in sorted((project.folder / "grpo").rglob("*.parquet")))
    rows = rows.drop("file_names", "prompt").unique(["domain", "mode"], keep="first", maintain_order=True)
    rows.write_json(project.folder / "grpo.json")
    shutil.rmtree(project.folder / "grpo")


def make_interface():
    names = [f"{module}.{name}" for module in PUBLIC_MODULES for name in import_module(module).__all__]
    with tempfile.TemporaryDirectory() as temporary, unpacked(Path(temporary)) as project:
        served = application(project.open("corpus"), None, None)
    described = {
        "names": {name: interface.describe(name) for name in [*names, "hopweave.scoring.results.Result"]},
        "commands": dict(commands(typer.main.get_command(app))),
        "formats": list(FORMATS),
        "settings": list(settings_in(hopweave.Settings)),
        "routes": [f"{min(getattr(route, 'methods', ['GET']))} {route.path or '/'}" for route in served.routes],
        "flows": {
            f"{entrypoints.__name__}.{flow.fn.__name__}": list(flow.parameters.properties)
            for flow in (entrypoints.refresh, entrypoints.backfill)
        },
    }
    interface.FILE.write_text(json.dumps(described, indent=1) + "\n")


def commands(command, name=""):
    flags = [flag for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag.startswith("--")]
    if flags or not hasattr(command, "commands"):
        yield name, flags
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}".strip())


def settings_in(kind, prefix=""):
    for name, field in getattr(kind, "model_fields", {}).items():
        yield prefix + name
        for inner in (field.annotation, *get_args(field.annotation)):
            yield from settings_in(inner, f"{prefix}{name}.")


def make_results(parts):
    """Runs the program, with scripted models for what the recorded replies do not cover."""
    results = json.loads(program.RESULTS.read_text()) if program.RESULTS.exists() else {}
    for part in parts:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary).resolve()
            models = Models(folder)
            with unpacked(folder, models) as project:
                part(session := program.Session(project))
        results[part.__name__] = {"used": sorted(session.used), "results": session.results, "replies": models.replies}
        program.RESULTS.write_text(json.dumps(results, sort_keys=True) + "\n")


if __name__ == "__main__":
    with local_server():
        if "project" in sys.argv:
            make_project()
        if "interface" in sys.argv:
            make_interface()
        make_results([part for part in program.PARTS if part.__name__ in sys.argv or "results" in sys.argv])
