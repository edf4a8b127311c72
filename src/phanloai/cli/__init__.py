"""The `phanloai` command."""

import atexit
import errno
import gc
import importlib
import inspect
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from phanloai.cli.console import NOTHING_DONE, say, showing_log
from phanloai.cli.help import Group
from phanloai.cli.signals import cleaning_up_on_signals
from phanloai.errors import PhanloaiError

# The statuses that a shell gives to a program ended by SIGINT and by SIGPIPE.
INTERRUPTED = 130
READER_GONE = 141

SECTIONS = {
    "Label articles": {
        "classify": "Find the topic of each article in files, folders or a text.",
        "stories": "Group the articles that report the same event.",
        "segment": "Split Vietnamese text into words, with syllables joined by _.",
        "topics": "Show a model's topics and their strongest words.",
        "spread": "Label a very large data set on a Dask cluster.",
    },
    "Follow the news": {
        "run": "Fetch the news, label it and write the day's briefing.",
        "serve": "Read, search and correct the news in a browser.",
        "feeds": "Choose which outlets to read, and check their RSS feeds.",
        "subjects": "Follow subjects of your own, each defined by a few words.",
        "digest": "Write a day's briefing again, or send it.",
        "status": "Check that recent runs worked, and see which feeds fail.",
    },
    "Manage the archive of fetched news": {
        "export": "Save stored articles to a file, or to a folder per topic.",
        "retrain": "Improve the model from your corrections and outlets' sections.",
        "relabel": "Label all stored articles again with another model.",
        "prune": "Delete old articles permanently.",
    },
    "Build a corpus and a model": {
        "crawl": "Collect articles for a corpus, or fetch the news unlabelled.",
        "audit": "Find wrong labels, duplicates and other problems in a corpus.",
        "train": "Train a model on your own articles.",
        "evaluate": "Measure a model's accuracy on labelled articles.",
        "compare": "Compare classifiers and settings to find the best for a corpus.",
    },
    "Learn from a spreadsheet": {"table": "Predict one column from the others, with naive Bayes."},
    "Set up": {
        "prepare": "Compile everything now, so that later commands start quickly.",
        "completion": "Make the Tab key complete commands and options in your shell.",
    },
}
"""The first line of each command's help. It is here so that `phanloai --help` need not import the commands."""
_SUMMARIES = {name: summary for section in SECTIONS.values() for name, summary in section.items()}


class Commands(Group):
    """Finds each command in its module under `commands`, and ends every failure with one line and an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _SUMMARIES and cmd_name not in self.commands:
            command = importlib.import_module(f"phanloai.cli.commands.{cmd_name}").command
            command.name, command.help = cmd_name, f"{_SUMMARIES[cmd_name]}\n\n{inspect.cleandoc(command.help or '')}"
            self.add_command(command)
        return self.commands.get(cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not ctx.resilient_parsing and args[0] not in _SUMMARIES:
            ctx.fail(f"No such command {args[0]!r}. {_suggestion(args[0])}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, summaries in SECTIONS.items():
            with formatter.section(section):
                formatter.write_dl([(name.ljust(10), summary) for name, summary in summaries.items()])

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        with _ending_cleanly():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> object:
        with _ending_cleanly(), cleaning_up_on_signals(), showing_log():
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result


def _suggestion(typed: str) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(typed.lower(), _SUMMARIES, n=1):
        return f"Did you mean {close[0]!r}?"
    if os.path.lexists(typed):
        return f"To label it, type: phanloai classify {typed!r}"
    return f"Choose from: {', '.join(_SUMMARIES)}."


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
            advice = "Write less at once" if error.errno == errno.EFBIG else "Free some space"
            _stop(f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}. {advice}.")
        _stop(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")


def _stop(message: str | None, status: int | None = None) -> None:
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
    examples=(
        "phanloai classify articles/",
        'phanloai classify --text "Giá vàng tăng mạnh trong phiên sáng nay"',
        "phanloai train corpus/sample -o news.model",
        "phanloai evaluate corpus/sample --model news.model",
    ),
    epilog="Type `phanloai COMMAND --help` for a command's examples and options.\n\n"
    "Results go to standard output, and messages to standard error. The exit status is 0 if all was done, 1 if some"
    " inputs failed and the rest were done, and 2 if nothing could be done.",
)
@click.version_option(package_name="phanloai", message="phanloai %(version)s")
def main() -> None:
    """Label Vietnamese news by topic."""
    # Imports create many long-lived objects. Collecting garbage among them, also at exit, is a quarter of a short run.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
