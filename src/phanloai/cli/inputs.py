"""What commands read: texts, paths and standard input, with a count of what could not be read."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import click

from phanloai.cli.console import NOTHING_DONE, SOME_FAILED, counted, progress, say
from phanloai.errors import InputError
from phanloai.sources.article import Article
from phanloai.sources.corpus import read_corpus
from phanloai.sources.reader import Columns, SkippedFiles, existing, read_folder, read_path
from phanloai.strings import some_of, well_formed
from phanloai.topics import TopicRegistry

MOST_NAMED = 50
"""After this many failed records, the rest are only counted, so a wrong column does not print a line per row."""


class Inputs:
    """Opens a command's articles, and keeps the count for its closing summary and exit status."""

    def __init__(self, paths: Sequence[str], texts: Sequence[str] = (), **columns: Any) -> None:
        """The arguments are named as the options are: `text_column` or `label_column`, or as in `Columns`."""
        self.paths, self._has_paths, self._texts = existing(paths), bool(paths), texts
        self.columns = Columns(**{option.removesuffix("_column"): name for option, name in columns.items()})
        self.skipped = SkippedFiles()
        self.done = self.failed = self.own_files = self._failed_records = 0

    def articles(self, *own: str | Path | None) -> Iterator[Article]:
        """The `--text` options, then the paths; standard input if there is neither.

        `own` are the files and folders that the command writes. Inside an input folder they are skipped.
        """
        if not (self._has_paths or self._texts):
            if not _is_piped():
                raise click.UsageError('Give files or folders, - for standard input, or --text "…".')
            self.paths = ["-"]
        typed = [
            Article("text" if len(self._texts) == 1 else f"text-{number}", well_formed(text))
            for number, text in enumerate(self._texts, 1)
        ]
        written = [Path(os.path.realpath(path)) for path in own if path]
        return self._not_empty(chain(typed, chain.from_iterable(self._read(path, written) for path in self.paths)))

    def corpus(
        self,
        topics: TopicRegistry | None = None,
        on_read: Callable[[Article], object] | None = None,
        or_subjects: bool = False,
    ) -> Iterator[Article]:
        """The labelled articles that can be read, spelt as in `topics`. The others are named on standard error.

        `on_read` is called with every article, readable or not. `or_subjects` is as for `read_corpus`.
        """
        is_readable: dict[str | None, bool] = {}
        for article in progress(
            self._not_empty(read_corpus(self.paths, self.columns, self.skipped, topics, or_subjects)), "Reading"
        ):
            is_readable[article.label] = is_readable.get(article.label) or not article.error
            if on_read:
                on_read(article)
            if self._counts_as_read(article):
                yield article
        if not self.done:
            raise InputError(
                f"No labelled article could be read in {self._named()}."
                " Give a folder per topic, or JSON Lines, CSV or a workbook with the columns text and label."
            )
        if lost := sorted(label for label in is_readable if label and not is_readable[label]):
            say(f"No article of these topics could be read: {some_of(lost)}.")

    def readable(self, articles: Iterable[Article]) -> Iterator[Article]:
        """`articles` without those that failed, which are named on standard error."""
        return filter(self._counts_as_read, articles)

    def fail(self, article: Article, quietly: bool = False) -> None:
        """Count an article that could not be read, and name it."""
        self.failed += 1
        if quietly:
            return
        is_file = article.path or os.path.lexists(str(article.id))
        self._failed_records += not is_file
        if is_file or self._failed_records <= MOST_NAMED:
            say(f"Skipped {article.id}: {article.error}")
        elif self._failed_records == MOST_NAMED + 1:
            say("Further records that fail are only counted.")

    def finish(self, *summary: str) -> None:
        """Say `summary` and what was left out, then end the command with its exit status."""
        failures = [f"{counted(self.failed, 'input')} could not be read."] if self.failed else []
        if sentences := [*summary, *failures, *self._skipped()]:
            say(" ".join(sentences))
        if self.failed:
            raise click.exceptions.Exit(SOME_FAILED if self.done else NOTHING_DONE)

    def _counts_as_read(self, article: Article) -> bool:
        if article.error:
            self.fail(article)
            return False
        self.done += 1
        return True

    def _read(self, path: str, written: Sequence[Path]) -> Iterable[Article]:
        root = Path(os.path.realpath(path))
        inside = [os.path.normpath(path / one.relative_to(root)) + os.sep for one in written if root in one.parents]
        if path == "-" or not inside:
            return read_path(path, self.columns, self.skipped)
        return self._read_around(path, tuple(inside))

    def _read_around(self, folder: str, prefixes: tuple[str, ...]) -> Iterator[Article]:
        for file, articles in read_folder(folder, self.columns, self.skipped):
            if (os.path.normpath(file) + os.sep).startswith(prefixes):
                self.own_files += 1
            else:
                yield from articles

    def _not_empty(self, articles: Iterator[Article]) -> Iterator[Article]:
        first = next(articles, None)
        if first is None:
            found = " ".join([f"No articles in {self._named()}.", *self._skipped()])
            raise InputError(f"{found} Give text files, saved pages, JSON Lines, CSV or workbooks.")
        return chain([first], articles)

    def _skipped(self) -> Iterator[str]:
        if self.skipped.unsupported:
            kinds = [suffix or "no suffix" for suffix, _ in self.skipped.suffixes.most_common(6)]
            yield f"Skipped {counted(self.skipped.unsupported, 'unsupported file')} ({', '.join(kinds)})."
        if self.own_files:
            yield f"Skipped {counted(self.own_files, 'file')} where the results go."

    def _named(self) -> str:
        first = "standard input" if self.paths[:1] == ["-"] else "".join(self.paths[:1])
        return first + (f" and {counted(len(self.paths) - 1, 'other path')}" if len(self.paths) > 1 else "")


def _is_piped() -> bool:
    """Not a terminal, and not the null device that a scheduler gives to its jobs."""
    try:
        return not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)
    except (OSError, AttributeError):
        return sys.stdin is not None
