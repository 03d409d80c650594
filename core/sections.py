"""This module defines the base class and the field types of the settings file's tables."""

import re
from functools import reduce
from operator import getitem
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

BUILTIN = "builtin"


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {str(value).lower()}")
    return value


def _word(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _id(value: object) -> object:
    return str(value) if type(value) is int else value


def check_location(location: str) -> str:
    """Validates a local path or an s3:// URL. No message repeats it, because it may hold a secret."""
    if not location or "\0" in location:
        raise ValueError("must be a path or an s3:// URL")
    url = re.fullmatch(r"([A-Za-z][\w+.-]*)://(.*)", location, re.DOTALL)
    if url is None:
        return location
    # A secret key can hold a slash, so "key:sec/ret@bucket" is recognised by its colon.
    if re.match(r"[^/]*@|[^/]*:.*@|.*\?.*=", url[2]):
        raise ValueError("must not hold credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead")
    if url[1].lower() != "s3" or not url[2].partition("/")[0]:
        raise ValueError("must be a local path or a URL like s3://bucket/prefix")
    return f"s3://{url[2]}"


def _endpoint(url: str) -> str:
    """Validates a server's URL. No message repeats it, because it may hold a secret."""
    if not re.fullmatch(r"https?://[^/\s]+(/\S*)?", url):
        raise ValueError("must be a URL like http://localhost:8000/v1")
    if re.search(r"[@?]", url):
        raise ValueError("must not hold credentials or a query; keys come from the environment")
    return url.rstrip("/")


def _model(name: str) -> str:
    return BUILTIN if name.lower() == BUILTIN else name


def _real_model(name: str) -> str:
    if name == BUILTIN:
        raise ValueError("there is no built-in model for this; name a litellm model, or leave it out")
    return name


WORD = BeforeValidator(_word)
Integer = Annotated[int, BeforeValidator(_number)]
Id = Annotated[str, BeforeValidator(_id)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_number)]
Location = Annotated[str, AfterValidator(check_location)]
Endpoint = Annotated[str, AfterValidator(_endpoint)]
ModelName = Annotated[str, Field(min_length=1), AfterValidator(_model)]
RealModel = Annotated[ModelName, AfterValidator(_real_model)]


class Section(BaseModel):
    """A table of the settings file. An unknown key is an error, because it is usually a misspelt one."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, hide_input_in_errors=True)

    def values_of(self, *keys: str) -> list[object]:
        """Some settings as JSON values, for a cache key. A key may be dotted, as in "questions.hops"."""
        values = self.model_dump(mode="json")
        return [reduce(getitem, key.split("."), values) for key in keys]
