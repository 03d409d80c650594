"""The manual's commands, settings and links are those of the product."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
import typer

import hopweave
from hopweave import records
from hopweave.cli.main import app
from hopweave.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])

RECORDS = [getattr(records, name) for name in hopweave.__all__ if hasattr(records, name)]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    return [body for language, body in FENCE.findall(page.read_text(encoding="utf-8")) if language in languages]


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def commands(page):
    """The arguments of each `hopweave` command in the page's shell blocks."""
    script = "\n".join(blocks(page, "", "sh", "bash")).replace("\\\n", " ")
    lines = re.findall(r"^(?:\w+=\S+ )*(?:uv run )?hopweave (.*)", script, re.MULTILINE)
    return [shlex.split(re.split(r" [>|&]", line)[0], comments=True) for line in lines]


def subcommand(words):
    command = typer.main.get_command(app)
    while words and hasattr(command, "commands") and not words[0].startswith(("-", ".")):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_commands_in_blocks_parse(page):
    for words in commands(page):
        command, arguments = subcommand(words)
        command.make_parser(command.context_class(command)).parse_args(arguments)


@each_page
def test_commands_in_prose_have_the_options_that_they_are_given(page):
    for line in re.findall(r"`hopweave ([^`]+)`", prose(page)):
        command, arguments = subcommand(line.split())
        known = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", " ".join(arguments))) <= known | {"--help"}, line


@each_page
def test_settings_in_blocks_are_valid(page):
    for block in blocks(page, "toml"):
        Settings.model_validate({"sources": [{"path": "x"}]} | tomllib.loads(block))


@each_page
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_links_every_page_and_the_manual_has_every_command():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in prose(PAGES[0])] == []
    table = prose(ROOT / "docs/operations.md")
    assert [name for name in typer.main.get_command(app).commands if f"`hopweave {name}" not in table] == []


@pytest.mark.parametrize("record", [*RECORDS, hopweave.Manifest])
def test_the_records_page_names_every_published_field(record):
    page = (ROOT / "docs" / "records.md").read_text(encoding="utf-8")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    assert set(record.__struct_fields__) <= named


def test_the_architecture_page_shows_real_code_and_names_real_files():
    page = ROOT / "docs" / "architecture.md"
    files = [ROOT / name for name in re.findall(r"`(\w+/[\w/]+\.py)`", prose(page))]
    sources = [file.read_text(encoding="utf-8") for file in (*files, ROOT / "tasks/domains/videos/pipeline.py")]
    assert len(examples := blocks(page, "python")) == 3
    assert [example for example in examples if not any(example in source for source in sources)] == []
