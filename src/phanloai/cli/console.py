"""Standard error: messages, the library's log and progress bars. Results go to standard output."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import click

from phanloai.output.language import ENGLISH
from phanloai.output.terminal import printable
from phanloai.progress import log

Item = TypeVar("Item")

SOME_FAILED = 1
"""The exit status when some inputs failed and the rest were done."""

NOTHING_DONE = 2
"""The exit status when nothing could be done."""


def say(*messages: str) -> None:
    """A line each on standard error, above any progress bar."""
    with _clear_of_bars():
        click.echo(as_lines(messages), err=True, nl=False)


def as_lines(lines: Iterable[str]) -> str:
    """`lines` as one text that is safe to show on a terminal."""
    return "".join(f"{printable(line)}\n" for line in lines)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """As in "1 article" and "1,200 articles"."""
    return ENGLISH.counted(count, "", noun, plural or f"{noun}s")


def listing(counts: dict[Any, int]) -> str:
    """As in "the-thao: 12, xe: 3"."""
    return ", ".join(f"{name or 'no topic'}: {count:,}" for name, count in counts.items())


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """`items`, counted by a progress bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, description, total, leave=False, unit="", dynamic_ncols=True)


@contextmanager
def showing_log() -> Iterator[None]:
    """Show what the library reports, such as one-time preparation and the stages of training."""
    handler, level = _Saying(), log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # with no home folder it warns, and works just as well
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def _clear_of_bars() -> AbstractContextManager[None]:
    bars = sys.modules.get("tqdm")
    return bars.tqdm.external_write_mode(sys.stderr) if bars and sys.stderr.isatty() else nullcontext()
