"""Puts a document's files together as one text, without its comments."""

import posixpath
import re
from collections.abc import Iterable

from hopweave.errors import ItemError
from hopweave.sources.papers.base import Files
from hopweave.sources.papers.files import read_text
from hopweave.sources.papers.text import DISPLAY

MAX_TEXT = 4 * 2**20
MAX_INPUTS = 1_000

# One pass finds all of these, as each can hide the others: a % in a URL starts no comment.
_HIDDEN = re.compile(
    r"\\begin\{(?P<listing>[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}.*?(?:\\end\{(?P=listing)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s{\[])(?P<code>[^\n]*?)(?P=fence)"
    r"|\\(?P<link>url|href)\{(?P<address>[^{}#\n]*(?:#[^{}\d\n][^{}\n]*)?)\}"
    r"|(?P<escape>\\.)"
    r"|%[^\n]*(?:\n[ \t]*(?!\s))?",
    re.DOTALL,
)
_CONDITIONS = re.compile(r"(\\newif\s*|\\let\s*\\\w+\s*=?\s*)?\\(if(?!f\b|thenelse)[a-zA-Z@]*|else|fi)(?![A-Za-z])")
_INPUT = re.compile(r"\\(?:input|include|subfile)(?:\s*\{([^{}]*)\}|\s+([\w./-]+))|\\(?:sub)?import\{(.*?)\}\{(.*?)\}")
_LITERALS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "-": "-{}"}


def assemble(main: str, files: Files) -> str:
    """An input that is missing, outside the tree or already open leaves a gap."""
    room, inputs = MAX_TEXT, 0

    def load(name: str, open_files: tuple[str, ...]) -> str:
        nonlocal room, inputs
        text = without_comments(read_text(files[name], MAX_TEXT))
        room, inputs = room - len(text), inputs + 1
        if room < 0 or inputs > MAX_INPUTS:
            raise ItemError("paper too large", f"the limits are {MAX_TEXT // 2**20} MB and {MAX_INPUTS:,} inputs")

        def insert(use: re.Match[str]) -> str:
            path = use[1] or use[2] or posixpath.join(use[3] or "", use[4] or "")
            found = locate(path, [posixpath.dirname(main), posixpath.dirname(name)], (".tex", ""), files)
            if found is None or found in open_files:
                return DISPLAY
            return document_body(load(found, (*open_files, found)))

        return _INPUT.sub(insert, text)

    return load(main, (main,))


def locate(path: str, folders: Iterable[str], suffixes: Iterable[str], files: Files) -> str | None:
    """The member that a path means. Letter case is forgiven, as it is on the machines where most papers are written."""
    path = path.strip().strip('"').replace("\\_", "_")
    wanted = [posixpath.normpath(posixpath.join(folder, path + suffix)) for folder in folders for suffix in suffixes]
    lower = {name.lower(): name for name in files}
    return next((name if name in files else lower[name.lower()] for name in wanted if name.lower() in lower), None)


def document_body(text: str) -> str:
    return re.split(r"\\end\s*\{document\}", re.split(r"\\begin\s*\{document\}", text, maxsplit=1)[-1])[0]


def without_comments(text: str) -> str:
    return _without_false_branches(_HIDDEN.sub(_shown, text))


def _shown(match: re.Match[str]) -> str:
    if match["listing"]:
        return "" if match["listing"].startswith(("comment", "filecontents")) else DISPLAY
    if match["fence"]:
        return f"{{{_literal(match['code'])}}}"
    if match["link"]:
        address = match["address"].replace("\\", "")
        return f"\\{match['link']}{{{_literal(address)}}}"
    return match["escape"] or ""


def _literal(text: str) -> str:
    return re.sub(r"[\\~^{}%#&_$-]", lambda sign: _LITERALS.get(sign[0], "\\" + sign[0]), text)


def _without_false_branches(text: str) -> str:
    r"""Authors also comment with \iffalse."""
    kept, start, depth = [], 0, 0
    for match in _CONDITIONS.finditer(text):
        if match[1] or (depth == 0 and match[2] != "iffalse"):
            continue
        if depth == 0:
            kept.append(text[start : match.start()])
            start = match.end()
        depth += match[2].startswith("if") - (match[2] == "fi" or (match[2] == "else" and depth == 1))
        if depth == 0:
            start = match.end()
    return "".join([*kept, text[start:]])
