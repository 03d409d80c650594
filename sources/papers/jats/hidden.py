"""Takes out of an article what a reader does not see: text that is struck out, hidden or white."""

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
        style = _style(child)
        tag = str(child.tag)
        is_struck = tag == "menclose" and "strike" in child.get("notation", "")
        inner = None if tag in _UNPRINTED or is_struck else outer.inside(tag, dict(child.items()), style)
        if inner is not None:
            remove_hidden(child, inner)
            continue
        # The emptied element stays, to hold its place in a row or a formula.
        kept = {name: value for name, value in child.items() if name in ("rowspan", "colspan", "span")}
        child.clear(keep_tail=True)
        child.attrib.update(kept | ({UNDISPLAYED: "yes"} if style.get("display") == "none" else {}))
        child.tag = tag if tag in ("td", "th", "tr", "col") else "mrow"


def _style(element: etree._Element) -> dict[str, str]:
    written = [f"{name}:{element.get(key)}" for key, name in _MATHML_STYLES.items() if element.get(key)]
    # Publishers' styled-content often has a bare word for its style.
    style = element.get("style", "")
    return cascade(declarations(";".join([*written, style] if ":" in style else written)))


def _gap(text: str | None) -> str | None:
    return text and (" " if any(map(str.isspace, text)) else SEAM)
