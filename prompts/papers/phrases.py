"""This module loads the built-in wording for papers."""

import tomllib
from importlib.resources import files

from hopweave.prompts.grammar.vocabulary import pools

_DATA = tomllib.loads(files("hopweave.prompts.papers").joinpath("phrases.toml").read_text(encoding="utf-8"))

DISCLAIMER: str = _DATA["disclaimer"]
DEEDS: list[str] = _DATA["deeds"]
DEEDS_TO_SEVERAL: list[str] = _DATA["deeds_to_several"]
BRIDGES: dict[str, list[str]] = _DATA["bridges"]
FINDERS: dict[str, str] = _DATA["finders"]
TELLINGS: dict[str, str] = _DATA["tellings"]
TEMPLATES = {name: pools(list(map(str, options))) for name, options in _DATA["templates"].items()}
