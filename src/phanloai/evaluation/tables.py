"""A comparison's tables, as CSV files and as one workbook."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from phanloai.atomic import replacing
from phanloai.evaluation.results import Comparison, Row
from phanloai.limits import COMPARISON_SHEET_CELLS
from phanloai.output.csv import write_csv
from phanloai.output.xlsx import Heading, workbook
from phanloai.progress import log

Table = Mapping[str, Sequence[Any]]
"""Each column's heading and cells."""

TABLE_FILES = ("results.csv", "folds.csv", "articles.csv", "predictions.csv", "learning-curve.csv", "results.xlsx")


def write_tables(comparison: Comparison, folder: Path, texts: Sequence[str]) -> None:
    """`texts`, if there are any, are those of the scored articles."""
    tables = {
        "results": _by_column(comparison.rows),
        "folds": _by_column(comparison.details),
        "learning-curve": _by_column(comparison.learning_curve),
        "predictions": comparison.predictions,
    }
    articles = {name: comparison.predictions[name] for name in ("id", "label", "fold")}
    for name, table in (tables | {"articles": articles | ({"text": list(texts)} if texts else {})}).items():
        if table:
            with replacing(folder / f"{name}.csv") as file:
                write_csv(file, list(table), _rows(table))
        else:
            (folder / f"{name}.csv").unlink(missing_ok=True)  # one left by an earlier run would mislead
    if len(comparison.predictions) * len(articles["id"]) > COMPARISON_SHEET_CELLS:
        log.info("The predictions are too many for results.xlsx, so they are only in predictions.csv.")
        del tables["predictions"]
    _write_workbook(folder / "results.xlsx", tables, comparison)


def _write_workbook(path: Path, tables: Mapping[str, Table], comparison: Comparison) -> None:
    labels, columns, counts = comparison.best.confusion.shown()
    with replacing(path) as file, workbook(file) as book:
        for name, table in tables.items():
            if table:
                book.add_table(name, [_heading(*column) for column in table.items()], _rows(table))
        header = [Heading(label or "no_topic") for label in ("label", *columns)]
        book.add_table("confusion", header, ([label, *row] for label, row in zip(labels, counts, strict=True)))
        mistakes = ([one.id, one.title, one.label, one.predicted] for one in comparison.best.mistakes)
        book.add_table(
            "mistakes", [Heading("id"), Heading("title", 70), *map(Heading, ("label", "predicted"))], mistakes
        )
        words = (
            [row["setting"], ", ".join(first)]
            for row, first in zip(comparison.settings, comparison.words, strict=False)
        )
        book.add_table("words", [Heading("setting", 10), Heading("words", 200)], words)


def _heading(name: str, cells: Sequence[Any]) -> Heading:
    longest = max(len(name) + 3, *(len(cell) if isinstance(cell, str) else 8 for cell in cells))
    is_score = name != "smoothing" and any(isinstance(cell, float) for cell in cells)
    return Heading(name, min(longest + 1, 50), "0.0000" if is_score else "")


def _by_column(rows: Sequence[Row]) -> Table:
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}


def _rows(table: Table) -> Iterator[Sequence[Any]]:
    return zip(*table.values(), strict=True)
