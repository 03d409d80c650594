"""This module renders the text inside an element as a reader sees it."""

import re

from hopweave.sources.papers.jats.document import Element
from hopweave.sources.papers.jats.mathml import render_mathml
from hopweave.sources.papers.text import BREAK, DISPLAY, LOST, lowered, marked, plain, raised

# These may be written inside a paragraph, but are shown elsewhere.
APART = {"fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "boxed-text", "media", "fn"}
_UNRENDERED = {"inline-graphic", "graphic", "tex-math", "chem-struct", "private-char", "glyph-ref"}
_BLOCKS = {"p", "title", "label", "list-item", "def-item", "term", "def", "attrib", "disp-quote"}
_CITED_NUMBERS = re.compile(r"\d{1,3}([,\u2013 -]+\d{1,3})*")


def render(element: Element | None) -> str:
    if element is None:
        return ""
    return (element.text or "") + "".join(_render_child(child) + (child.tail or "") for child in element)


def text_of(element: Element | None) -> str:
    return plain(render(element).replace(LOST, ""))


def _render_child(element: Element) -> str:
    match element.tag:
        case tag if tag in APART:
            return " "
        case tag if tag in _UNRENDERED:
            return LOST
        case "disp-formula" | "code" | "preformat" | "array":
            return DISPLAY
        case tag if tag in _BLOCKS:
            return f" {render(element)} "
        case "math":
            return render_mathml(element)
        case "break" | "br":
            return BREAK
        case "alternatives":
            forms = [_render_child(form) for form in sorted(element, key=lambda form: form.tag != "math")]
            return next((form for form in forms if form.strip() and LOST not in form), LOST * (LOST in "".join(forms)))
        case "inline-formula" if element.find("math") is not None:
            parts = (
                ("" if part.tag in _UNRENDERED else _render_child(part)) + (part.tail or "").strip() for part in element
            )
            return (element.text or "").strip() + "".join(parts)
        case "sup":
            return _render_raised(element)
        case "sub":
            return lowered(render(element))
        case "xref" if element.get("ref-type") in ("table-fn", "fn"):
            return marked(render(element))
        case "xref" if element.get("ref-type") == "bibr" and element.find("sup") is not None:
            return f" [{''.join(element.itertext()).strip('[] ')}]"
    return render(element)


def _render_raised(element: Element) -> str:
    text = render(element)
    # A raised citation would read as an exponent.
    if element.find("xref[@ref-type='bibr']") is not None and _CITED_NUMBERS.fullmatch(text.strip()):
        return f" [{text.strip()}]"
    return raised(text)
