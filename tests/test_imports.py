"""Imports point one way, and only the flows and their deployments know of Prefect."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import hopweave
from hopweave import records

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"cli"},
    {"deployments"},
    {"flows"},
    {"tasks"},
    {"sources", "exports", "scoring", "prompts", "services"},
    {"graphs"},
    {"core"},
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}
FILES = sorted(file.relative_to(ROOT) for folder in DEPTH for file in (ROOT / folder).rglob("*.py"))
PUBLIC_API = {Path("core/__init__.py"), Path("core/readers.py")}


def imports_of(file):
    for node in ast.walk(ast.parse((ROOT / file).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import, which this test cannot follow"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_no_module_imports_from_a_layer_above_it():
    upward = [
        f"{file} imports {'.'.join(name)}"
        for file in FILES
        for name in imports_of(file)
        if file not in PUBLIC_API and name[0] == "hopweave" and DEPTH.get(name[1], DEPTH["core"]) < DEPTH[file.parts[0]]
    ]
    assert upward == []


def test_only_flows_and_deployments_import_prefect():
    importers = {file.parts[0] for file in FILES for name in imports_of(file) if name[0] == "prefect"}
    assert importers == {"flows", "deployments"}


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import hopweave.cli.main", {"prefect", "polars", "pyarrow", "pydantic"}),
        ("from hopweave import *", {"prefect", "polars"}),
        ("import hopweave.tasks.preflight, hopweave.readers", {"av", "pdfplumber", "mwparserfromhell", "lxml"}),
        (
            "import hopweave.tasks.questions.stages, hopweave.services.pool",
            {"prefect"},
        ),
    ],
)
def test_slow_libraries_are_not_imported_before_they_are_used(code, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert unwanted.isdisjoint(loaded.split())


def test_the_public_api_has_its_names_and_no_others():
    assert [getattr(hopweave, name).__name__ for name in hopweave.__all__] == hopweave.__all__
    assert not hasattr(hopweave, "biuld")


def test_every_published_record_is_public():
    defined = {name for name, value in vars(records).items() if getattr(value, "__module__", "") == records.__name__}
    assert {"World", "Document"} <= defined <= set(hopweave.__all__)
