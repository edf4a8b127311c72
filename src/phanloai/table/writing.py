"""Predictions as records, and models and their working as tables for people."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any, BinaryIO

from phanloai.atomic import replacing
from phanloai.output.formats import RECORD_FORMATS, Field, Record, format_of, write_records
from phanloai.output.language import check_language
from phanloai.output.predictions import percentage
from phanloai.output.terminal import Column, printable, write_table
from phanloai.table.columns import CategoricalColumn
from phanloai.table.gaps import FAR_OUTSIDE
from phanloai.table.kinds import Kind
from phanloai.table.naive_bayes import NaiveBayes
from phanloai.table.prediction import Predictions
from phanloai.table.spreadsheet import write_spreadsheet

_FOUR_DIGITS = Context(prec=4, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])


def save_predictions(predictions: Predictions, path: str | os.PathLike[str], language: str = "en") -> None:
    """Write .xlsx, .csv, .jsonl or .parquet. `language`, "en" or "vi", is that of what is added to .xlsx or .csv."""
    check_language(language)
    output_format = format_of(os.fspath(path), RECORD_FORMATS)
    with replacing(path) as stream:
        write_predictions(stream, predictions, output_format, language=language)


def write_predictions(
    stream: BinaryIO, predictions: Predictions, output_format: str, explain: bool = False, language: str = "en"
) -> None:
    """Write as a "table" for people, or as records. Outside JSON, an explanation is one line of text."""
    if output_format == "table":
        (_write_workings if explain else _write_rows)(stream, predictions)
        return stream.flush()
    if output_format in ("xlsx", "csv"):
        explanations = [_in_one_line(predictions.explain(index)) for index in range(len(predictions) if explain else 0)]
        return write_spreadsheet(stream, predictions, output_format, language, explanations)
    fields = [Field(name, float if name == "confidence" else str) for name in predictions.column_names]
    records: Iterable[Record] = predictions.records(explain)
    if explain and output_format != "jsonl":
        records = (record | {"explanation": _in_one_line(record["explanation"])} for record in records)
    return write_records(stream, output_format, fields + [Field("explanation")] * explain, records)


def write_kinds(stream: BinaryIO, kinds: Sequence[Kind]) -> None:
    write_table(stream, [Column("Column", cut="end"), Column("Kind"), Column("Why")], kinds)


def write_probability_tables(stream: BinaryIO, model: NaiveBayes) -> None:
    """The prior, then a table for each column, with the labels across."""
    _write_figures(stream, model, model.target, [["prior", *_priors(model)]])
    for column in model.columns:
        if isinstance(column, CategoricalColumn):
            rows = [
                [value, *map(_worked, column.working(place, model.smoothing), column.probabilities[:, place])]
                for place, value in enumerate(column.values)
            ]
        else:
            figures = {"mean": column.means, "variance": column.variances}
            rows = [[name, *(f"{figure:.6g}" for figure in row)] for name, row in figures.items()]
        _write_figures(stream, model, column.name, rows)


def _write_rows(stream: BinaryIO, predictions: Predictions) -> None:
    own = [Column(name, cut="end") for name in predictions.table.columns]
    write_table(stream, [*own, Column("Label"), Column("Confidence", right=True)], _rows(predictions))


def _rows(predictions: Predictions) -> Iterator[list[str]]:
    for *cells, label, confidence, note in predictions.rows():
        cells += ("-", "") if label is None else (label, percentage(confidence))
        yield [*cells, note] if note else cells


def _write_workings(stream: BinaryIO, predictions: Predictions) -> None:
    model, priors = predictions.model, _priors(predictions.model)
    for index, (*cells, label, confidence, note) in enumerate(predictions.rows()):
        explained = predictions.explain(index)
        answer = note if label is None else f"{label} ({percentage(confidence)})"
        stream.write(printable(f"Row {explained['row']}: {', '.join(cells)} → {answer}").encode() + b"\n")
        if predictions.is_far[index]:
            stream.write(b"\n")
            continue
        rows = [["prior", *priors], *(_step(step, len(priors)) for step in explained["columns"])]
        rows.append(["product", *map(_product, explained["log_product"].values())])
        rows.append(["probability", *(f"{share:.4f}" for share in explained["probability"].values())])
        _write_figures(stream, model, "", rows, blank_line_first=False)
        stream.write(b"\n")


def _step(step: dict[str, Any], labels: int) -> list[str]:
    if step["left_out"]:
        return [f"{step['column']} = {step['value']} ({step['left_out']})", *["left out"] * labels]
    return [f"{step['column']} = {step['value']}", *map(_worked, step["working"].values(), step["likelihood"].values())]


def _in_one_line(explained: dict[str, Any]) -> str:
    if any(step["left_out"] == FAR_OUTSIDE for step in explained["columns"]):
        return ""
    used = [step for step in explained["columns"] if not step["left_out"]]
    return "; ".join(
        f"{label}: prior {prior:.4g}"
        + "".join(f" × {step['column']} {step['likelihood'][label]:.4g}" for step in used)
        + f" = {_product(explained['log_product'][label])}"
        for label, prior in explained["prior"].items()
    )


def _write_figures(
    stream: BinaryIO, model: NaiveBayes, heading: str, rows: list[list[str]], blank_line_first: bool = True
) -> None:
    stream.write(b"\n" if blank_line_first else b"")
    write_table(stream, [Column(heading, cut="end"), *(Column(label, right=True) for label in model.labels)], rows)


def _priors(model: NaiveBayes) -> list[str]:
    total = model.label_counts.sum()
    return [_worked(f"{count}/{total}", count / total) for count in model.label_counts]


def _worked(working: str, figure: float) -> str:
    return f"{working} {'→' if working.startswith('N') else '='} {figure:#.4g}" if figure else f"{working} = 0"


def _product(logarithm: float | None) -> str:
    """Also where it is too small for a float."""
    if logarithm is None:
        return "0"
    return f"{math.exp(logarithm):.4g}" if abs(logarithm) < 700 else f"{_FOUR_DIGITS.exp(Decimal(logarithm)):.3e}"
