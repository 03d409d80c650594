"""This module warns when a score may say more about the form of the replies than about their answers."""

from collections.abc import Mapping, Sequence

from hopweave.scoring.completions import Completion
from hopweave.scoring.results import ReplyScore

_HIGH_SHARE = 0.1
_EXAMPLES, _LONGEST_EXAMPLE = 3, 100
_SPARE_WORDS = 3


def unread_warning(results: Sequence[ReplyScore], replies: Mapping[str, Completion]) -> str | None:
    """A warning with examples, if a tenth of the replies or more give no short answer."""
    replied = [result for result in results if result.status != "missing"]
    unread = [result for result in replied if result.status == "unparsable" or _is_wordy(result)]
    if not unread or len(unread) < _HIGH_SHARE * len(replied):
        return None
    examples = (f"  {result.id}: {_ending(result, replies[result.id])}" for result in unread[:_EXAMPLES])
    return "\n".join(
        [
            f"no short answer was found in {len(unread):,} of {len(replied):,} replies "
            f"({len(unread) / len(replied):.0%}), which count as wrong. Some of them end:",
            *examples,
            "If they mark their answers in another way, give --answer-pattern. If they are cut off, allow more tokens.",
        ]
    )


def _is_wordy(result: ReplyScore) -> bool:
    """Whether a wrong answer is a whole sentence, where the reference is a few words."""
    given, expected = len((result.answer or "").split()), len(result.expected.split())
    return not result.exact_match and expected <= _SPARE_WORDS and given >= expected + _SPARE_WORDS


def _ending(result: ReplyScore, reply: Completion) -> str:
    text = " ".join((reply.verbatim or reply.answer or "".join(result.steps[-1:])).split())
    if not text:
        return "(empty)"
    return f'"{text}"' if len(text) <= _LONGEST_EXAMPLE else f'"...{text[-_LONGEST_EXAMPLE:]}"'
