"""Files, folders and standard input, read as one stream of articles."""

# Paths stay strings: an article's id is its path as the user typed it, which pathlib would rewrite.
# ruff: noqa: PTH116, PTH119, PTH122, PTH123

import os
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from phanloai.errors import InputError
from phanloai.sources.article import Article
from phanloai.sources.files import NOT_A_FILE, broken_link, explain, is_page_assets, is_system, walk
from phanloai.sources.formats import format_by_name, read_file, read_stream
from phanloai.sources.records import DEFAULT_COLUMNS, Columns

__all__ = ["Columns", "SkippedFiles", "read_articles"]

Paths = Iterable[str | os.PathLike[str]]


@dataclass
class SkippedFiles:
    """The files that were skipped, for the closing summary."""

    unsupported: int = 0
    suffixes: Counter[str] = field(default_factory=Counter)
    """The unsupported files by suffix, such as ".jpg"; "" for those without one."""

    def add(self, path: str) -> None:
        self.unsupported += 1
        self.suffixes[os.path.splitext(path)[1].lower()] += 1


def read_articles(
    paths: Paths, columns: Columns = DEFAULT_COLUMNS, skipped: SkippedFiles | None = None
) -> Iterator[Article]:
    """The articles in files, folders and "-" (standard input), lazily and in order.

    A missing path raises InputError at once. Whatever else cannot be read is an Article with `error` set.
    """
    skipped = skipped or SkippedFiles()
    return chain.from_iterable(read_path(name, columns, skipped) for name in existing(paths))


def existing(paths: Paths) -> list[str]:
    """The paths as strings, or InputError for the first that is missing."""
    names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    for name in names:
        if name != "-" and not os.path.lexists(name):
            raise InputError(f"Cannot find {name or 'an empty path'}. Check the path, and quote it if it has spaces.")
    # A shell's `folder/*` also names what a walk would skip.
    return [
        name for name in names if len(names) == 1 or not (is_system(os.path.basename(name)) or is_page_assets(name))
    ]


def read_path(name: str, columns: Columns, skipped: SkippedFiles) -> Iterable[Article]:
    """One path that the user named. Such a file is tried as text even where its suffix is unknown."""
    if name == "-":
        if sys.stdin is None:
            return [Article(name, error="Standard input is closed. Pipe a text in, or name a file.")]
        return read_stream(sys.stdin.buffer, name, columns)
    try:
        mode = os.stat(name).st_mode
    except OSError as error:
        return [Article(name, error=broken_link(error))]
    if stat.S_ISDIR(mode):
        return chain.from_iterable(articles for _, articles in read_folder(name, columns, skipped))
    if stat.S_ISREG(mode):
        return read_file(name, format_by_name(name) or "text", columns)
    if name.startswith(("/dev/", "/proc/")) and stat.S_ISFIFO(mode):  # a shell's <(command), or /dev/stdin
        return _read_pipe(name, columns)
    return [Article(name, error=NOT_A_FILE)]


def read_folder(folder: str, columns: Columns, skipped: SkippedFiles) -> Iterator[tuple[str, Iterable[Article]]]:
    """Each file's path and its articles."""
    for path, reason in walk(folder):
        if reason:
            yield path, [Article(path, error=reason)]
        elif kind := format_by_name(path):
            yield path, read_file(path, kind, columns)
        else:
            skipped.add(path)


def _read_pipe(name: str, columns: Columns) -> Iterator[Article]:
    try:
        with open(name, "rb") as pipe:
            yield from read_stream(pipe, name, columns)
    except OSError as error:
        yield Article(name, error=explain(error))
