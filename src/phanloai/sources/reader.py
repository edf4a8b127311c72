"""Files, folders and standard input, read as one stream of articles."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from phanloai.errors import InputError
from phanloai.sources.article import Article
from phanloai.sources.decoding import decode
from phanloai.sources.files import read_bytes, walk
from phanloai.sources.json_records import read_json_lines
from phanloai.sources.records import Columns

__all__ = ["Columns", "Tally", "read_articles"]


@dataclass
class Tally:
    """What was passed over, for the closing summary."""

    unsupported: int = 0
    suffixes: Counter[str] = field(default_factory=Counter)
    """The unsupported files by suffix, such as ".jpg"; "" for those without one."""


def read_articles(
    paths: Iterable[str | os.PathLike[str]], columns: Columns = Columns(), tally: Tally | None = None
) -> Iterator[Article]:
    names = [os.fspath(path) for path in paths]
    for name in names:
        if name != "-" and not os.path.lexists(name):
            raise InputError(f"Cannot find {name}. Check the path.")
    return (article for name in names for article in _read(name, columns, tally or Tally()))


def _read(name: str, columns: Columns, tally: Tally) -> Iterator[Article]:
    if name == "-":
        yield Article("-", decode(sys.stdin.buffer.read()))
        return
    for path, reason in walk(name) if os.path.isdir(name) else [(name, None)]:
        if reason:
            yield Article(path, error=reason)
        elif path.endswith(".jsonl"):
            with open(path, "rb") as stream:
                yield from read_json_lines(stream, path, columns)
        elif path.endswith(".txt") or path == name:
            try:
                yield Article(path, decode(read_bytes(path)), path=path)
            except InputError as error:
                yield Article(path, error=str(error), path=path)
        else:
            tally.unsupported += 1
            tally.suffixes[os.path.splitext(path)[1]] += 1
