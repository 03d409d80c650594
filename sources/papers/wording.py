"""This module tells whether a text is a number, is half of a longer one, or says that a table goes on."""

import re

CONTINUED = (
    r"(?:continue[ds]|continua(?:tion|ção|ción)?|cont[\u2019']?d|cont(?![\w-])|concluded|fortsetzung)\b\.?"
    r"(?: (?:on|from|overleaf)[a-z ]{0,20})?"
)
_SAYS_CONTINUED = re.compile(rf"^\W*{CONTINUED}(?:\W*$|[)\].:])|[(\[.,:\u2013\u2014-]\s*{CONTINUED}\W*$", re.IGNORECASE)
_NUMBER = re.compile(r"[<>≤≥~±+\u2212\u2013(\[$ -]*[.,]?\d[^a-zA-Z]*[a-zA-Z]?")
_DANGLING = re.compile(
    r"(?:\s(?:of|the|and|or|for|from|with|without|in|on|at|to|by|per|an|vs\.?|de|del|und|&|\+)|[a-z][-/,]|\([^)]*)$"
)
_BRACKETED = re.compile(r"[(\[±](?!\w{1,3}\)\s)")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def is_dangling(text: str) -> bool:
    """Says whether a text stops where none can end, as after "of" or a hyphen."""
    return bool(_DANGLING.search(text[-80:]))


def starts_small(text: str) -> bool:
    """A name such as pH, mRNA, p53, k-means, μm or β starts small wherever it stands."""
    word = re.match(r"\w{2,}|a(?= )", text)
    # A Greek letter before Latin ones is a prefix or a symbol.
    return word is not None and all(map(str.islower, word[0])) and not re.match("[µ\u03b1-\u03c9][a-z]", text)


def says_continued(caption: str) -> bool:
    """Says whether a caption, without its label, is that of a table's later part."""
    return bool(_SAYS_CONTINUED.search(caption))


def is_aside(upper: str, lower: str) -> bool:
    """Says whether the lower text is a remark on the upper one, such as its spread in brackets."""
    return bool(_BRACKETED.match(lower)) and not _BRACKETED.match(upper)


def runs_on(upper: str, lower: str) -> bool:
    return is_dangling(upper) or (not starts_small(upper) and starts_small(lower)) or is_aside(upper, lower)
