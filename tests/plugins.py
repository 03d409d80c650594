"""Small readers for every domain, and a way to offer them as an installed package would."""

from typing import Literal

from pydantic import BaseModel, Field, SecretStr, field_validator

from hopweave import readers
from hopweave.readers import Reader, read_text


def offer(folder, monkeypatch, package="shelf", version="1.0", **entry_points):
    """Each entry point is one of this module's classes, or else a text such as "module:name"."""
    info = folder / f"site-{package}-{version}" / f"{package}-{version}.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
    targets = {name: to if isinstance(to, str) else f"{__name__}:{to.__name__}" for name, to in entry_points.items()}
    lines = "".join(f"{name} = {target}\n" for name, target in targets.items())
    (info / "entry_points.txt").write_text(f"[hopweave.readers]\n{lines}")
    monkeypatch.syspath_prepend(info.parent)


class Login(BaseModel):
    token: SecretStr = SecretStr("")

    @field_validator("token", mode="before")
    @classmethod
    def _one_word(cls, token):
        if " " in token:
            raise ValueError(f"{token} has a space")
        return token


class WordOptions(BaseModel):
    size: int = Field(default=10, validation_alias="side")
    order: Literal["given", "set"] = "given"
    login: Login = Login()


class Words(Reader):
    """Each word of a text file is a photo's id. A test may replace `item`, to make the reader misbehave."""

    name, domain, version, suffixes = "words", "natural", 1, (".txt",)
    options: WordOptions

    def read(self, names, files):
        words = read_text(files[names[0]]).split()
        return map(self.item, set(words) if self.options.order == "set" else words)

    def item(self, word):
        return photo(word, box=(0, 0, self.options.size, self.options.size))


def photo(id, name="cup", box=(0, 0, 9, 9), **more):
    things = [readers.Thing(id="1", name=name, box=box)]
    return readers.Annotation(**{"id": id, "things": things, "relations": []} | more)


class Clips(Words):
    name, domain = "clips", "video"

    def item(self, word):
        track = readers.Track(word)
        track.add("first", 0, self.options.size, "A man sits.")
        return track


class Notes(Words):
    name, domain = "notes", "paper"

    def item(self, word):
        table = readers.ExhibitDraft(id="t", is_table=True, label="Table 1", caption="Sizes.", layout=self.layout)
        paragraphs = [readers.Paragraph(text="See the sizes.", about=["t"])]
        return readers.Manuscript(id=word, title=word, paragraphs=paragraphs, drafts=[table])

    def layout(self):
        rows = [["Model", "Size"], ["Ada", str(self.options.size)], ["Bo", "3"]]
        return readers.TableLayout([[readers.TableCell(text) for text in row] for row in rows], header_rows=1)


class Towns(Words):
    name, domain = "towns", "encyclopedia"

    def item(self, word):
        size = readers.FieldValue(field="size", value=str(self.options.size))
        return readers.Article(id=word, title=word, claims=[size], pictures=[readers.ArticleImage(name=word)])


READERS = {reader.name: reader for reader in (Words, Clips, Notes, Towns)}


def write_sample(folder, words="a b"):
    """The media files are empty, since no read stage opens them."""
    folder.mkdir()
    (folder / "list.txt").write_text(words)
    for word in words.split():
        (folder / f"{word}.jpg").touch()
        (folder / f"{word}.mp4").touch()
    return folder
