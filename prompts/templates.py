"""This module renders prompts from Jinja files. A file of the same name in the user's `prompts` folder comes first."""

from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from hopweave.decoding import decode_text
from hopweave.errors import SettingsError

_OURS = Path(__file__).parent
NAMES = sorted(file.name for file in _OURS.glob("*.j2"))


class Prompts:
    """The prompts of one build."""

    def __init__(self, folder: str | None = None) -> None:
        self._folder = folder

    def render(self, name: str, /, **values: object) -> str:
        """The prompt in `<name>.j2`. Values are inserted as text, and never read as templates."""
        try:
            return _compile(self.source(name)).render(values).strip()
        except jinja2.TemplateError as error:
            raise SettingsError(f"{self._file(name)}: {error}; it is given {', '.join(values) or 'nothing'}") from None

    def source(self, name: str) -> str:
        """The text of a template, for a cache key."""
        try:
            return decode_text(self._file(name).read_bytes())
        except ValueError as error:
            raise SettingsError(f"{self._file(name)}: {error}") from None

    def check(self) -> None:
        """Finds, before anything is paid for, an override that would be ignored or cannot be parsed."""
        if self._folder is None:
            return
        if not Path(self._folder).is_dir():
            raise SettingsError(f"prompts: {self._folder} is not a folder")
        for file in sorted(Path(self._folder).glob("*.j2")):
            if file.name not in NAMES:
                raise SettingsError(f"{file}: no prompt has this name; choose from {', '.join(NAMES)}")
            try:
                _compile(self.source(file.stem))
            except jinja2.TemplateSyntaxError as error:
                raise SettingsError(f"{file}, line {error.lineno}: {error.message}") from None

    def _file(self, name: str) -> Path:
        theirs = self._folder and Path(self._folder, f"{name}.j2")
        return theirs if theirs and theirs.is_file() else _OURS / f"{name}.j2"


@lru_cache(maxsize=64)
def _compile(source: str) -> jinja2.Template:
    environment = SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(source)
