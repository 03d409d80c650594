"""This module finds facts in prose: links after cues such as "designed by", and a model's verified facts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hopweave.articles import Article
from hopweave.graphs.encyclopedia.fields import ASKED_RELATIONS, RELATIONS, FieldStatement, mention
from hopweave.graphs.encyclopedia.names import bare
from hopweave.graphs.words import sentences, term, words
from hopweave.records import Origin

_CUES = {cue: field for field, relation in RELATIONS.items() for cue in relation.get("cues", ())}
_CUE = re.compile(rf"\b({'|'.join(_CUES)}) (?:the )?$")
_CLAUSE_END = re.compile(r"[.;]?$|[.;] | (?:in|on|between|from) \d")
"""After anything else the object may go on, as in "native to India and Nepal", and one link is half the truth."""
_DOUBT = re.compile(r"\b(?:not|never|no|possibly|probably|perhaps|may|might|thought|said|formerly|once)\b|n['’]t\b")  # noqa: RUF001
_NEW_SUBJECT = re.compile(r"\b(?:which|who|whose|that|where|while|but)\b")
_PRONOUNS = (" it ", " he ", " she ")
_VERBS = (" is ", " was ", " are ", " were ", " died ", " hangs ", " studied ")


class ProseStatement(NamedTuple):
    """A statement about an article's subject, and the sentence that makes it."""

    statement: FieldStatement
    sentence: str
    origin: Origin


def linked(article: Article) -> Iterator[ProseStatement]:
    """Yields the statements made by links after cues. A pronoun means the subject only in the first paragraph."""
    for link in article.links:
        if link.paragraph is None or link.span is None:
            continue
        text, (start, end) = article.paragraphs[link.paragraph].text, link.span
        if not (cue := _CUE.search(text, max(0, start - 30), start)) or not _CLAUSE_END.match(text, end):
            continue
        first, last = next((span for span in sentences(text) if span[0] <= start and end <= span[1]), (start, end))
        if _is_about(text[first:start], article.title, pronouns=link.paragraph == 0):
            field = _CUES[cue[1]]
            yield ProseStatement(
                FieldStatement(field, mention(field, text[start:end], link.target)), text[first:last], "source"
            )


def verified(article: Article, field: str, name: str, quote: str) -> ProseStatement | None:
    """Accepts a model's fact if its quote is in just one sentence, which plainly names subject and object."""
    if field not in ASKED_RELATIONS or not term(name).strip() or not quote or term(name) in words(article.title):
        return None
    texts = (paragraph.text for paragraph in article.paragraphs if quote in paragraph.text)
    holding = [text[start:end] for text in texts for start, end in sentences(text) if quote in text[start:end]]
    if len(holding) != 1 or name not in quote or _DOUBT.search(holding[0]):
        return None
    said = words(holding[0])
    is_named = any(term(bare(title)) in said for title in (article.title, *article.aliases))
    if term(name) in said and (is_named or said.startswith(_PRONOUNS)):
        return ProseStatement(FieldStatement(field, mention(field, name)), holding[0], "model")
    return None


def _is_about(opening: str, title: str, pronouns: bool) -> bool:
    """Whether the words before a link have the article's subject as theirs, and assert something of it."""
    said = words(re.sub(r"\([^()]*\)", "", opening))
    name = term(bare(title))
    subjects = (name, f" the{name}", *(_PRONOUNS if pronouns else ()))
    is_subject = any(said[len(one) - 1 :].startswith(_VERBS) for one in subjects if said.startswith(one))
    return is_subject and not _DOUBT.search(opening) and not _NEW_SUBJECT.search(opening)
