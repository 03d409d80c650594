"""This module poses a stored question: as multiple choice, and with leave to reply that it has no answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_uppercase

from msgspec.structs import replace

from hopweave.errors import SettingsError
from hopweave.grading import accepts
from hopweave.hashing import seeded
from hopweave.layouts import lettered, with_choices
from hopweave.records import UNANSWERABLE, Question

MAY_ABSTAIN = f'If the text and the images do not settle it, answer "{UNANSWERABLE}".'
CHOOSE = "Choose one option, and answer with its letter."
NO_DISTRACTORS = (
    "none of the chosen questions has distractors. A benchmark has none, and nor has a dataset of an earlier release "
    "until it is built again"
)


@dataclass(frozen=True)
class Posing:
    """How every question of a dataset is put. With neither field set, each stays as it is stored."""

    choices: int | None = None
    """The most options that a question is given."""
    may_abstain: bool = False
    """Whether the dataset has unanswerable questions. All are then told of that reply, so that none stands out."""

    def __post_init__(self) -> None:
        check_choices(self.choices)

    def takes(self, question: Question) -> bool:
        """A question with no distractors cannot be multiple choice. One with too few has fewer options."""
        return self.choices is None or bool(question.distractors)

    def all_of(self, questions: Iterable[Question]) -> list[Question]:
        return [self.pose(question) for question in questions if self.takes(question)]

    def pose(self, question: Question) -> Question:
        """As multiple choice, its text lists the options and its `answer` is a letter. The words become an alias."""
        text = f"{question.question}\n{MAY_ABSTAIN}" if self.may_abstain else question.question
        if self.choices is None:
            return replace(question, question=text)
        options = self._options(question)
        right = options[0]
        seeded(question.id, "choices").shuffle(options)
        return replace(
            question,
            question=with_choices(f"{text}\n{CHOOSE}", lettered(" ".join(option.split()) for option in options)),
            answer=ascii_uppercase[options.index(right)],
            aliases=[question.answer, *question.aliases],
        )

    def _options(self, question: Question) -> list[str]:
        """The right one comes first."""
        options = [question.answer, *question.distractors]
        if self.may_abstain and not any(accepts(one, (UNANSWERABLE,)) for one in options):
            options.insert(1, UNANSWERABLE)
        return options[: self.choices]


def check_choices(choices: int | None) -> None:
    if choices is not None and not 2 <= choices <= len(ascii_uppercase):
        raise SettingsError(f"--choices: must be from 2 to {len(ascii_uppercase)}, and cannot be {choices}")
