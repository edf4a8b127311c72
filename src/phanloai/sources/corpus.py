"""Labelled articles: a folder per topic, or records with a label column."""

# Paths stay strings: pathlib costs more than reading a small file.
# ruff: noqa: PTH100, PTH112, PTH118, PTH119

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache

from phanloai.sources.article import Article
from phanloai.sources.files import is_page_assets, is_system
from phanloai.sources.reader import Paths, SkippedFiles, existing, read_folder, read_path
from phanloai.sources.records import DEFAULT_COLUMNS, Columns
from phanloai.strings import well_formed
from phanloai.topics import TopicRegistry, tidy_label

_ABOUT_THE_CORPUS = re.compile(r"(?:readme|licen[cs]e|changelog)\b", re.IGNORECASE)


def read_corpus(
    paths: Paths,
    columns: Columns = DEFAULT_COLUMNS,
    skipped: SkippedFiles | None = None,
    topics: TopicRegistry | None = None,
    or_subjects: bool = False,
) -> Iterator[Article]:
    """Like `read_articles`, but every article has either a `label` or an `error`.

    A record's own label comes first; otherwise the topic is the folder directly under the path that was given. It is
    spelt as in `topics`, to which new ones are added as they are first met. With `or_subjects`, an article that
    has `subjects` needs no label.
    """
    return _read_corpus(existing(paths), columns, skipped or SkippedFiles(), topics or TopicRegistry(), or_subjects)


def _read_corpus(
    names: list[str], columns: Columns, skipped: SkippedFiles, topics: TopicRegistry, or_subjects: bool
) -> Iterator[Article]:
    @cache
    def label_of(spelling: str | None) -> str | None:
        label = spelling if spelling in topics else tidy_label(well_formed(spelling or ""))
        return topics.add(label) if label else None

    for name in names:
        for folder, articles in _read_by_folder(name, columns, skipped):
            for article in articles:
                article.label = label_of(article.label) or label_of(folder)
                if not (article.label or article.error or (or_subjects and article.subjects is not None)):
                    article.error = _no_label(article, columns)
                yield article


def _read_by_folder(
    name: str, columns: Columns, skipped: SkippedFiles
) -> Iterator[tuple[str | None, Iterable[Article]]]:
    """Each file's articles, with the name of the topic folder that it lies in."""
    if name == "-" or not os.path.isdir(name):
        if _ABOUT_THE_CORPUS.match(os.path.basename(name)) and name.lower().endswith((".md", ".txt")):
            skipped.add(name)
        else:
            yield None, read_path(name, columns, skipped)
        return
    own_topic = None if _has_folders(name) else os.path.basename(os.path.abspath(name))
    start = len(os.path.join(name, ""))
    for path, articles in read_folder(name, columns, skipped):
        first, nested, _ = path[start:].partition(os.sep)
        if nested:
            yield first, articles
        elif _ABOUT_THE_CORPUS.match(first):
            skipped.add(path)
        else:
            # A folder of JSON Lines is not a topic: a record there that lacks its label must not get one.
            yield from ((own_topic if article.path else None, [article]) for article in articles)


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
    column = article.label_column or columns.label or "label"
    return f"It has no {column!r}. Fill that in, or name the topic's column with --label-column."
