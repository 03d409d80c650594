"""This module puts a document's files together as one text, without its comments."""

import posixpath
import re
from collections.abc import Iterable

from hopweave.errors import ItemError
from hopweave.sources.base import Files
from hopweave.sources.papers.files import read_text
from hopweave.sources.papers.text import DISPLAY

MAX_TEXT = 4 * 2**20
MAX_INPUTS = 1_000
FILE_START, FILE_END = "\ufdd7", "\ufdd8"
"""These stand around the text of each input, until the macros are expanded."""
_MAX_INTERNALS = 20

# One pass finds all of these, as each can hide the others: a % in a URL starts no comment.
_HIDDEN = re.compile(
    r"\\begin\{(?P<listing>[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}.*?(?:\\end\{(?P=listing)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s{\[])(?P<code>[^\n]*?)(?P=fence)"
    r"|\\(?P<link>url|href)\{(?P<address>[^{}#\n]*(?:#[^{}\d\n][^{}\n]*)?)\}"
    r"|(?P<escape>\\.)"
    r"|%[^\n]*(?:\n[ \t]*(?!\s))?",
    re.DOTALL,
)
_INPUT = re.compile(r"\\(?:input|include|subfile)(?:\s*\{([^{}]*)\}|\s+([\w./-]+))|\\(?:sub)?import\{(.*?)\}\{(.*?)\}")
_PACKAGE = re.compile(r"\\usepackage\s*\{([^{}]*)\}")
_INCLUDE_ONLY = re.compile(r"^\s?\\includeonly\s*\{([^{}]*)\}", re.MULTILINE)
_LITERALS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "-": "-{}"}


def assemble(main: str, files: Files) -> str:
    """An input that is missing, outside the tree or already open leaves a gap."""
    room, inputs = MAX_TEXT, 0
    included: set[str] | None = None

    def read(name: str) -> str:
        nonlocal room, inputs
        text = without_comments(read_text(files[name], MAX_TEXT))
        room, inputs = room - len(text), inputs + 1
        if room < 0 or inputs > MAX_INPUTS:
            raise ItemError("paper too large", f"the limits are {MAX_TEXT // 2**20} MB and {MAX_INPUTS:,} inputs")
        return text

    def add_styles(use: re.Match[str]) -> str:
        found = (locate(path, [posixpath.dirname(main)], [".sty"], files) for path in use[1].split(","))
        texts = (read(name) for name in found if name)
        return use[0] + "".join(f"{FILE_START}{text}\n{FILE_END}" for text in texts if _is_authors(text))

    def load(name: str, open_files: tuple[str, ...]) -> str:
        nonlocal included
        text = read(name)
        if only := _INCLUDE_ONLY.search(text):
            included = {path.strip() for path in only[1].split(",")}

        def insert(use: re.Match[str]) -> str:
            path = use[1] or use[2] or posixpath.join(use[3] or "", use[4] or "")
            if use[0].startswith(r"\include") and included is not None and path.strip() not in included:
                return ""
            found = locate(path, [posixpath.dirname(main), posixpath.dirname(name)], (".tex", ""), files)
            if found is None or found in open_files:
                return DISPLAY
            return FILE_START + load(found, (*open_files, found)) + FILE_END

        return _INPUT.sub(insert, text)

    return _PACKAGE.sub(add_styles, load(main, (main,)))


def _is_authors(style: str) -> bool:
    """Says whether a style file holds an author's macros. A publisher's has options, or many internal names."""
    return (
        not re.search(r"\\Declare\w{0,12}Option", style) and len(re.findall(r"\\[A-Za-z]*@", style)) <= _MAX_INTERNALS
    )


def locate(path: str, folders: Iterable[str], suffixes: Iterable[str], files: Files) -> str | None:
    """Finds the member that a path means. Letter case is ignored, as it is where most papers are written."""
    path = path.strip().strip('"').replace("\\_", "_")
    wanted = [posixpath.normpath(posixpath.join(folder, path + suffix)) for folder in folders for suffix in suffixes]
    lower = {name.lower(): name for name in files}
    return next((name if name in files else lower[name.lower()] for name in wanted if name.lower() in lower), None)


def document_body(text: str) -> str:
    return re.split(r"\\end\s*\{document\}", re.split(r"\\begin\s*\{document\}", text, maxsplit=1)[-1])[0]


def without_comments(text: str) -> str:
    return _HIDDEN.sub(_shown, text)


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
