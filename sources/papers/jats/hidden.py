"""This module takes out of an article what a reader does not see: text that is struck out, hidden or white."""

from collections.abc import Mapping
from functools import lru_cache

from lxml import etree

from hopweave.sources.encyclopedia.styles import Appearance, cascade, declarations
from hopweave.sources.papers.text import SEAM

UNDISPLAYED = "undisplayed"
"""The attribute of a cell that has been emptied, and that a browser would give no place."""

_UNPRINTED = {"mphantom", "index-term", "alt-text", "long-desc"}
_MATHML_STYLES = {"mathcolor": "color", "mathbackground": "background-color", "mathsize": "font-size"}


def remove_hidden(element: etree._Element, outer: Appearance | None = None) -> None:
    outer = outer or Appearance()
    if not outer.shows_text:
        element.text = _gap(element.text)
    for child in list(element.iterchildren(etree.Element)):
        if not outer.shows_text:
            child.tail = _gap(child.tail)
        tag = str(child.tag)
        if (inner := _appearance(outer, tag, tuple(child.items()))) is not None:
            remove_hidden(child, inner)
            continue
        # The emptied element stays, to hold its place in a row or a formula.
        kept = {name: value for name, value in child.items() if name in ("rowspan", "colspan", "span")}
        if _style(dict(child.items())).get("display") == "none":
            kept[UNDISPLAYED] = "yes"
        child.clear(keep_tail=True)
        child.attrib.update(kept)
        child.tag = tag if tag in ("td", "th", "tr", "col") else "mrow"


@lru_cache(maxsize=1024)
def _appearance(outer: Appearance, tag: str, pairs: tuple[tuple[str, str], ...]) -> Appearance | None:
    attributes = dict(pairs)
    if tag in _UNPRINTED or (tag == "menclose" and "strike" in attributes.get("notation", "")):
        return None
    return outer.inside(tag, attributes, _style(attributes))


def _style(attributes: Mapping[str, str]) -> dict[str, str]:
    written = [f"{name}:{attributes[key]}" for key, name in _MATHML_STYLES.items() if attributes.get(key)]
    # Publishers' styled-content often has a bare word for its style.
    style = attributes.get("style", "")
    return cascade(declarations(";".join([*written, style] if ":" in style else written)))


def _gap(text: str | None) -> str | None:
    return text and (" " if any(map(str.isspace, text)) else SEAM)
