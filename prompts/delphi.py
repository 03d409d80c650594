"""These are the replies of the writers and the validator of a Delphi reference."""

import re

from pydantic import BaseModel, field_validator

PROMPTS = ("delphi_steps", "delphi_validate")
_NUMBERING = re.compile(r"\A(?:step \d+[.:)]|\d{1,2}[.)]|[*•]) ", re.IGNORECASE)


class Draft(BaseModel):
    """One writer's steps. There are none if it finds that the answer is not supported."""

    steps: list[str]

    @field_validator("steps")
    @classmethod
    def _bare(cls, steps: list[str]) -> list[str]:
        """A step's number would be wrong in the merged chain, and would make unlike steps read alike."""
        bare = (_NUMBERING.sub("", " ".join(step.split())) for step in steps)
        return list(dict.fromkeys(filter(None, bare)))


class Validation(BaseModel):
    """A check of a chain. `false_steps` count from 1."""

    reasoning: str
    false_steps: list[int]
    leads_to_answer: bool
