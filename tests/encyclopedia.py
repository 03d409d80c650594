"""Small articles and records, and the entries that they make."""

import random

from PIL import Image

from hopweave.articles import Article, ArticleImage, ArticleParagraph, FieldValue, IngestedArticle
from hopweave.graphs.encyclopedia.choice import choose
from hopweave.settings import Settings
from hopweave.tasks.domains.encyclopedia.graph import build_entries
from hopweave.tasks.domains.encyclopedia.ingest import ingest_article
from hopweave.tasks.domains.encyclopedia.source import ReadArticles
from tests.reading import entries_of


def arrivals_of(source, settings, save):
    """The read and ingest stages, in memory."""
    entries, rejects = entries_of(ReadArticles, source, settings.out)
    yield from rejects
    for entry in entries:
        yield from ingest_article(entry, source, settings, save)


def picture(name, *depicts, **more):
    return ArticleImage(
        name=name, id=name, path=f"media/{name}.png", width=80, height=64, depicts=list(depicts), **more
    )


def article(title, *paragraphs, fields=(), split=None, **more):
    """`fields` is a dict, in which a list stands for several values."""
    claims = [
        FieldValue(field=field, value=value)
        for field, values in dict(fields).items()
        for value in ([values] if isinstance(values, str) else values)
    ]
    texts = [ArticleParagraph(text=text) for text in paragraphs]
    made = Article(**{"id": title} | more, title=title, paragraphs=texts, claims=claims)
    return IngestedArticle(made, split or "train", pinned=split is not None)


def painting(title, *depicts, id=None, text=(), **fields):
    id = id or f"no-{title}".replace(" ", "-")
    fields = {name.replace("_", " "): value for name, value in fields.items()}
    return article(title, *text, id=id, kind="painting", pictures=[picture(id, *depicts)], fields=fields)


def settings(out="dataset", **encyclopedia):
    sources = [{"domain": "encyclopedia", "path": "articles.csv"}]
    return Settings.model_validate({"out": out, "sources": sources, "encyclopedia": encyclopedia})


def chosen(*arrivals, quotas=None, seed=0):
    """The articles that are kept, by title, and what is dropped."""
    found = list(choose(lambda: arrivals, quotas or {}, seed))
    kept = {one.article.title: one for one in found if isinstance(one, IngestedArticle)}
    return kept, [one for one in found if not isinstance(one, IngestedArticle)]


def entries(*arrivals, models=None, **more):
    """By title."""
    kept = list(chosen(*arrivals)[0].values())
    return {entry.style: entry for shard in build_entries(lambda: [kept], settings(**more), models) for entry in shard}


def stated(entry):
    names = {node.id: node.name for node in entry.nodes}
    return [(fact.predicate, fact.value or names[fact.object]) for fact in entry.facts if fact.seen_in == "text"]


def seen(entry):
    """Whether it shows each subject of which that is known."""
    return {fact.value: not fact.negated for fact in entry.facts if fact.seen_in == "image"}


def cited(entry, fact):
    return entry.passages[fact.passage].text[slice(*fact.span)]


def text_of(entry):
    return " ".join(passage.text for passage in entry.passages)


def write_catalogue(folder):
    """Sixteen paintings by eight artists, each with an animal and one other thing. The last is listed twice."""
    animals = ["dog", "cat", "horse", "lion", "fox", "swan", "goat", "deer"]
    things = ["candle", "skull", "globe", "mirror"]
    towns = ["Odense", "Bergen", "Turku", "Ghent", "Porto", "Lyon", "Graz", "Brno"]
    rows = ["title,painter,born,image,depicts,text"]
    for n in range(16):
        Image.frombytes("L", (8, 8), random.Random(n).randbytes(64)).resize((64, 64)).save(folder / f"{n}.png")
        depicts = f"{animals[n % 8]}|{things[n // 4]}"
        rows.append(f"Opus {n + 10},Master {'BCDEFGHJ'[n // 2]},{towns[n // 2]},{n}.png,{depicts},It sold well.")
    (folder / "works.csv").write_text("\n".join(rows))
    (folder / "more.csv").write_text("\n".join([rows[0], rows[-1]]))
    layout = {"kind": "painting", "split": "test", "fields": {"artist": "painter", "artist birth place": "born"}}
    return [{"domain": "encyclopedia", "path": str(folder / name), **layout} for name in ("works.csv", "more.csv")]
