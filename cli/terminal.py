"""All printing goes through this module, so that the user's data is never taken for markup or an escape."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TaskID, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

# Control characters other than the newline, the marks that reorder text, and what cannot be encoded.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str, style: str = "") -> Text:
    """Wraps a text for printing, with no markup and with unsafe characters spelt out."""
    shown = _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)
    encoding = sys.stdout.encoding or "utf-8"
    return Text(shown.encode(encoding, "backslashreplace").decode(encoding), style)


def say(text: str = "", style: str = "") -> None:
    """Prints a line without wrapping it, so that a path or a command in it can be copied."""
    Console().print(plain(text, style), soft_wrap=True)


def say_prose(text: str, style: str = "") -> None:
    console = Console()
    console.print(plain(text, style), width=min(console.width, 110), soft_wrap=not console.is_terminal)


def complain(text: str, label: str = "error") -> None:
    style = "bold red" if label == "error" else "bold yellow"
    Console(stderr=True).print(Text.assemble((f"{label}: ", style), plain(text)), soft_wrap=True)


def to_type(command: str) -> str:
    """Puts `uv run` before a command if the user came that way, since our commands are then not on their path."""
    return f"uv run {command}" if "UV_RUN_RECURSION_DEPTH" in os.environ else command


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def show_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def show_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
    cells = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, column in enumerate(columns):
        is_count = any(isinstance(row[index], int) for row in cells)
        table.add_column(column, justify="right" if is_count else "left", overflow="fold")
    for row in cells:
        table.add_row(*(plain(f"{cell:,}" if isinstance(cell, int) else cell) for cell in row))
    say(title, "bold")
    Console().print(table)
    say()


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a listener that draws a bar per step. Without a terminal, it writes a line as each step ends."""
    console = Console(stderr=True)
    columns = SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=console, transient=True, disable=not console.is_interactive)
    starting = bars.add_task("starting Prefect", total=None)
    steps: dict[str, TaskID] = {}

    def listen(step: str, done: int, total: int) -> None:
        bars.update(starting, visible=False)
        if step not in steps:
            steps[step] = bars.add_task(step)
        if done == 0:
            bars.reset(steps[step], total=total)
        bars.update(steps[step], completed=done)
        if bars.disable and done == total:
            console.print(plain(f"{step} {done}/{total}"))

    with bars:
        yield listen
