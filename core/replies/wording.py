"""Tells an answer from the explanation after it, and from a hedge or a negation."""

import re

from hopweave.replies.markup import without_markup

_MOST_WORDS = 8
_SOURCE = r"(?:image|photo|picture|frame|figure|table)[ ]\d|(?:the[ ])?(?:text|passage)\b"
# Brackets and commas alone prove nothing: "ResNet (with dropout)" is not "ResNet", and "cat, dog" is not "cat".
_EXPLANATION = re.compile(
    rf"""
      ,?[ ](?: because | since(?![ ]\d) | based[ ]on | according[ ]to | as[ ](?:shown|seen|stated|it|the) )\b
    | (?<![ ]is)[ ](?:in|from)[ ]image[ ]\d(?![ ](?:is|are)\b)
    | [ ]is[ ]the[ ](?:correct[ ]|final[ ])?answer\b | ,[ ]I[ ]think\b
    | (?: [,;:(\u2014] | [ ][-\u2013][ ] ) [ ]? (?i:
          (?: because | since | as | which | see | based | according | given | not
            | it | this | that | rounded )(?![\w+-])
        | (?: (?:from|in|per|(?:shown|seen|visible)[ ]in)[ ] )? (?:{_SOURCE})
        | (?: the | its | he | she | they | there )[ ] (?:[^ ,;]{{1,30}}[ ]){{0,8}}?
          (?: (?:is|are|was|were|has|have|shows?|says)\b | {_SOURCE} ) )
    | (?<!\b[A-Z]) (?<!\b(?:Dr|Mr|Ms|St|Mt|Jr|vs|al|Co)) (?<!\b(?:Mrs|Fig|Inc)) [.!] [ ](?=[A-Z][\w']*[,:]?[ ][a-z\d])
    | \.[ ](?=(?:It|This|That)\b)
    """,
    re.VERBOSE,
)
_STRESSED = re.compile(
    r"""
      \b(?:is|are|was|were):?[ ](?:an?[ ]|the[ ])? \*\*([^*]+)\*\* \.?\s*$
    | \A\*\*([^*]+)\*\* [ ]?[(\u2013\u2014] (?!.*\*\*)
    | \*\*([^*]+)\*\* [ ]is[ ]the[ ](?:correct[ ]|final[ ])?answer\b
    """,
    re.VERBOSE,
)
_LEAD_IN = re.compile(
    r"""
    \A(?: (?: [Ii]t | [Tt]hey | (?:[Tt]he|[Ii]ts)(?:[ ][\w'-]+){1,6}? ) [ ](?:is|are|was|were)[ ]
        | [Ii]t['\u2019]s[ ](?=[a-z]) | [Nn]ot[ ]\w+,?[ ]but[ ]
        | \d[\d.,%]*[ ]?[-+\u2212\u2013][ ]?\d[\d.,%]*[ ]?=[ ]? )
    """,
    re.VERBOSE,
)
_GUESSING = r"maybe|perhaps|possibly|probably|alternatively|(?:could|might|may)(?: also)? be|not (?:sure|certain)"
_UNASSERTED = re.compile(rf"\b(?:{_GUESSING}|not|or|if|whether|doubt)\b|n['\u2019]t\b", re.IGNORECASE)
_SECOND_GUESS = re.compile(rf"\b(?:{_GUESSING})\b|^\W*(?:\S+ ){{0,3}}\W?or\b", re.IGNORECASE)
_EVASION = re.compile(
    rf"""
      \b(?:{_GUESSING.replace(" ", "[ ]")}|neither|anything[ ]but)\b
    | [ (/]or[ ](?!(?:more|less|fewer|older|younger|above|below|over|under|higher|lower|later|earlier)\b)
    | (?:^|\b(?:is|are|was|were|definitely|certainly)[ ])not[ ]
      (?!\w\w+ed\b|applicable|available|significant|known|shown|given|done)
    | \b(?:is|are|was|were)n['\u2019]t\b | n['\u2019]t[ ](?:think|believe)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ONE_WORD = r"(?:an? |the )?[a-z\d][\w.-]*"
_PLAIN_EVASION = re.compile(rf"^(?:(?:[Ee]ither )?(?i:{_ONE_WORD}) \(?or|[Nn]ot) {_ONE_WORD}\)?$|\b(?:{_GUESSING})\b")


def is_short(text: str) -> bool:
    return len(text.split(maxsplit=_MOST_WORDS)) <= _MOST_WORDS


def is_evasive(answer: str) -> bool:
    """Whether it reads as a hedge or a negation. A name can: only the reference tells "Truth or Dare" from two."""
    return _EVASION.search(answer) is not None


def is_plainly_evasive(answer: str) -> bool:
    """Whether it is like "red or green", "not green" or "maybe green", which need no reference to be told."""
    return is_evasive(answer) and is_short(answer) and _PLAIN_EVASION.search(answer) is not None


def stressed_in(line: str) -> str | None:
    """The bold words of a line such as "The bench is **green**" or "**Green** (the bench)"."""
    found = _STRESSED.search(line) if "**" in line else None
    if not found or _UNASSERTED.search(line, 0, found.start()) or _SECOND_GUESS.search(line[found.end() :]):
        return None
    return without_markup("".join(found.groups("")))


def without_explanation(text: str) -> str:
    """The short answer in a line, without "It is" before it or a reason after it.

    A line that goes on to another guess is left whole.
    """
    found = _EXPLANATION.search(text, 1)
    if found and is_short(text[: found.start()]) and not _SECOND_GUESS.search(text[found.start() :]):
        text = without_markup(text[: found.start()])
    lead_in = _LEAD_IN.match(text)
    rest = text[lead_in.end() :] if lead_in and not is_evasive(lead_in[0][1:]) else text
    return rest if is_short(rest) else text
