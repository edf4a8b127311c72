"""Labelled articles: a folder per topic, or records with a label column."""

# Paths stay strings: pathlib costs more than reading a small file.
# ruff: noqa: PTH100, PTH112, PTH118, PTH119

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from phanloai.sources.article import Article
from phanloai.sources.files import is_page_assets, is_system
from phanloai.sources.reader import Paths, Tally, existing, read_folder, read_path
from phanloai.sources.records import DEFAULT_COLUMNS, Columns

_ABOUT_THE_CORPUS = re.compile(r"(?:readme|licen[cs]e|changelog)\b", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"^(-?[0-9]+)[.,]0$")
_RAW_BYTES = re.compile("[\udc80-\udcff]+")
_INVISIBLE = re.compile("[\0\u00ad\u200b-\u200d\u2060\ufeff\ud800-\udfff]")


def read_corpus(paths: Paths, columns: Columns = DEFAULT_COLUMNS, tally: Tally | None = None) -> Iterator[Article]:
    """Like `read_articles`, but every article has either a `label` or an `error`.

    A record's own label comes first; otherwise the topic is the folder directly under the path that was given.
    """
    return _read_corpus(existing(paths), columns, tally or Tally())


def _read_corpus(names: list[str], columns: Columns, tally: Tally) -> Iterator[Article]:
    topics = _Topics()
    for name in names:
        for folder, articles in _read_by_folder(name, columns, tally):
            for article in articles:
                article.label = topics[article.label] or topics[folder and _readable(folder)]
                if not (article.label or article.error):
                    article.error = _no_label(article, columns)
                yield article


def _read_by_folder(name: str, columns: Columns, tally: Tally) -> Iterator[tuple[str | None, Iterable[Article]]]:
    """Each file's articles, with the name of the topic folder that it lies in."""
    if name == "-" or not os.path.isdir(name):
        if _ABOUT_THE_CORPUS.match(os.path.basename(name)) and name.lower().endswith((".md", ".txt")):
            tally.add(name)
        else:
            yield None, read_path(name, columns, tally)
        return
    own_topic = None if _has_folders(name) else os.path.basename(os.path.abspath(name))
    start = len(os.path.join(name, ""))
    for path, articles in read_folder(name, columns, tally):
        first, nested, _ = path[start:].partition(os.sep)
        if nested:
            yield first, articles
        elif _ABOUT_THE_CORPUS.match(first):
            tally.add(path)
        else:
            # A folder of JSON Lines is not a topic: a record there that lacks its label must not get one.
            yield from ((own_topic if article.path else None, [article]) for article in articles)


@lru_cache(maxsize=1)
def _readable(folder: str) -> str:
    """A name's UTF-8 letters, also where the locale is ASCII. Any other byte is spelt out, so topics stay apart."""
    return _RAW_BYTES.sub(lambda raw: raw[0].encode(errors="surrogateescape").decode(errors="backslashreplace"), folder)


def _has_folders(folder: str) -> bool:
    """A folder without any is one topic's own, as in `phanloai train corpus/*`."""
    try:
        with os.scandir(folder) as entries:
            return any(
                os.path.isdir(entry)
                and not (entry.name[0] == "." or is_system(entry.name) or is_page_assets(entry.path))
                for entry in entries
            )
    except OSError:
        return False


def _no_label(article: Article, columns: Columns) -> str:
    if article.path:
        return "It lies outside the topic folders. Move it into one."
    return f"It has no {columns.label or 'label'!r}. Fill that in, or name the topic's column with --label-column."


class _Topics(dict[str | None, str | None]):
    """Each spelling of a label that was met, with its topic: the first spelling of the same name, in NFC."""

    def __init__(self) -> None:
        super().__init__({None: None})
        self._by_name: dict[str, str] = {}

    def __missing__(self, spelling: str) -> str | None:
        label = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", spelling)).split())
        label = _WHOLE_NUMBER.sub(r"\1", label)
        self[spelling] = self._by_name.setdefault(label.casefold(), label) or None
        return self[spelling]
