"""This module renders MathML that fits on a line as Unicode."""

from hopweave.sources.papers.jats.document import Element
from hopweave.sources.papers.maths import accented, fraction, root, spaced
from hopweave.sources.papers.text import LOST, lowered, raised


def render_mathml(element: Element) -> str:
    parts = [render_mathml(child) for child in element]
    match element.tag, parts:
        case "mo", []:
            return spaced((element.text or "").strip())
        case "mi" | "mn" | "mtext", []:
            return element.text or ""
        case "mspace", _:
            return " "
        case "math" | "mrow" | "mstyle" | "mpadded", _:
            return "".join(parts)
        case "semantics", [shown, *_]:
            return shown
        case "msub", [base, below]:
            return base + lowered(below)
        case "msup", [base, above]:
            return base + raised(above)
        case "msubsup", [base, below, above]:
            return base + lowered(below) + raised(above)
        case "mover", [base, accent]:
            return accented(base, accent)
        case "mfrac", [above, below] if element.get("linethickness") != "0":
            return fraction(above, below)
        case "msqrt", _:
            return root("".join(parts))
        case "mfenced", _:
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
    return LOST
