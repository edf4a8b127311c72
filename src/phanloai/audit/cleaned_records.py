"""A cleaned corpus as records, with the columns of the rows that it was read from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, BinaryIO

from phanloai.output.blocks import in_blocks
from phanloai.output.formats import Field
from phanloai.output.kept_columns import write_with_columns
from phanloai.sources.article import Article, InputRow

_FIELDS = ("id", "label", "title", "lead", "text")


def label_cell(article: Article) -> Any:
    """The label as its row spells it, which may be a number. None if it has no row, or its folder gave the label."""
    column = _column(article, "label")
    value = article.row.values.get(column) if article.row and column else None
    return None if value != value or not str(value).strip() else value


def with_label(article: Article, label: str | None, cell: Any) -> Article:
    """The article with another label, which its row then spells as `cell`."""
    if article.row and (column := _column(article, "label")):
        article = replace(article, row=article.row._replace(values={**article.row.values, column: cell}))
    return replace(article, label=label)


def write_articles(stream: BinaryIO, output_format: str, articles: Sequence[Article]) -> None:
    """Write the rows unchanged if they make one table. Otherwise write `_FIELDS`, then the rows' other columns."""
    if _is_one_table(articles):
        names, rows = [], [article.row for article in articles]
    else:
        names = [name for name in _FIELDS if name not in ("title", "lead") or any(getattr(a, name) for a in articles)]
        rows = list(map(_other_columns, articles))
    records = [{name: getattr(article, name) for name in names} for article in articles]
    blocks = zip(in_blocks(records), in_blocks(rows), strict=True)
    write_with_columns(stream, output_format, [Field(name) for name in names], blocks)


def _is_one_table(articles: Sequence[Article]) -> bool:
    """Whether every article's row holds its label, and all the rows name their columns alike."""
    is_alike = all(len({_column(article, field) for article in articles} - {None}) <= 1 for field in _FIELDS)
    return is_alike and {label_cell(article) is not None for article in articles} == {True}


def _other_columns(article: Article) -> InputRow | None:
    read, row = {_column(article, field) for field in _FIELDS}, article.row
    return row and row._replace(values={name: value for name, value in row.values.items() if name not in read})


def _column(article: Article, field: str) -> str | None:
    """The heading that a field was read from."""
    return getattr(article.row.layout, field) if article.row and article.row.layout else None
