"""This module reads what a trainer hands to a reward: the completions, and the dataset's columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

import msgspec

from hopweave.errors import DatasetError
from hopweave.records import Question, World
from hopweave.scoring.answers import Key, is_right
from hopweave.scoring.completions import Completion, is_thought, parse

_COLUMNS = ("answer", "aliases", "answer_type", "answer_items", "choices", "form", "reference_steps", "evidence")
# Unicode normalisation sorts a pile of accents in quadratic time. No script piles up as many as these.
_PILE = re.compile(r"((?:[^\w\x00-\x7f]|[\uff9e\uff9f]){30})(?:[^\w\x00-\x7f]|[\uff9e\uff9f])+")


class Evidence(msgspec.Struct):
    """The content of the `evidence` column."""

    world: World
    question: Question


class Rollout(msgspec.Struct, dict=True):
    """One completion, with its row of the dataset. A column that the row lacks is None."""

    reply: Completion
    answer: object = None
    aliases: Sequence[str] | None = None
    answer_type: str | None = None
    answer_items: Sequence[str] | None = None
    choices: Sequence[str] | None = None
    form: str | None = None
    reference_steps: Sequence[str] | None = None
    evidence: str | None = None

    @property
    def key(self) -> Key:
        if self.answer is None and self.evidence:
            return Key.of(decode(self.evidence).question)
        if self.answer is None:
            raise DatasetError("a row has no `answer` to reward; give every row one, as the trl-grpo export does")
        aliases, items, choices = map(_listed, (self.aliases, self.answer_items, self.choices))
        return Key(str(self.answer), aliases, self.answer_type or "text", items, [str(one) for one in choices])

    @cached_property
    def given(self) -> str | None:
        """The completion's answer. The format alone can be rewarded without a key."""
        return self.reply.answer_to(self.key if self.answer is not None or self.evidence else None)

    @property
    def is_right(self) -> bool:
        return is_right(self.given, self.key)

    @property
    def steps(self) -> list[str]:
        """The steps that can earn something: none without an answer, or if the prompt asked for the answer alone."""
        return [] if self.given is None or self.form == "direct" else self.reply.steps


def rollouts(completions: Sequence[object], columns: Mapping[str, Any]) -> Iterator[Rollout]:
    given = {name: columns[name] for name in _COLUMNS if columns.get(name) is not None}
    pattern = columns.get("answer_pattern")
    given["answer_pattern"] = [pattern] * len(completions) if isinstance(pattern, str | None) else pattern
    for name, column in given.items():
        if isinstance(column, str) or len(column) != len(completions):
            raise DatasetError(f"`{name}` must be a list with an entry for each of the {len(completions)} completions")
    if "evidence" in given:
        # A group's copies become one string, since to hash each would cost as much as to decode it once.
        given["evidence"] = [first for first, copies in groupby(given["evidence"]) for _ in copies]
    for at, completion in enumerate(completions):
        row, text = {name: column[at] for name, column in given.items()}, _text_of(completion)
        text = text if text.isascii() else _PILE.sub(r"\1", text)
        yield Rollout(parse(text, bare=row.get("form") == "direct", pattern=row.pop("answer_pattern")), **row)


@lru_cache(maxsize=16)
def decode(evidence: str) -> Evidence:
    """Decodes the `evidence` column. It is cached, because every completion of a group has the same evidence."""
    try:
        return msgspec.json.decode(evidence, type=Evidence)
    except msgspec.DecodeError as error:
        raise DatasetError(f"a row's `evidence` cannot be read ({error}); export again as trl-grpo") from None


def _text_of(completion: object) -> str:
    """A text as it is, or the last turn that the model took in a conversation."""
    if isinstance(completion, list | tuple):
        turns = (turn for turn in reversed(completion) if isinstance(turn, dict))
        completion = next((turn for turn in turns if turn.get("role", "assistant") == "assistant"), None)
    content = completion.get("content") if isinstance(completion, dict) else completion
    if isinstance(content, list):
        texts = (part.get("text") for part in content if isinstance(part, dict) and not is_thought(part))
        return "".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def _listed(entries: Sequence[str] | None) -> list[str]:
    """Makes a list of a column's entries. verl may give an array, which has no truth value."""
    return [] if entries is None else list(entries)
