"""This module separates a model's steps from its answer."""

import re
from collections.abc import Mapping

from msgspec import Struct

from hopweave.errors import SettingsError
from hopweave.grading import answer_to_grade
from hopweave.graphs.words import sentences
from hopweave.replies.markup import without_tokens
from hopweave.replies.parser import parse_reply
from hopweave.replies.thinking import split_thoughts
from hopweave.scoring.answers import Key, Normalisation

_ORNAMENT = re.compile(
    r"(?:[-*•#>]+\s+)?[*_]*(?:step\s*\d+[*_]*\s*[:.)]?|\d{1,2}[.)](?=[\s*]|$))?[*_]*\s*", re.IGNORECASE
)
_SCAFFOLD = re.compile(r"^```\w*$|^[*#_ ]*(?:reasoning|steps|reasoning steps)[*_]*(?::[*_]*|$)", re.I | re.M)
_DRAFT = re.compile(r"(?<![^\W_])(?:final )?answer[*_ ]*[:\uff1a].*", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]")


class Completion(Struct, frozen=True):
    """The steps and the answer that were read from a reply. It is unparsable if it has no `answer`."""

    steps: list[str]
    answer: str | None
    verbatim: str | None = None
    """The words in the answer's place, if they held an explanation, a hedge or a negation."""

    def answer_to(self, key: Key | None) -> str | None:
        """The answer to grade. The key tells a name such as "Truth or Dare" from a hedge, which is no answer."""
        accepted = ((key.answer, *key.aliases), key.set_items, key.choices) if key else ()
        return answer_to_grade(self.answer, self.verbatim, *accepted)


def parse(text: str, *, bare: bool = False, pattern: str | None = None, cut_off: bool = False) -> Completion:
    """Reads the last answer that a reply gives outside its thoughts, and the steps before it. No reply makes it raise.

    With `bare`, a short reply is taken for the answer, even without a mark. `pattern` is a regular expression whose
    group is the answer, in place of the usual marks. `cut_off` says that the reply reached its limit of tokens.
    The thoughts serve as the steps only if there are no others, and their drafts of an answer are left out.
    """
    check_pattern(pattern)
    parsed = parse_reply(text, bare=bare, pattern=pattern, cut_off=cut_off)
    steps = steps_from(parsed.reasoning) or steps_from(parsed.thoughts and _DRAFT.sub("", parsed.thoughts))
    return Completion(steps, parsed.answer, parsed.verbatim)


def parse_as_crit(text: str) -> Completion:
    """Reads a reply as CRIT does: the answer is all after the last "Answer:", or else all that was said."""
    return Completion(parse(text, bare=True).steps, split_thoughts(text).said.rpartition("Answer:")[2].strip() or None)


def parse_to_score(
    text: str, normalisation: Normalisation, pattern: str | None = None, *, cut_off: bool = False
) -> Completion:
    """A reply as `score` and `eval` read it."""
    if normalisation == "crit" and pattern is None:
        return parse_as_crit(text)
    return parse(text, bare=True, pattern=pattern, cut_off=cut_off)


def is_thought(part: Mapping[str, object]) -> bool:
    """Whether a part of a message holds thoughts, as the providers that return them mark it."""
    return bool(part.get("thought")) or part.get("type") in ("thinking", "reasoning", "reasoning_text")


def check_pattern(pattern: str | None) -> None:
    """Raises if a user's pattern is no regular expression, or does not say which part of it is the answer."""
    if pattern is None:
        return
    advice = 'Put one group around the answer, as in "Result: (.+)"'
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError, TypeError) as error:
        raise SettingsError(f'the answer pattern "{pattern}" is not a regular expression: {error}. {advice}') from None
    if not pattern.strip():
        raise SettingsError(f"the answer pattern is empty. {advice}")
    if compiled.groups > 1 and "answer" not in compiled.groupindex:
        raise SettingsError(
            f'the answer pattern "{pattern}" has {compiled.groups} groups. {advice}, or name it: (?P<answer>.+)'
        )


def steps_from(value: object) -> list[str]:
    """Gives the steps in a value: a list's texts, a text's unnumbered lines, or a lone paragraph's sentences."""
    if isinstance(value, list):
        return [step.strip() for step in value if isinstance(step, str) and step.strip()]
    if not isinstance(value, str):
        return []
    text = _SCAFFOLD.sub("", without_tokens(value))
    lines = (_ORNAMENT.sub("", line.strip(), count=1).rstrip("*_# ") for line in text.splitlines())
    steps = [line for line in lines if _WORD.search(line)]
    return [steps[0][start:end] for start, end in sentences(steps[0])] if len(steps) == 1 else steps
