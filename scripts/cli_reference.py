"""Write docs/cli.md from the real help: `python -m scripts.cli_reference`."""

from collections.abc import Iterator
from pathlib import Path

import click

from phanloai.cli import main

PAGE = Path(__file__).parents[1] / "docs" / "cli.md"
INTRODUCTION = (
    "# Command reference\n\nThe `--help` of every command. `python -m scripts.cli_reference` writes this page.\n"
)


def sections(command: click.Command, name: str, parent: click.Context | None = None) -> Iterator[str]:
    """The help of `command`, then of each command under it."""
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            if (found := command.get_command(context, child)) and not found.hidden:
                yield from sections(found, child, context)


def reference() -> str:
    """The whole page."""
    return "\n".join([INTRODUCTION, *sections(main, "phanloai")])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
