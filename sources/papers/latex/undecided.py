"""This module says what stands in for a conditional whose outcome is not known."""

import re
from collections.abc import Sequence

from hopweave.sources.papers.latex.symbols import ACCENTS
from hopweave.sources.papers.latex.syntax import SIGNATURES, SILENT, Command, parse
from hopweave.sources.papers.text import DISPLAY, LOST

_TELLING = re.compile(r"color|caption|includegraphics|undecided|counter|numbering|nullfont|transparent|fontsize")
_FLOAT = r"\\begin\{{(?:wrap|sideways|long)?{0}\*?\}}"
_COUNTED = {
    **{
        kind: (_FLOAT.format(kind), rf"\begin{{{kind}}}\undecided\caption{{}}\end{{{kind}}}")
        for kind in ("table", "figure")
    },
    **{name: (rf"\\{name}\s*[\[{{]", rf"\{name}{{}}") for name in ("chapter", "section", "subsection")},
    "equation": (r"\\begin\{(?:equation|align)\}", r"\begin{equation}\end{equation}"),
}
"""For each counter, how a use of it starts, and a blank one that takes its number."""


def stand_in(branches: Sequence[str]) -> str:
    """Returns what the branches share, or else a hole, with a float to reject for each float in them."""
    if len({branch.strip() for branch in branches}) == 1:
        return branches[0]
    if all(map(_is_blank, branches)):
        return ""
    counted = ""
    for counter, (start, blank) in _COUNTED.items():
        counts = [len(re.findall(start, text)) for text in branches]
        counted += rf"\addtocounter{{{counter}}}{{?}}" * (len(set(counts)) > 1) + blank * max(counts)
    ends_sentence = all(re.search(r"(?:^|[.!?]\}*|\\end\{\w+\*?\})$", branch.strip()[-40:]) for branch in branches)
    return rf"\undecided {DISPLAY if ends_sentence else LOST}{counted}"


def by_mode(branches: Sequence[str]) -> str | None:
    r"""Keeps both branches of \ifmmode for the renderer to choose from. Neither may reach into what follows."""
    if len(branches) != 2 or not all(map(_is_whole, branches)):
        return None
    return rf"\TextOrMath{{{branches[1]}}}{{{branches[0]}}}"


def _is_whole(branch: str) -> bool:
    bare = re.sub(r"\\[\\{}$]", "", branch).strip()
    last = re.search(r"\\([A-Za-z]+)$", bare)
    is_open = bare.endswith(("^", "_")) or (last and (last[1] in ACCENTS or "{" in SIGNATURES.get(last[1], "")))
    is_balanced = bare.count("{") == bare.count("}") and bare.count("$") % 2 == 0
    return is_balanced and not is_open and not _TELLING.search(bare) and not re.search(r"\\(?:begin|end)\b|&", bare)


def _is_blank(branch: str) -> bool:
    if len(branch) > 500 or _TELLING.search(branch):
        return False
    return all(
        not node.strip() if isinstance(node, str) else isinstance(node, Command) and node.name in SILENT
        for node in parse(branch)
    )
