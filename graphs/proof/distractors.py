"""This module collects a question's distractors: the wrong answers that its decoys give.

The proof's doubts have followed the decoys already, and have left their answers in `Trace.guessed`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from zlib import crc32

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.grading import accepts, essence
from hopweave.graphs import lexicon
from hopweave.graphs.encyclopedia.names import bare
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.papers.numbers import identity
from hopweave.graphs.programs.operator import joined
from hopweave.graphs.programs.trace import Trace
from hopweave.records import Question

MAX_DISTRACTORS = 5


def distractors_of(kind: Kind, trace: Trace) -> list[str]:
    """Gives the wrong answers of a trace whose guess rate has been worked out, the closest decoys' first."""
    taken, aliases = [trace.answer], kind.aliases(trace)
    seen = {trace.answer}
    is_set = kind.answer_type(trace) == "set"
    for answer in kind.options(trace) or _decoy_answers(trace):
        if answer not in seen:
            seen.add(answer)
            if kind.could_answer(trace, answer) and not any(_clash(answer, one, is_set) for one in (*taken, *aliases)):
                taken.append(answer)
                if len(taken) > MAX_DISTRACTORS:
                    break
    return taken[1:]


def check_distractors(question: Question) -> None:
    """Raises ItemError if a stored distractor would be graded right, or repeats another."""
    is_set = question.answer_type == "set"
    for distractor in question.distractors:
        if is_right(distractor, question):
            raise ItemError("wrong distractor", f"'{distractor}' is a right answer")
    for one, other in combinations(question.distractors, 2):
        if _is_same(one, other, is_set):
            raise ItemError("wrong distractor", f"'{other}' is there twice")


def is_right(answer: str, question: Question) -> bool:
    """Tells whether an answer would be graded as the question's own."""
    is_set = question.answer_type == "set"
    return any(_is_same(answer, form, is_set) for form in (question.answer, *question.aliases))


def still_wrong(distractors: Sequence[str], answer: str, *, is_set: bool) -> list[str]:
    """Keeps the distractors that nobody could take for a new answer, such as a reviewer's."""
    canonical = lexicon.ATTRIBUTES.get(answer.lower(), ("", answer.lower()))[1]
    forms = answer, canonical, *lexicon.aliases("name", canonical)
    return [one for one in distractors if not any(_clash(one, form, is_set) for form in forms)]


def _decoy_answers(trace: Trace) -> Iterator[str]:
    """The narrowest doubt comes first. Within one, the order is a weighted draw, as the answer itself was."""
    salt = crc32(" ".join([trace.answer, *(one.nodes[0].id for one in trace.results if one.nodes)]).encode())
    for index in reversed(range(len(trace.program))):
        for swaps in trace.operators[index].decoys(trace, index, salt):
            if (answer := trace.answer_with(swaps)) is not None:
                yield answer
    for counts in sorted((one if isinstance(one, dict) else Counter(one) for one in trace.guessed), key=len):
        answers = [(joined(items), count) for items, count in counts.items()]
        answers.sort(key=lambda one: -(_draw(one[0], salt) ** (1 / one[1])))
        yield from (answer for answer, _ in answers)
    # Lanes may be few. The other things that the last look could have been at are decoys too.
    if trace.results[-1].facts and Feature.CORPUS not in trace.graph.features:
        values = trace.operators[-1].possible_values(trace, len(trace.program) - 1) or []
        yield from sorted(set(values), key=lambda value: _draw(value, salt))


def _draw(answer: str, salt: int) -> float:
    """A number from 0 to 1. A checksum alone would put the answers of one length in much the same order each time."""
    return (crc32(answer.encode(), salt) * 0x9E3779B1 & 0xFFFFFFFF) / 2**32


@lru_cache(maxsize=1 << 14)
def _is_same(one: str, other: str, is_set: bool) -> bool:
    return accepts(one, (other,), (other,) * is_set) or accepts(other, (one,), (one,) * is_set)


@lru_cache(maxsize=1 << 14)
def _clash(one: str, other: str, is_set: bool) -> bool:
    """Whether two answers are the same to the grader, or too close for a reader to be asked to tell them apart."""
    if _is_same(one, other, is_set):
        return True
    if is_set:
        return False
    if identity(one) == identity(other) or essence(bare(one)) == essence(bare(other)):
        return True
    return lexicon.alike(one, other) or lexicon.confusable(lexicon.sense(one), lexicon.sense(other))
