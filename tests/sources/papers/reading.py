"""Papers in each format, made and read in memory."""

from functools import partial
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from hopweave.papers import Paper
from hopweave.settings import SourceSettings
from hopweave.sources.base import Skipped, SourceFile
from hopweave.sources.papers.reading import find_bundles, read_bundle


class Reading(NamedTuple):
    papers: list[Paper]
    skipped: list[Skipped]
    pictures: dict[str, bytes]

    @property
    def paper(self):
        [paper] = self.papers
        return paper

    @property
    def texts(self):
        return [paragraph.text for paragraph in self.paper.paragraphs]

    @property
    def losses(self):
        return [(skipped.unit, skipped.reason) for skipped in self.skipped]


def read(contents, format=None):
    """`contents` maps a file's name to its text or bytes."""
    files = {
        name: SourceFile(name, partial(BytesIO, content.encode() if isinstance(content, str) else content))
        for name, content in contents.items()
    }
    pictures = {}

    def save(content, suffix):
        pictures[path := f"{len(pictures)}{suffix}"] = content
        return path

    source = SourceSettings(domain="paper", path=".", format=format)
    bundles = find_bundles(source, list(files), files)
    found = [each for bundle in bundles for each in read_bundle(source, bundle, files, save)]
    return Reading([f for f in found if isinstance(f, Paper)], [f for f in found if isinstance(f, Skipped)], pictures)


def read_folder(folder):
    return read({str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()})


def rows_of(table):
    """The grid as `tests.articles.table` takes it: "<" and "^" continue a cell, and "|" comes before a mark."""
    places = {}
    for cell in table.cells:
        for down in range(cell.rows):
            for across in range(cell.columns):
                text = "<" if across else "^" if down else "|".join([cell.text, *cell.marks])
                places[cell.row + down, cell.column + across] = text
    height, width = (max(place[axis] for place in places) + 1 for axis in (0, 1))
    return [[places.get((row, column), "") for column in range(width)] for row in range(height)]


def picture(format="PNG", size=(40, 30), colour="red"):
    buffer = BytesIO()
    Image.new("RGB", size, colour).save(buffer, format)
    return buffer.getvalue()


def article(body, back="", doctype="", doi="10.1234/Made-Up"):
    return (
        f'<?xml version="1.0"?>{doctype}<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>'
        f'<article-id pub-id-type="doi">{doi}</article-id><title-group><article-title>A study</article-title>'
        f"</title-group></article-meta></front><body>{body}</body><back>{back}</back></article>"
    )


def document(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\n\\title{{A study}}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def text_at(x, y, text, size=10, slant=0):
    """PDF's drawing commands for a text whose baseline starts `y` points from the top."""
    return f"BT /F1 {size} Tf 1 0 {slant} 1 {x} {792 - y} Tm ({text}) Tj ET\n"


def rule_at(y, left=70, right=430):
    return f"{left} {792 - y} m {right} {792 - y} l S\n"


def pdf(*pages, trailer="", catalog="", fonts="", resources="", entries="", extra=()):
    """Each page is its drawing commands. F1 is Helvetica, but for the character 1, which has no meaning.

    `entries` go into each page's dictionary. The `extra` objects are numbered from 4.
    """
    kids = " ".join(f"{4 + len(extra) + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        *extra,
    ]
    for page in pages:
        content = f"/Resources << /Font << /F1 3 0 R {fonts} >> {resources} >> /Contents {len(objects) + 2} 0 R"
        objects.append(f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {content} {entries} >>")
        objects.append(f"<< /Length {len(page)} >>\nstream\n{page}\nendstream")
    content, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(content)}\n%%EOF\n"
    return (content + index + end).encode("cp1252")
