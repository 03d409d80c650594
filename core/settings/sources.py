"""These settings say where the items come from, and how they are shared among the splits."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from hopweave.domains import CAPABILITIES, DomainName
from hopweave.records import Split
from hopweave.sections import BUILTIN, WORD, Endpoint, Id, Location, ModelName, Section, Weight

IMAGES = "images"
"""The format of a source that has no annotations."""
Companion = Literal["texts", "links", "categories", "images"]
"""What may lie beside a collection's table of articles."""
Column = Literal[
    "id", "title", "kind", "text", "aliases", "categories", "links",
    "image", "caption", "licence", "depicts", "lacks", "article",
]  # fmt: skip
Name = Annotated[str, Field(min_length=1)]


class SourceSettings(Section):
    """One `[[sources]]` entry."""

    domain: Annotated[DomainName, WORD] = "natural"
    format: Annotated[str | None, WORD] = None
    path: Location
    media: Location | None = None
    split: Annotated[Split | None, WORD] = None
    exclude: tuple[Id, ...] = ()
    licence: str | None = None
    check_colours: bool = True
    complete: bool | None = None
    model: ModelName | None = None
    api_base: Endpoint | None = None
    boxes: Annotated[Literal["grid", "pixels"] | None, WORD] = None
    kind: Annotated[Name | None, WORD] = None
    language: Annotated[Name, WORD] = "en"
    files: dict[Companion, Name] = Field(default_factory=dict)
    columns: dict[Column, Name] = Field(default_factory=dict)
    fields: dict[Name, Name] = Field(default_factory=dict)
    separator: Name = "|"
    options: dict[str, Any] = Field(default_factory=dict, repr=False)
    """The settings of a reader from another package. They may hold secrets, so they are never shown or stored."""

    def __hash__(self) -> int:
        """The default would fail on the tables among its fields."""
        return hash((self.domain, self.path))

    @model_validator(mode="after")
    def _for_articles(self) -> Self:
        changed = self.model_dump(exclude_defaults=True, exclude={"options"})
        keys = [key for key in ("kind", "language", "files", "columns", "fields", "separator") if changed.get(key)]
        if keys and not CAPABILITIES[self.domain].has_articles:
            raise ValueError(f'{keys[0]} is for articles; set domain = "encyclopedia", or remove it')
        return self

    @model_validator(mode="after")
    def _annotated_somehow(self) -> Self:
        if self.format != IMAGES:
            if self.model or self.api_base or self.boxes:
                raise ValueError(
                    f'model, api_base and boxes are for photos with no annotations; set format = "{IMAGES}"'
                )
        elif self.model in (None, BUILTIN):
            raise ValueError(f'format = "{IMAGES}" needs a vision model to annotate the photos; add model = "<name>"')
        elif self.media:
            raise ValueError(f'format = "{IMAGES}" takes its photos from path; remove media')
        return self


class SplitSettings(Section):
    """`[splits]`: the share of the photos in each split."""

    train: Weight = 0.8
    validation: Weight = 0.1
    test: Weight = 0.1

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if abs(self.train + self.validation + self.test - 1) > 1e-6:
            raise ValueError("train, validation and test must add up to 1")
        return self
