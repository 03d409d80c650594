"""This module reads Wikidata's JSON: single entities, API replies, dumps, and the structured data of Commons."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import ijson

from hopweave.articles import Article, ArticleImage, FieldValue
from hopweave.errors import ItemError
from hopweave.sources.base import Files, Skipped, SourceFile
from hopweave.sources.encyclopedia.base import DISAMBIGUATION, JSON_SUFFIXES, ArticleReader, PageItem, Redirect
from hopweave.sources.encyclopedia.properties import (
    DEPICTS,
    IMAGE,
    INSTANCE_OF,
    MEDIA_LEGEND,
    PROPERTIES,
    best,
    in_words,
    is_in_doubt,
    item_of,
)
from hopweave.sources.encyclopedia.text import distinct, field_of, tidy, title_of
from hopweave.sources.files import Utf8Stream, start_of, unpacked

_DISAMBIGUATION_PAGE = "Q4167410"
_NOT_FACTS = (
    "external-id",
    "commonsMedia",
    "url",
    "globe-coordinate",
    "math",
    "musical-notation",
    "geo-shape",
    "tabular-data",
)
_MISSHAPEN = (KeyError, TypeError, AttributeError, ValueError, ArithmeticError)


@dataclass
class _Index:
    """This holds the labels of all entities. `depicted` has item ids, by the name of the file on Commons."""

    language: str
    labels: dict[str, str] = field(default_factory=dict)
    depicted: dict[str, list[str]] = field(default_factory=dict)

    def add(self, key: str, entity: Any) -> None:
        if entity.get("type") == "mediainfo":
            name = title_of(entity["title"].partition(":")[2])
            self.depicted[name] = [item for snak in _snaks(entity, DEPICTS) if (item := item_of(snak))]
        elif labels := [label for code in (self.language, "mul") if (label := (entity["labels"] or {}).get(code))]:
            self.labels[key] = self.labels[entity["id"]] = tidy(labels[0]["value"])


class WikidataReader(ArticleReader):
    name, version, suffixes = "wikidata", 1, JSON_SUFFIXES
    reads_together = True

    def read(self, names: Sequence[str], files: Files) -> Iterator[PageItem]:
        """Reads the files twice, as a claim holds only the id of its value. The second pass reports the faults."""
        index = _Index(self.source.language)
        for name in names:
            with suppress(ItemError):
                for key, entity in _entities(files[name]):
                    with suppress(*_MISSHAPEN):
                        index.add(key, entity)
        index.labels |= PROPERTIES
        for name in names:
            try:
                for key, entity in _entities(files[name]):
                    try:
                        yield from list(_read_entity(key, entity, index))
                    except _MISSHAPEN as error:
                        yield Skipped(
                            "article", key, "broken entity", f"it lacks Wikidata's form ({error!r}) in {name}"
                        )
            except ItemError as error:
                yield Skipped("file", name, error.reason, error.detail)


def _entities(file: SourceFile) -> Iterator[tuple[str, Any]]:
    """Yields each entity after the id that it was asked for by, which differs from its own after a redirect."""
    prefix = "item" if start_of(file).startswith("[") else ""
    with unpacked(file) as stream:
        try:
            documents = ijson.items(Utf8Stream(stream), prefix, multiple_values=True, use_float=True)
            for number, document in enumerate(documents, 1):
                if not isinstance(document, dict):
                    yield f"item {number}", document
                elif isinstance(document.get("entities"), dict):
                    yield from document["entities"].items()
                else:
                    yield str(document.get("id", f"item {number}")), document
        except (ijson.JSONError, UnicodeError) as error:
            cause = str(error).partition("\n")[0][:80]
            raise ItemError("broken file", f"it is not valid JSON to its end ({cause}); fetch it again") from None


def _read_entity(key: str, entity: Any, index: _Index) -> Iterator[PageItem]:
    id = str(entity["id"])
    kinds = [item for snak in _snaks(entity, INSTANCE_OF) if (item := item_of(snak))]
    if entity.get("type", "item") != "item":
        yield Skipped("article", id, "not an article", f"it is a {entity['type']}, and only describes others")
    elif _DISAMBIGUATION_PAGE in kinds:
        yield Skipped("article", id, *DISAMBIGUATION)
    elif not (title := index.labels.get(id)):
        yield Skipped("article", id, "no title", f'it has no label in "{index.language}"; set `language`')
    else:
        if key != id:
            yield Redirect(key, title)
        categories = distinct(index.labels.get(kind, "") for kind in kinds)
        aliases = [alias["value"] for alias in (entity.get("aliases") or {}).get(index.language, ())]
        aliases.append((entity.get("sitelinks") or {}).get(f"{index.language}wiki", {}).get("title", ""))
        article = Article(id=id, title=title, aliases=distinct(map(tidy, aliases)), categories=categories)
        article.kind = categories[0].lower() if categories else None
        yield from _add_claims(article, entity, index)
        yield from _add_pictures(article, entity, index)
        yield article


def _add_claims(article: Article, entity: Any, index: _Index) -> Iterator[Skipped]:
    for property in sorted(_statements(entity), key=lambda id: (len(id), id)):
        if property not in index.labels or property in (INSTANCE_OF, DEPICTS):
            continue
        for statement in best(_statements(entity)[property]):
            if statement["mainsnak"].get("datatype") in _NOT_FACTS:
                continue
            item = item_of(statement["mainsnak"])
            if is_in_doubt(statement):
                detail = "a qualifier doubts it, or limits it to a part"
                yield Skipped("claim", f"{article.id} {property}", "vague value", detail)
            elif value := tidy(in_words(statement, index.labels) or ""):
                target = value if item else None
                article.claims.append(FieldValue(field=field_of(index.labels[property]), value=value, target=target))
            else:
                yield _unworded(article, property, item)


def _add_pictures(article: Article, entity: Any, index: _Index) -> Iterator[Skipped]:
    own = [item for snak in _snaks(entity, DEPICTS) if (item := item_of(snak))]
    for statement in best(_statements(entity).get(IMAGE, [])):
        name = title_of(statement["mainsnak"]["datavalue"]["value"])
        qualifiers = (statement.get("qualifiers") or {}).get(MEDIA_LEGEND, ())
        legends = [snak["datavalue"]["value"] for snak in qualifiers if "datavalue" in snak]
        caption = next((legend["text"] for legend in legends if legend["language"] == index.language), "")
        # A later picture is often of a detail, or of the back.
        items = distinct((own if not article.pictures else []) + index.depicted.get(name, []))
        yield from (_unworded(article, DEPICTS, item) for item in items if item not in index.labels)
        depicts = distinct(index.labels.get(item, "") for item in items)
        article.pictures.append(ArticleImage(name=name, caption=tidy(caption), depicts=depicts))


def _unworded(article: Article, property: str, item: str | None) -> Skipped:
    if item:
        return Skipped("claim", f"{article.id} {property} {item}", "no label", f"add the entity {item} to the source")
    return Skipped("claim", f"{article.id} {property}", "vague value", "it is a rough date, or its unit is not known")


def _statements(entity: Any) -> Any:
    return entity.get("claims") or entity.get("statements") or {}


def _snaks(entity: Any, property: str) -> list[Any]:
    return [each["mainsnak"] for each in best(_statements(entity).get(property, [])) if not is_in_doubt(each)]
