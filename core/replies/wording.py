"""This module tells an answer from the explanation after it, and from a hedge or a negation."""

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
    | \.[ ](?=(?i:it|this|that)\b)
    | (?: [ ]?\u2014[ ]? | [ ][-\u2013][ ] ) (?:the|an?)(?:[ ][a-z]+){{3}}
    """,
    re.VERBOSE,
)
_STRESSED = re.compile(
    r"""
      \b(?:is|are|was|were):?[ ](?:(?:\w+[ ])?(?:an?|the)[ ])? \*\*([^*]+)\*\* \.?\s*$
    | \A(?: \*\*([^*]+)\*\* | ["“]([^"”]+)["”] )
      (?: [ ]?[(\u2013\u2014] | [ ]-[ ] | ,[ ]the[ ][a-z]+[ ](?:of|in|that|which)\b ) (?!.*(?:\*\*|["“]))
    | \*\*([^*]+)\*\* [ ]is[ ]the[ ](?:correct[ ]|final[ ])?answer\b
    """,
    re.VERBOSE,
)
_ANSWERED_FIRST = re.compile(r"(?!\d+\. |Step )(?:\S+ ){0,2}?[^\s.;]{2,}(?:,? because |,? since |[.;] | ?\u2014)")
_LEAD_IN = re.compile(
    r"""
    \A(?: (?: [Ii]t | [Tt]hey | (?:[Tt]he|[Ii]ts|[Hh]is|[Hh]er|[Tt]heir|\w+['\u2019]s)(?:[ ][\w'\u2019-]+){1,10}? )
          [ ](?:is|are|was|were)[ ]
        | [Ii]t['\u2019]s[ ](?=[a-z]) | [Nn]ot[ ]\w+,?[ ]but[ ]
        | \d[\d.,%]*[ ]?[-+\u2212\u2013][ ]?\d[\d.,%]*[ ]?=[ ]? )
    """,
    re.VERBOSE,
)
_INTRODUCTION = re.compile(
    r"\A(?:So|Thus|Therefore|(?:Based on|According to|Looking at) [^,]{1,60}|(?:In|From) [Ii]mage \d+), (?=[a-zA-Z])"
)
GUESSING = r"maybe|perhaps|possibly|probably|alternatively|(?:could|might|may)(?: also)? be|not (?:sure|certain)"
UNASSERTED = re.compile(
    rf"\b(?:{GUESSING}|not|no(?= [a-z])|none|never|neither|unlikely|wrong|incorrect|or|if|whether|doubt)\b"
    r"|n['\u2019]t\b",
    re.IGNORECASE,
)
_SECOND_GUESS = re.compile(
    rf"\b(?:{GUESSING})\b|^\W*(?:\S+ ){{0,3}}\W?or\b|^\W*(?:which|that|this) is (?:wrong|incorrect)", re.IGNORECASE
)
_AMOUNT = re.compile(
    r"""
    (?: there[ ](?:is|are|was|were)[ ] )? (?: (?:approximately|about|exactly|in)[ ] | [a-z][ ]?=[ ]? | US(?=\$) )?
    (?P<number> [-+\u2212$]?[\d.,]*\d%? | [a-z-]+ )
    (?: [ ]?°[CF] | (?P<counted> (?:[ ][a-z/]{2,}){1,2} ) )?
    (?: [ ]\( (?: (?P<again> [\w-]+ ) | [\d.,%]+[ ][-+\u2212\u2013][ ][\d.,%]+ (?:[ ]=[ ][\d.,%]+)? ) \) )? \.?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CHANGES_A_NUMBER = re.compile(
    r"""
    \b(?: dozen | hundred | thousand | \w+illion | lakh | crore | bn | mn | pair | hal(?:f|ve) | third | quarter
        | (?!month)\w{2,}th | and | to | of | plus | minus | pi | squared | cubed | max(?:imum)? | minimum | least
        | most | is | are | [ap]m | january | february | march | april | may | june | july | august | \w+[mo]ber )s?\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_EVASION = re.compile(
    rf"""
      \b(?:{GUESSING.replace(" ", "[ ]")}|neither|anything[ ]but)\b
    | [ (/]or[ ](?!(?:more|less|fewer|older|younger|above|below|over|under|higher|lower|later|earlier)\b)
    | (?:^|\b(?:is|are|was|were|definitely|certainly)[ ])not[ ]
      (?!\w\w+ed\b|applicable|available|significant|known|shown|given|done)
    | \b(?:is|are|was|were)n['\u2019]t\b | n['\u2019]t[ ](?:think|believe)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ONE_WORD = r"(?:an? |the )?[a-z\d][\w.-]*"
_PLAIN_EVASION = re.compile(rf"^(?:(?:[Ee]ither )?(?i:{_ONE_WORD}) \(?or|[Nn]ot) {_ONE_WORD}\)?$|\b(?:{GUESSING})\b")


def is_short(text: str, most_words: int = _MOST_WORDS) -> bool:
    return len(text.split(maxsplit=most_words)) <= most_words


def is_evasive(answer: str) -> bool:
    """Tells whether an answer reads as a hedge or a negation. A name such as "Truth or Dare" may do so too."""
    return _EVASION.search(answer) is not None


def is_plainly_evasive(answer: str) -> bool:
    """Whether it is like "red or green", "not green" or "maybe green", which need no reference to be told."""
    return is_evasive(answer) and is_short(answer) and _PLAIN_EVASION.search(answer) is not None


def stressed_in(line: str) -> str | None:
    """The bold words of a line such as "The bench is **green**" or "**Green** (the bench)"."""
    line = line.strip()
    found = _STRESSED.search(line) if "**" in line or line.startswith(('"', "“")) else None
    if not found or UNASSERTED.search(line, 0, found.start()) or _SECOND_GUESS.search(line[found.end() :]):
        return None
    return None if _ANSWERED_FIRST.match(line, 0, found.start()) else without_markup("".join(found.groups("")))


def amounts_in(answer: str) -> list[str]:
    """The number in "3 dogs", "about 3" or "x = 3", and both of those in "3 (three)". A word may pass for one."""
    found = _AMOUNT.fullmatch(answer)
    counted = found and found["counted"]
    if not found or (counted and (_CHANGES_A_NUMBER.search(counted) or UNASSERTED.search(counted))):
        return []
    return [amount for amount in found.group("number", "again") if amount]


def without_explanation(text: str) -> str:
    """The short answer in a line, without "It is" before it or a reason after it.

    A line that goes on to another guess is left whole.
    """
    text = _INTRODUCTION.sub("", text)
    found = _EXPLANATION.search(text, 1)
    if found and is_short(text[: found.start()]) and not _SECOND_GUESS.search(text[found.start() :]):
        text = without_markup(text[: found.start()])
    lead_in = _LEAD_IN.match(text)
    rest = text[lead_in.end() :] if lead_in and not UNASSERTED.search(lead_in[0][1:]) else text
    return rest if is_short(rest) else text
