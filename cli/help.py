"""This module lists the commands in `--help` under headings, with no description cut off."""

from typing import Any

import typer
from typer.core import TyperGroup

_HEADINGS = {
    "Make a dataset": ("demo", "init", "build"),
    "Check it": ("status", "audit", "view", "review"),
    "Use it": ("export", "eval", "score", "retrieve", "delphi", "train", "mix"),
    "Keep it fresh": ("serve", "deploy", "backfill", "versions", "clean"),
}


class _Group(TyperGroup):
    def sections(self) -> dict[str, tuple[str, ...]]:
        return {"Commands": tuple(self.commands)}

    # Typer keeps the types of the context and the formatter private.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in self.sections().items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), self.commands[name].help) for name in names])


class _Root(_Group):
    def sections(self) -> dict[str, tuple[str, ...]]:
        return _HEADINGS


def root() -> typer.Typer:
    return typer.Typer(
        cls=_Root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Start with `hopweave demo`. Each command has its own --help.",
    )


def group(help: str) -> typer.Typer:
    return typer.Typer(cls=_Group, no_args_is_help=True, rich_markup_mode=None, help=help)
