import io
from dataclasses import dataclass

import pytest
from PIL import Image

from hopweave.articles import IngestedArticle
from hopweave.settings import Settings, SourceSettings
from tests.encyclopedia import arrivals_of


@dataclass
class Reading:
    articles: dict
    skipped: list

    @property
    def reasons(self):
        return sorted((each.id, each.reason) for each in self.skipped)

    def claims(self, id):
        return [(claim.field, claim.value, claim.target) for claim in self.articles[id].claims]

    def texts(self, id):
        return [paragraph.text for paragraph in self.articles[id].paragraphs]

    def anchors(self, id):
        article = self.articles[id]
        return {
            link.target: link.span and article.paragraphs[link.paragraph].text[slice(*link.span)]
            for link in article.links
        }


@pytest.fixture
def read(tmp_path):
    """Writes files into a source's folder and reads it. A pair of numbers stands for a picture of that size."""

    def read(contents, path="", **keys):
        for name, content in contents.items():
            if isinstance(content, tuple):
                Image.new("RGB", content).save(buffer := io.BytesIO(), "PNG")
                content = buffer.getvalue()
            file = tmp_path / "source" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        source = SourceSettings(domain="encyclopedia", path=str(tmp_path / "source" / path), **keys)
        settings = Settings(out=str(tmp_path / "out"), sources=[source])
        found = list(arrivals_of(source, settings, lambda _, suffix: f"media/picture{suffix}"))
        articles = {each.article.id: each.article for each in found if isinstance(each, IngestedArticle)}
        return Reading(articles, [each for each in found if not isinstance(each, IngestedArticle)])

    return read
