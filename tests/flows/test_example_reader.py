"""The example package of docs/readers.md is installed into a folder of its own, and builds a dataset."""

import json
import os
import shutil
import sys
import tomllib
from pathlib import Path
from site import addsitedir

import pytest

import hopweave
from tests.builds import rows, settings_for, write_gallery
from tests.processes import run
from tests.servers import dask_cluster
from tests.test_docs import blocks

DOCS = Path(__file__).parents[2] / "docs"
PAGE, EXAMPLE = DOCS / "readers.md", DOCS / "hopweave-voc"
MODULE = "src/hopweave_voc/__init__.py"


def install(package, site):
    """uv has the example's build backend built in, so nothing is fetched."""
    flags = ["--offline", "--no-index", "--no-cache", "--no-deps", "--reinstall", "--no-compile-bytecode"]
    run(os.environ.get("UV", "uv"), "pip", "install", *flags, "--python", sys.executable, "--target", site, package)
    sys.modules.pop("hopweave_voc", None)


@pytest.fixture
def site(tmp_path, monkeypatch):
    install(EXAMPLE, tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield tmp_path / "site"
    sys.modules.pop("hopweave_voc", None)


@pytest.fixture
def source(tmp_path):
    """The page's own [[sources]] entry, over painted photos in which each bench is labelled "diningtable"."""
    (entry,) = tomllib.loads(*blocks(PAGE, "toml"))["sources"]
    folder = tmp_path / entry["path"]
    graphs = json.loads(write_gallery(folder, range(24)).read_text())
    (folder / "Annotations").mkdir()
    (folder / "Annotations/cut.xml").write_text("<annotation><file")
    for id, graph in graphs.items():
        objects = "".join(
            f"<object><name>{one['name'].replace('bench', 'diningtable')}</name><bndbox><xmin>{one['x'] + 1}</xmin>"
            f"<ymin>{one['y'] + 1}</ymin><xmax>{one['x'] + 90}</xmax><ymax>{one['y'] + 90}</ymax></bndbox></object>"
            for one in graph["objects"].values()
        )
        (folder / f"Annotations/{id}.xml").write_text(
            f"<annotation><filename>{id}.jpg</filename>{objects}</annotation>"
        )
    return entry | {"path": str(folder)}


def names_in(out):
    return {node["name"] for world in rows(out)[0] for node in world["nodes"]}


def test_the_page_shows_the_files_of_the_package():
    files = [(EXAMPLE / name).read_text(encoding="utf-8") for name in (MODULE, "pyproject.toml", "test_voc.py")]
    assert blocks(PAGE, "python", "ini") == files


@pytest.mark.slow
def test_the_packages_own_test_passes(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site))
    shutil.copy(EXAMPLE / "test_voc.py", tmp_path)
    assert "1 passed" in run(sys.executable, "-m", "pytest", "test_voc.py", cwd=tmp_path).stdout


@pytest.mark.slow
def test_a_build_uses_it_and_follows_its_version_and_options(site, source, prefect_server, tmp_path):
    out = tmp_path / "out"
    first = hopweave.build(settings_for(out, source))
    assert first.version.question_count > 0
    assert "table" in names_in(out)
    assert ("Annotations/cut.xml", "broken file") in [(reject["id"], reject["reason"]) for reject in rows(out)[2]]
    assert "options" not in first.version.settings["sources"][0]
    assert hopweave.build(settings_for(out, source)).tasks_run == 0

    package = shutil.copytree(EXAMPLE, tmp_path / "package")
    (package / MODULE).write_text((package / MODULE).read_text().replace("version = 1", "version = 2"))
    install(package, site)
    again = hopweave.build(settings_for(out, source))
    assert (again.tasks_run, again.is_new) == (1, False)

    assert hopweave.build(settings_for(out, source | {"options": {"rename": {"diningtable": "desk"}}})).is_new
    assert {"desk", "table"} & names_in(out) == {"desk"}


@pytest.mark.slow
def test_a_dask_worker_needs_the_package_and_gives_the_rows_of_a_local_build(site, source, prefect_server, tmp_path):
    hopweave.build(settings_for(tmp_path / "local", source))
    with dask_cluster(tmp_path, workers=1) as dask:
        settings = settings_for(tmp_path / "out", source, cluster={"address": dask.address})
        with pytest.raises(hopweave.BuildError, match='a worker cannot load the reader "voc"'):
            hopweave.build(settings)
        with dask.client() as client:
            client.run(addsitedir, str(site))
        hopweave.build(settings)
    assert rows(tmp_path / "out") == rows(tmp_path / "local")
