"""These cheats learn from the answers to a domain's other questions."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.proof.cheats.counts import best_guess, chance, commonest


def last_reading(trace: Trace) -> int:
    """The place of the last operation that makes a value of nodes."""
    return max(index for index, operator in enumerate(trace.operators) if operator.gives_value and trace.given(index))


class Lesson(NamedTuple):
    """A question's answer, the image that shows it, and what a cheat could file it under, the most telling first."""

    answer: str
    image: str
    clues: list[tuple[str, ...]]


def lesson_of(kind: Kind, trace: Trace) -> Lesson:
    asked, last = kind.asks_for(trace), last_reading(trace)
    clues = [(asked, *clue) for clue in (*trace.operators[last].clues(trace, last), ())]
    return Lesson(trace.answer, trace.pictures[-1].image.id, clues)


class Priors:
    """The cheat that knows which thing is meant, and gives the commonest answer for its name in other worlds.

    It learns nothing from the question's own image, in whichever world.
    """

    def __init__(self) -> None:
        self._all: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._by_image: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)

    def learn(self, lesson: Lesson) -> None:
        """Takes in one question's answer."""
        for clue in lesson.clues:
            self._all[clue][lesson.answer] += 1
            self._by_image[lesson.image, *clue][lesson.answer] += 1

    def score(self, lesson: Lesson) -> float:
        """Answers by the most telling clue that other images have shown."""
        for clue in lesson.clues:
            if counts := self._all[clue] - self._by_image[lesson.image, *clue]:
                return chance(lesson.answer, commonest(counts))
        return 0.0


Form = tuple[str | None, ...]


class FormPriors:
    """This cheat reads only what sort of answer is wanted, and always gives the commonest one, such as "middle".

    It has one answer for a form in the whole domain. Leaving each question's image out of that count would hide the
    cheat, since it turns every close race against the question. So that it cannot learn one image by heart, it gives
    only an answer that is right for two or more.
    """

    def __init__(self) -> None:
        self._answers: defaultdict[Form, Counter[str]] = defaultdict(Counter)
        self._first_image: dict[tuple[str, str], str] = {}
        self._recurring: defaultdict[str, set[str]] = defaultdict(set)
        self._commonest: dict[Form, list[str]] = {}

    def learn(self, kind: Kind, trace: Trace) -> None:
        name, image = kind.name(trace), trace.pictures[-1].image.id
        self._answers[_form(kind, trace)][trace.answer] += 1
        if self._first_image.setdefault((name, trace.answer), image) != image:
            self._recurring[name].add(trace.answer)

    def score(self, kind: Kind, trace: Trace, accepted: Collection[str]) -> float:
        if (form := _form(kind, trace)) not in self._commonest:
            recurring = self._recurring[kind.name(trace)]
            counts = {answer: count for answer, count in self._answers[form].items() if answer in recurring}
            self._commonest[form] = commonest(counts)
        return best_guess(dict.fromkeys(self._commonest[form], 1), accepted, kind.options(trace))


def _form(kind: Kind, trace: Trace) -> Form:
    """Gives what a question says of its answer: that it is a colour, or an animal's name, or one of two options."""
    typed = trace.program[-2 if trace.program[-1] == NAME else -1]
    return kind.name(trace), kind.asks_for(trace), typed.type, *sorted(kind.options(trace))
