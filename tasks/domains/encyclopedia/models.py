"""This module asks models for the facts in an article's prose, and for what pictures show and do not show.

They only add facts, so a reply that cannot be used costs nothing but those.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from hopweave.articles import Article
from hopweave.graphs.encyclopedia.depictions import Depiction, Depictions, doubts
from hopweave.graphs.encyclopedia.directory import Directory
from hopweave.graphs.encyclopedia.fields import ASKED_RELATIONS
from hopweave.graphs.encyclopedia.prose import ProseStatement, verified
from hopweave.graphs.encyclopedia.subjects import EVERYDAY, all_subjects, phrase
from hopweave.prompts.encyclopedia.replies import Presence, ProseFacts, Subjects
from hopweave.prompts.templates import Prompts
from hopweave.requests import Models, Request, RequestImage, reply_or_none
from hopweave.settings import Settings

FACTS_PROMPT, PICTURE_PROMPT, PRESENCE_PROMPT = PROMPTS = "article_facts", "article_picture", "article_presence"
MAX_SUBJECTS = 8


def read_prose(articles: Sequence[Article], settings: Settings, models: Models) -> dict[str, list[ProseStatement]]:
    """Returns the facts that the model finds and the text bears out, by title."""
    articles = [article for article in articles if article.paragraphs]
    replies = models.map(
        partial(reply_or_none, models, ProseFacts), [facts_request(article, settings) for article in articles]
    )
    return {
        article.title: [*filter(None, (verified(article, fact.field, fact.object, fact.quote) for fact in reply.facts))]
        for article, reply in zip(articles, replies, strict=True)
        if reply
    }


def look(directory: Directory, sights: Depictions, settings: Settings, models: Models) -> None:
    """Adds to `sights` the subjects of each picture, and then the yes or no that sets need. A source's word stands."""
    replies = models.map(partial(reply_or_none, models, Subjects), list(picture_requests(directory, settings)))
    for title, listed in zip(directory.pictures, replies, strict=True):
        for subject in all_subjects(map(str.lower, listed.subjects[:MAX_SUBJECTS] if listed else ())):
            if subject not in EVERYDAY:
                sights[title].setdefault(subject, Depiction(True, "model"))
    unsettled = doubts(directory, sights)
    answers = models.map(
        partial(reply_or_none, models, Presence), list(presence_requests(directory, unsettled, settings))
    )
    for (title, subject), answer in zip(unsettled, answers, strict=True):
        if answer and answer.shown is not None:
            sights[title][subject] = Depiction(answer.shown, "model")


def facts_request(article: Article, settings: Settings) -> Request:
    text = "\n".join(paragraph.text for paragraph in article.paragraphs)[: settings.encyclopedia.max_characters]
    values = {"title": article.title, "fields": ASKED_RELATIONS, "paragraphs": text.splitlines()}
    prompt = Prompts(settings.prompts).render(FACTS_PROMPT, **values)
    return _request(settings.encyclopedia.model, settings, 2048, prompt)


def picture_requests(directory: Directory, settings: Settings) -> Iterator[Request]:
    """The model is not told the title, so that it reports what it sees and not what it knows."""
    prompt = Prompts(settings.prompts).render(PICTURE_PROMPT, most=MAX_SUBJECTS)
    for picture in directory.pictures.values():
        yield _request(settings.encyclopedia.vision_model, settings, 256, RequestImage.of(picture), prompt)


def presence_requests(
    directory: Directory, unsettled: Sequence[tuple[str, str]], settings: Settings
) -> Iterator[Request]:
    prompts = Prompts(settings.prompts)
    for title, subject in unsettled:
        parts = RequestImage.of(directory.pictures[title]), prompts.render(PRESENCE_PROMPT, subject=phrase(subject))
        yield _request(settings.encyclopedia.vision_model, settings, 64, *parts)


def _request(model: str | None, settings: Settings, max_tokens: int, *parts: str | RequestImage) -> Request:
    api_base = settings.encyclopedia.api_base
    return Request(model=str(model), api_base=api_base, stage="graph", parts=parts, max_tokens=max_tokens)
