"""This module checks the items that a reader of another package gives, since the later stages trust them."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import msgspec

from hopweave.articles import Article
from hopweave.items import Annotation
from hopweave.papers import BibliographyEntry, Paragraph
from hopweave.sources.base import Skipped
from hopweave.sources.encyclopedia.base import Redirect
from hopweave.sources.papers.base import ExhibitDraft, Manuscript
from hopweave.sources.photos.scene import MAX_OBJECTS
from hopweave.sources.videos.base import Track

INVALID = "invalid record"
"""The reason for which an item with a fault is rejected."""

_UNITS: dict[str, dict[type, str]] = {
    "natural": {Annotation: "photo"},
    "video": {Track: "video"},
    "paper": {Manuscript: "paper"},
    "encyclopedia": {Article: "article", Redirect: "article"},
}


def unit_of(item: object) -> str:
    return next(units[type(item)] for units in _UNITS.values() if type(item) in units)


def wrong_type(item: object, domain: str) -> str | None:
    """Says how an item or one of its fields has the wrong type for the domain, if it has."""
    kinds = [*_UNITS[domain], Skipped]
    if type(item) not in kinds:
        return f"its type is {type(item).__name__}, not {' or '.join(kind.__name__ for kind in kinds)}"
    try:
        if isinstance(item, Manuscript):
            _check_manuscript_types(item)
        else:
            check_types(item, type(item))
    except (msgspec.ValidationError, TypeError, UnicodeError) as error:
        return f"{type(item).__name__}: {error}"
    return None


def faults_in(item: object) -> Iterator[str]:
    """Yields what is wrong with the content of an item whose types are right."""
    if isinstance(item, Annotation | Manuscript | Article) and not item.id.strip():
        yield "its id is blank"
    match item:
        case Annotation():
            yield from _faults_in_annotation(item)
        case Track():
            for cue in item.cues:
                if not (0 <= cue.start <= cue.end < math.inf and cue.text.strip()):
                    yield f"the cue from {cue.start} to {cue.end} s has no text or an impossible time; use Track.add"
        case Manuscript():
            yield from _faults_in_manuscript(item)
        case Article():
            yield from _faults_in_article(item)


def repeated(ids: Iterable[str]) -> list[str]:
    return [id for id, count in Counter(ids).items() if count > 1]


def check_types(value: object, kind: object) -> None:
    """Records check nothing when they are made, so this stores one and loads it as a later stage would."""
    loaded = msgspec.msgpack.decode(msgspec.msgpack.encode(value), type=kind)
    if not _same_records(value, loaded):
        raise TypeError("a field holds a dict or another class in place of its record")


def _same_records(given: object, loaded: object) -> bool:
    if isinstance(loaded, list | tuple):
        return isinstance(given, Collection) and all(map(_same_records, given, loaded))
    fields = getattr(loaded, "__struct_fields__", None) or getattr(loaded, "__dataclass_fields__", None)
    return not fields or (
        type(given) is type(loaded) and all(_same_records(getattr(given, f), getattr(loaded, f)) for f in fields)
    )


def _check_manuscript_types(paper: Manuscript) -> None:
    check_types((paper.id, paper.title, paper.language, paper.licence), tuple[str, str, str | None, str | None])
    check_types((paper.paragraphs, paper.references), tuple[list[Paragraph], list[BibliographyEntry]])
    for draft in paper.drafts:
        if not isinstance(draft, ExhibitDraft) or not all(
            one is None or callable(one) for one in (draft.layout, draft.panels)
        ):
            raise TypeError("each of `drafts` must be an ExhibitDraft, whose `layout` and `panels` are functions")
        texts = draft.id, draft.is_table, draft.label, draft.caption, draft.notes
        check_types(texts, tuple[str, bool, str | None, str, list[str]])


def _faults_in_annotation(photo: Annotation) -> Iterator[str]:
    ids = [thing.id for thing in photo.things]
    if not 0 < len(ids) <= MAX_OBJECTS:
        yield f"it has {len(ids):,} things, and needs 1 to {MAX_OBJECTS:,}"
    if any(side is not None and side <= 0 for side in (photo.width, photo.height)):
        yield f"its size is {photo.width}x{photo.height}"
    yield from (f"two things have the id {id}" for id in repeated(ids))
    for thing in photo.things:
        if min(thing.box[2:]) <= 0:
            yield f"the box of thing {thing.id} is {thing.box}, and must be (x, y, width, height) in pixels"
    for relation in photo.relations:
        for end in sorted({relation.subject, relation.object}.difference(ids)):
            yield f"the relation '{relation.predicate}' names the thing {end}, which the photo lacks"
        if relation.subject == relation.object:
            yield f"the relation '{relation.predicate}' joins the thing {relation.subject} to itself"
    words = [word for thing in photo.things for word in (thing.name, *thing.attributes)]
    for word in (*words, *(relation.predicate for relation in photo.relations)):
        if not word or word != " ".join(word.lower().split()):
            yield f"{word!r} must be words in lower case with single spaces"


def _faults_in_manuscript(paper: Manuscript) -> Iterator[str]:
    ids = [draft.id for draft in paper.drafts]
    yield from (f"two tables or figures have the id {id}" for id in repeated(ids))
    for id in sorted({id for paragraph in paper.paragraphs for id in paragraph.about}.difference(ids)):
        yield f"a paragraph is about {id}, which is none of the paper's tables and figures"


def _faults_in_article(article: Article) -> Iterator[str]:
    if not article.title.strip():
        yield "its title is blank"
    texts = dict(enumerate(paragraph.text for paragraph in article.paragraphs))
    for link in article.links:
        if link.paragraph is None and link.span is None:
            continue
        start, end = link.span or (0, 0)
        if link.paragraph not in texts or not 0 <= start <= end <= len(texts[link.paragraph]):
            yield f'the link to "{link.target}" points outside the paragraphs'
