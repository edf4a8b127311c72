"""The `phanloai` command."""

import atexit
import errno
import gc
import importlib.util
import io
import os
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from phanloai.cli import commands
from phanloai.cli.options import examples
from phanloai.errors import PhanloaiError

# The statuses that a shell gives to a program ended by SIGINT and by SIGPIPE.
INTERRUPTED = 130
READER_GONE = 141

SECTIONS = {
    "Label articles": ("classify", "spread", "segment", "topics"),
    "Build a model": ("train", "evaluate", "compare"),
    "Follow the news": ("run", "crawl", "serve", "status", "export", "relabel", "retrain", "prune"),
    "Spreadsheets": ("table",),
}
"""The order of the help. Any other command comes last."""


class Commands(click.Group):
    """Finds each command in its module under `commands`, and ends every failure with one line and an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        found = {module.name for module in pkgutil.iter_modules(commands.__path__)}
        ordered = [name for names in SECTIONS.values() for name in names if name in found]
        return ordered + sorted(found.difference(ordered))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = f"{commands.__name__}.{cmd_name}"
        if not cmd_name.isalpha() or importlib.util.find_spec(name) is None:
            return None
        return importlib.import_module(name).command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and self.get_command(ctx, args[0]) is None:
            ctx.fail(f"No such command {args[0]!r}. {self._suggestion(ctx, args[0])}")
        return super().resolve_command(ctx, args)

    def _suggestion(self, ctx: click.Context, typed: str) -> str:
        from difflib import get_close_matches

        names = self.list_commands(ctx)
        if close := get_close_matches(typed.lower(), names, n=1):
            return f"Did you mean {close[0]!r}?"
        if os.path.lexists(typed):
            return f"To label it, type: phanloai classify {typed!r}"
        return f"Choose from: {', '.join(names)}."

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        section_of = {name: section for section, names in SECTIONS.items() for name in names}
        sections: dict[str, list[tuple[str, str]]] = {}
        for name in self.list_commands(ctx):
            if (command := self.get_command(ctx, name)) and not command.hidden:
                row = (name.ljust(10), command.get_short_help_str(limit=120))
                sections.setdefault(section_of.get(name, "More"), []).append(row)
        for section, rows in sections.items():
            with formatter.section(section):
                formatter.write_dl(rows)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        with _ending_cleanly():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> object:
        with _ending_cleanly():
            from phanloai.cli.console import showing_log

            with showing_log():
                result = super().invoke(ctx)
            sys.stdout.flush()
            return result


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        _stop("Interrupted.", INTERRUPTED)
    except BrokenPipeError:
        _stop(None, READER_GONE)
    except PhanloaiError as error:
        _stop(f"Error: {error}")
    except MemoryError:
        _stop("Error: Out of memory. Give fewer articles at once, or free some memory.")
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            _stop(f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}. Free some space.")
        _stop(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")


def _stop(message: str | None, status: int | None = None) -> None:
    from phanloai.cli.console import NOTHING_DONE, say

    if message:
        with suppress(OSError):
            say(message)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again on its way out, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise click.exceptions.Exit(status or NOTHING_DONE)


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "phanloai classify articles/",
        'phanloai classify --text "Giá vàng tăng mạnh trong phiên sáng nay"',
        "phanloai train corpus/sample -o news.model",
        "phanloai evaluate corpus/sample --model news.model",
    )
    + "\n\nType `phanloai COMMAND --help` for a command's options and examples.",
)
@click.version_option(package_name="phanloai", message="phanloai %(version)s")
def main() -> None:
    """Label Vietnamese news by topic.

    Results go to standard output, messages to standard error. The exit status is 0 when all was done, 1 when some
    inputs failed and the rest were done, and 2 when nothing could be done.
    """
    # Imports leave many long-lived objects, and searching them for cycles, at exit too, is a quarter of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
