"""This module makes an entry of each article, and of each entity that only other articles' fields tell of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hopweave.articles import Article, IngestedArticle
from hopweave.graphs.encyclopedia.depictions import Depictions, SpoilerDetector
from hopweave.graphs.encyclopedia.directory import Directory
from hopweave.graphs.encyclopedia.entry import EntryBuilder, FactGroup
from hopweave.graphs.encyclopedia.fields import FieldStatement, predicate
from hopweave.graphs.encyclopedia.names import key
from hopweave.graphs.encyclopedia.prose import ProseStatement, linked
from hopweave.graphs.words import sentences
from hopweave.prompts.encyclopedia.passages import passage, tell
from hopweave.records import Node, World


class CorpusBuilder:
    def __init__(self, directory: Directory, sights: Depictions) -> None:
        self._directory = directory
        self._sights = sights
        self._spoilers = SpoilerDetector(directory, sights)

    def of(self, arrivals: Iterable[IngestedArticle], findings: Mapping[str, Sequence[ProseStatement]]) -> list[World]:
        """`findings` are a model's, by title."""
        return [self._of(arrival, findings.get(arrival.article.title, ())) for arrival in arrivals]

    def unwritten(self) -> Iterator[World]:
        """They have no picture, so their split decides nothing."""
        for subject in self._directory.unwritten():
            entry = EntryBuilder(subject, "train")
            self._write_fields(entry, subject, self._directory.told[subject.id])
            yield entry.world()

    def _of(self, arrival: IngestedArticle, findings: Sequence[ProseStatement]) -> World:
        article, title = arrival.article, key(arrival.article.title)
        subject = self._directory.subject(article.title)
        entry = EntryBuilder(subject, arrival.split, article.licence)
        for picture in article.pictures:
            entry.show(picture, article.id, self._sights[title].items())
        stated = [one for one in self._directory.listings[title].stated if one.about is None]
        stated += self._directory.told.get(subject.id, ())
        prose = list(self._prose(article))
        if stated or not prose:
            self._write_fields(entry, subject, stated)
        for text in prose:
            entry.write(text)
        # Prose often words a field's value in another way, and the second name would pass for a second entity.
        filled = {one.field for one in stated}
        for found in (found for found in (*linked(article), *findings) if found.statement.field not in filled):
            for told in self._tell(subject, [found.statement]):
                entry.state(told._replace(sentence=found.sentence), found.origin)
        return entry.world()

    def _write_fields(self, entry: EntryBuilder, subject: Node, stated: Sequence[FieldStatement]) -> None:
        told = self._tell(subject, stated)
        entry.write(passage(subject, told))
        for one in told:
            entry.state(one)

    def _tell(self, subject: Node, stated: Sequence[FieldStatement]) -> list[FactGroup]:
        relations: defaultdict[str, list[Node]] = defaultdict(list)
        attributes: defaultdict[str, list[str]] = defaultdict(list)
        for field, object, _ in stated:
            if isinstance(object, str):
                attributes[field].append(object)
            elif (node := self._directory.node(object)).id != subject.id:
                relations[predicate(field, subject.type)].append(node)
        return list(tell(subject, relations, attributes))

    def _prose(self, article: Article) -> Iterator[str]:
        """Yields the paragraphs, without the sentences that tell what a picture shows."""
        for text in (paragraph.text for paragraph in article.paragraphs):
            if self._spoilers.spoils(text, article.title):
                parts = (text[start:end] for start, end in sentences(text))
                text = " ".join(part for part in parts if not self._spoilers.spoils(part, article.title))
            if text:
                yield text
