"""This module writes a source of two short JATS articles, which say that their studies are made up."""

from pathlib import Path
from typing import NamedTuple

from lxml import etree
from lxml.builder import E
from PIL import Image, ImageDraw, ImageFont

from hopweave.settings import SourceSettings
from hopweave.sources.papers.jats.document import Element

_NOTICE = "This article is fiction, made as a sample. Its study never took place, and its references do not exist."
_XLINK = "http://www.w3.org/1999/xlink"


class _Table(NamedTuple):
    """In a row's name, "^" comes before a footnote mark."""

    caption: str
    group: str
    columns: tuple[str, str]
    rows: dict[str, tuple[str, str]]
    notes: tuple[str, ...] = ()


class _Study(NamedTuple):
    title: str
    subject: str
    paragraphs: tuple[str, ...]
    tables: tuple[_Table, ...]
    references: tuple[str, ...]


_STUDIES = {
    "kites": _Study(
        "Five kites in a steady wind",
        "Kite",
        (
            "We flew five kites from one beach (Table 1, Figure 1). Unlike the older designs, KX1 is sewn from a "
            "single sheet of sailcloth. In our workshop QZ2 was fitted with a tail of knotted ribbon.",
            "Table 2 tells what it took to build them. The frame of JV3 folds flat enough to fit in a rucksack.",
        ),
        (
            _Table(
                "Flights from the beach.",
                "Best flight",
                ("Height (m)", "Time aloft (min)"),
                {
                    "KX1 [1]": ("94", "31"),
                    "QZ2 [2]": ("81", "47"),
                    "JV3^a": ("66", "23"),
                    "WY4^b": ("72", "55"),
                    "XJ5": ("58", "12"),
                },
                ("a Flown after sunset.", "b Launched from a rowing boat.", "XJ5, plain paper diamond."),
            ),
            _Table(
                "The making of each kite.",
                "Materials",
                ("Mass (g)", "Line (m)"),
                {
                    "KX1": ("210", "140"),
                    "QZ2": ("340", "125"),
                    "JV3": ("185", "160"),
                    "WY4": ("420", "110"),
                    "XJ5": ("260", "175"),
                },
            ),
        ),
        ("Sails without seams", "On tails and balance"),
    ),
    "beans": _Study(
        "Five kinds of bean on a windowsill",
        "Variety",
        (
            "We grew five kinds of bean for one summer (Table 1, Figure 1). The seeds of ZQ6 were soaked in cold tea "
            "before sowing. From the first week VK7 was trained up a length of garden twine.",
        ),
        (
            _Table(
                "The plants at harvest.",
                "Mean per plant",
                ("Stem (cm)", "Yield (g)"),
                {
                    "ZQ6 [1]": ("48.5", "112"),
                    "VK7 [2]": ("73.1", "86"),
                    "YW8^a": ("39.4", "141"),
                    "HX9^b": ("61.8", "97"),
                    "UJ3": ("55.2", "128"),
                },
                ("a Watered with melted snow.", "b Kept behind a lace curtain.", "UJ3, speckled dwarf runner."),
            ),
        ),
        ("Waking old seeds", "Climbers for small rooms"),
    ),
}


def write_demo_papers(folder: Path) -> SourceSettings:
    """Writes the articles and their figures into a folder, and returns the settings that read them."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, study in _STUDIES.items():
        _chart(study.tables[0]).save(folder / f"{name}-figure.png")
        article = etree.tostring(_article(name, study), encoding="utf-8", xml_declaration=True, pretty_print=True)
        (folder / f"{name}.xml").write_bytes(article)
    return SourceSettings(domain="paper", path=str(folder.absolute()), split="train", licence="CC0")


def _article(name: str, study: _Study) -> Element:
    title = E("title-group", E("article-title", f"{study.title} (a fictional study)"))
    tables = (_table_wrap(number, study.subject, table) for number, table in enumerate(study.tables, 1))
    caption = E.caption(E.p(f"{study.tables[0].columns[0]} at a glance. The values are made up."))
    figure = E.fig(E.label("Figure 1"), caption, E.graphic({f"{{{_XLINK}}}href": f"{name}-figure.png"}), id="f1")
    references = (
        E.ref(E.label(str(number)), E("element-citation", E("article-title", work)), id=f"r{number}")
        for number, work in enumerate(study.references, 1)
    )
    article: Element = E.article(
        E.front(E("article-meta", title, E.abstract(E.p(_NOTICE)))),
        E.body(E.sec(E.title("Results"), *map(E.p, study.paragraphs), *tables, figure)),
        E.back(E("ref-list", *references)),
    )
    etree.cleanup_namespaces(article, top_nsmap={"xlink": _XLINK})
    return article


def _table_wrap(number: int, subject: str, table: _Table) -> Element:
    head = E.thead(E.tr(E.th(subject, rowspan="2"), E.th(table.group, colspan="2")), E.tr(*map(E.th, table.columns)))
    body = E.tbody()
    for entry, values in table.rows.items():
        name, *marks = entry.split("^")
        body.append(E.tr(E.td(name, *map(E.sup, marks)), *map(E.td, values)))
    caption = E.caption(E.p(f"{table.caption} The values are made up."))
    wrap: Element = E("table-wrap", E.label(f"Table {number}"), caption, E.table(head, body), id=f"t{number}")
    if table.notes:
        wrap.append(E("table-wrap-foot", *map(E.p, table.notes)))
    return wrap


def _chart(table: _Table) -> Image.Image:
    """Draws the table's first column as bars."""
    image = Image.new("RGB", (480, 60 + 40 * len(table.rows)), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(18)
    draw.text((80, 25), table.columns[0], "black", font, "lm")
    lengths = {entry.split("^")[0].split()[0]: float(values[0]) for entry, values in table.rows.items()}
    for row, (name, length) in enumerate(lengths.items()):
        middle = 65 + 40 * row
        draw.text((70, middle), name, "black", font, "rm")
        draw.rectangle((80, middle - 13, 80 + round(370 * length / max(lengths.values())), middle + 13), "steelblue")
    return image
