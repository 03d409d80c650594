"""This module separates what a model thought from what it said."""

import re
from typing import NamedTuple

_NAME = r"(?:\w{1,8}:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|scratchpad|reflection)"
_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"
# The names of gpt-oss's channels are left joined to the text when special tokens are skipped.
_THINKING_MARK = re.compile(
    rf"""
    (?=[<\[◁aH.T]) (?<!`) (?:
      (?P<opens>
          (?i: <{_NAME}> | \[think\] | ◁think▷ | <\|(?:begin_of_thought|start_thinking)\|> )
        | {_CHANNEL}(?:analysis|commentary) | \Aanalysis(?=[A-Z]) | <\|channel>thought
        | \AHere(?:[ ]is|'s)[ ]my[ ]thought[ ]process: | \AThinking\.\.\.\n )
      | (?i: </{_NAME}> | \[/think\] | ◁/think▷ | <\|(?:end_of_thought|end_thinking)\|> )
      | {_CHANNEL}final | assistantfinal | <channel\|>
      | Here(?:[ ]is|'s)[ ]my[ ]response: | \.\.\.done[ ]thinking\.
    )
    """,
    re.VERBOSE,
)
_SECTION = re.compile(r"</?(reason|analysis|scratchpad|reflection)", re.IGNORECASE)
_CLOSING_LINE = re.compile(r"[#*_ ]*(?:(?:final )?answer[*_]*:.*\w.*|.{0,30}\banswer is .+\.)\s*", re.IGNORECASE)
_NAMED = re.compile(r"""(?<=\w )["']?<\w+>(?:["',.]| (?:tags?|and|on|in|at|is)\b)""")


class SplitReply(NamedTuple):
    """A reply's `thoughts`, if it marks any, and what it `said`, which is empty if it ends while thinking."""

    thoughts: str | None
    said: str


def split_thoughts(reply: str) -> SplitReply:
    """Splits off a reply's thoughts. A closing mark with no opening one makes all before it a thought."""
    reply = reply.lstrip()
    thoughts: list[str] = []
    said: list[str] = []
    opened, at = None, 0
    opening: re.Match[str] | None = None
    for mark in _THINKING_MARK.finditer(reply):
        if not opened and _is_only_named(reply, mark):
            continue
        # A model may head a part of its thoughts with <reasoning>, whose end is not the end of <think>.
        name = section[1].lower() if (section := _SECTION.match(mark[0])) else "think"
        part, at = reply[at : mark.start()], mark.end()
        if opened:
            thoughts.append(part)
            opened = None if name == opened and not mark["opens"] else opened
        elif mark["opens"]:
            said.append(part)
            opened, opening = name, mark
        else:
            thoughts += [*said, part]
            said, opening = [], None
    if opened:
        thoughts, said = [*said, *thoughts, reply[at:]], []
    else:
        said.append(reply[at:])
    if opening and not "".join(said).strip() and _heads_the_reply(opening[0], thoughts[-1], is_closed=not opened):
        return SplitReply(None, thoughts[-1])
    return SplitReply("\n".join(thoughts) if thoughts else None, "\n".join(said))


def _is_only_named(reply: str, mark: re.Match[str]) -> bool:
    """Whether an opening tag is a word in a sentence, as in "The sign says <think> on it"."""
    return bool(mark["opens"]) and any(_NAMED.match(reply, at) for at in (mark.start(), mark.start() - 1))


def _heads_the_reply(opening: str, text: str, *, is_closed: bool) -> bool:
    """Whether it is only a heading above steps that end with their answer.

    Any model may write "Here's my thought process:", or put its whole reply in <reasoning>.
    """
    is_heading = _SECTION.match(opening) if is_closed else opening.startswith(("Here", "Thinking"))
    return bool(is_heading and _CLOSING_LINE.fullmatch(text.strip().rpartition("\n")[2]))
