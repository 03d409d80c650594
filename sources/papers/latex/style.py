"""This module tracks how text looks, and the commands that change that until their group ends."""

import re
from dataclasses import dataclass, field, replace

from hopweave.sources.papers.latex import siunitx
from hopweave.sources.papers.latex.lengths import points
from hopweave.sources.papers.latex.palette import BLACK, WHITE, Colour, Palette, blends_in
from hopweave.sources.papers.latex.syntax import Command

_SMALLEST_FONT = 1.5
_FAINTEST = 0.06
_NOT_PAINTED = re.compile(r"\b3 Tr\b|TextRenderingMode\s*=\s*(?:3|Invisible)")


@dataclass(frozen=True)
class Style:
    """In a style, `paper` is None in a box of unknown colour. `stripes` are a first row and two row colours."""

    ink: Colour = BLACK
    paper: Colour | None = WHITE
    is_boxed: bool = False
    """Whether it goes into a box that is not printed."""
    is_tiny: bool = False
    is_clear: bool = False
    numbers: siunitx.Options = field(default_factory=dict)
    stripes: tuple[float, Colour | None, Colour | None] = (0, None, None)

    @property
    def is_unseen(self) -> bool:
        return self.is_boxed or self.is_tiny or self.is_clear or blends_in(self.ink, self.paper or WHITE)

    def after(self, command: Command, palette: Palette) -> "Style":
        """Returns the style of what follows a command."""
        values = command.sources
        match command.name:
            case "color":
                return replace(self, ink=palette.colour(values[0], values[1]))
            case "normalcolor":
                return replace(self, ink=BLACK)
            case "pagecolor":
                return replace(self, paper=palette.colour(values[0], values[1]))
            case "rowcolors":
                odd, even = (palette.colour("", name) if name else None for name in values[-2:])
                return replace(self, stripes=(points(values[2]) or 0, odd, even))
            case "nullfont":
                return replace(self, is_boxed=True)
            case "fontsize":
                return replace(self, is_tiny=_is_below(values[0], _SMALLEST_FONT))
            case "tiny" | "scriptsize" | "footnotesize" | "small" | "normalsize" | "large" | "Large":
                return replace(self, is_tiny=False)
            case "transparent":
                return replace(self, is_clear=_is_below(values[0], _FAINTEST))
            case "pdfliteral" | "pdfrender" if "Tr" in values[0] or "Mode" in values[0]:
                return replace(self, is_clear=bool(_NOT_PAINTED.search(values[0])))
            case "sisetup":
                return replace(self, numbers={**self.numbers, **siunitx.options_in(values[0])})
        return self

    def inside(self, command: Command, palette: Palette) -> "Style":
        """Returns the style of a command's last argument."""
        values = command.sources
        match command.name:
            case "textcolor" | "mathcolor":
                return replace(self, ink=palette.colour(values[0], values[1]))
            case "colorbox":
                return replace(self, paper=palette.colour(values[0], values[1]))
            case "fcolorbox":
                return replace(self, paper=palette.colour(values[2] or values[0], values[3]))
            case "hl":
                return replace(self, paper="yellow")
            case "contour":
                return replace(self, paper=palette.colour("", values[1])) if self.is_unseen else self
            case "texttransparent" | "textpdfrender":
                return self.after(replace(command, name=command.name.removeprefix("text")), palette)
            case "scalebox" if any(_is_below(factor, _SMALLEST_FONT / 10) for factor in values[:2]):
                return replace(self, is_boxed=True)
            case "resizebox" if any(_is_below(length, _SMALLEST_FONT) for length in values[1:3]):
                return replace(self, is_boxed=True)
        return self


def _is_below(length: str, limit: float) -> bool:
    return (size := points(length)) is not None and abs(size) < limit
