"""Labelled articles: a folder per topic, or records with a label column."""

import os
from collections.abc import Iterable, Iterator

from phanloai.sources.article import Article
from phanloai.sources.reader import Columns, Tally, read_articles


def read_corpus(
    paths: Iterable[str | os.PathLike[str]], columns: Columns = Columns(), tally: Tally | None = None
) -> Iterator[Article]:
    streams = [(os.fspath(path), read_articles([path], columns, tally)) for path in paths]
    return (_labelled(article, root) for root, stream in streams for article in stream)


def _labelled(article: Article, root: str) -> Article:
    if article.path:
        article.label = article.path[len(root) :].lstrip(os.sep).partition(os.sep)[0]
    if not (article.label or article.error):
        article.error = "no label"
    return article
