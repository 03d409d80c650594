"""This module cuts plain text into paragraphs, and knows the layout of Wikispeedia's Schools Wikipedia Selection."""

import re
from collections.abc import Iterator

from hopweave.articles import ArticleParagraph, FieldValue
from hopweave.sources.encyclopedia.marks import raised
from hopweave.sources.encyclopedia.text import field_of, tidy

BACK_MATTER = re.compile(
    r"(see also|references?|notes?|footnotes|citations|sources|bibliography|further reading|external links?|gallery)$",
    re.IGNORECASE,
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_SENTENCE_END = re.compile(r"[.!?:][\"')\u201d]*$")
_RANK = re.compile(
    r"^ +((?:Sub|Super|Infra)?(?:domain|kingdom|phylum|division|class|order|family|tribe|genus|species)): +(\w.*)$",
    re.IGNORECASE | re.MULTILINE,
)
_BOXED = re.compile(r"^ +(Conservation status|Binomial name)\n\n +(\w.*)$", re.MULTILINE)
_POWER = re.compile(r"(\b(?:[kcm]?m|mi|ft|in|yd|s)(?=\^-?[123]\b)|(?<![\w.,])\d\d?)\^([-\u2212]?\d+)")
_LONGEST_CAPTION_LINES = 15
_FEWEST_WORDS = 8


def read_prose(text: str) -> tuple[list[ArticleParagraph], list[FieldValue]]:
    """Reads plain text, in which blank lines separate paragraphs and a line such as "## Diet" starts a section."""
    if text.lstrip().startswith("#copyright"):
        return list(_schools_paragraphs(text)), _schools_claims(text)
    paragraphs, section = [], ""
    for block in _BLANK_LINE.split(re.sub(r"(?m)^(#+ .*)$", r"\n\1\n", text)):
        if heading := re.fullmatch(r"#+ (.*)", block.strip()):
            section = tidy(heading[1])
        elif block := tidy(block):
            paragraphs.append(ArticleParagraph(text=block, section=section))
    return paragraphs, []


def _schools_paragraphs(text: str) -> Iterator[ArticleParagraph]:
    """Headings stand at the margin and prose three spaces in. Tables and lists stand further in, or end no sentence."""
    body = text.partition("Related subjects:")[2].partition("\n\n")[2].partition("   Retrieved from")[0]
    section = ""
    for block in _BLANK_LINE.split(body):
        lines = _without_captions(block.strip("\n").split("\n"))
        if lines and not lines[0].startswith(" "):
            section = tidy(" ".join(lines))
            continue
        prose = tidy(" ".join(line for line in lines if re.match(r" {3}\S", line)))
        # Each link left a space before itself.
        prose = re.sub(r'(?:(?<=\()|(?<= ")|(?<=\d\u2013)) ', "", _without_note_signs(prose))
        is_prose = _SENTENCE_END.search(prose) and prose.count(" ") >= _FEWEST_WORDS and not _RANK.search(block)
        if is_prose and not BACK_MATTER.match(section):
            yield ArticleParagraph(text=prose, section=section)


def _without_note_signs(prose: str) -> str:
    """Drops footnote signs. What follows a caret is one, unless it is a power of a length or a small number."""
    return re.sub(r"\^\[?\d*\]?", "", _POWER.sub(lambda power: power[1] + raised(power[2]), prose))


def _without_captions(lines: list[str]) -> list[str]:
    """Drops captions, which would give away in text what a picture shows. Each stands twice, often by "Enlarge"."""
    lines = [line for line in lines if line.strip() != "Enlarge"]
    kept, at = [], 0
    while at < len(lines):
        sizes = range(1, _LONGEST_CAPTION_LINES)
        if size := next((size for size in sizes if lines[at : at + size] == lines[at + size : at + 2 * size]), 0):
            at += 2 * size
        else:
            kept.append(lines[at])
            at += 1
    return kept


def _schools_claims(text: str) -> list[FieldValue]:
    """Reads the first taxobox. A rank that comes again begins another box, about another animal."""
    claims: dict[str, FieldValue] = {}
    for field, value in _RANK.findall(text):
        if field_of(field) in claims:
            break
        claims[field_of(field)] = FieldValue(field=field_of(field), value=tidy(value))
    for field, value in _BOXED.findall(text):
        claims.setdefault(field_of(field), FieldValue(field=field_of(field), value=tidy(value)))
    for claim in claims.values():
        claim.value = re.sub(r"\s*\(.*|,? [A-Z][a-z]+,? \d{4}$|[*\u2020]", "", claim.value)
    return [claim for claim in claims.values() if claim.value and not re.search("[:,]|classification", claim.value)]
