"""Separates what a model thought from what it said."""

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


class Speech(NamedTuple):
    """`thoughts` is None if the reply marks none. Nothing is `said` by a reply that ends while it is thinking."""

    thoughts: str | None
    said: str


def split_thoughts(reply: str) -> Speech:
    """A closing mark with no opening one ends thoughts that the chat template began, and so covers all before it."""
    reply = reply.lstrip()
    thoughts: list[str] = []
    said: list[str] = []
    opened, at = None, 0
    for mark in _THINKING_MARK.finditer(reply):
        # A model may head a part of its thoughts with <reasoning>, whose end is not the end of <think>.
        name = section[1].lower() if (section := _SECTION.match(mark[0])) else "think"
        part, at = reply[at : mark.start()], mark.end()
        if opened:
            thoughts.append(part)
            opened = None if name == opened and not mark["opens"] else opened
        elif mark["opens"]:
            said.append(part)
            opened = name
        else:
            thoughts += [*said, part]
            said = []
    if opened:
        return Speech("\n".join([*said, *thoughts, reply[at:]]), "")
    return Speech("\n".join(thoughts) if thoughts else None, "\n".join([*said, reply[at:]]))
