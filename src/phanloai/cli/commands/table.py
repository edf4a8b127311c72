import sys
from collections.abc import Collection
from typing import Any

import click
from click.core import ParameterSource

from phanloai import table
from phanloai.cli import options
from phanloai.cli.console import counted, say
from phanloai.cli.output import Output
from phanloai.cli.scores import write_scores
from phanloai.json_text import to_json
from phanloai.output.formats import RECORD_FORMATS
from phanloai.sources.records import fold
from phanloai.strings import some_of
from phanloai.table import writing
from phanloai.table.row_ranges import write_ranges
from phanloai.table.training import parse_smoothing
from phanloai.topics import TopicRegistry

_KINDS = {"categorical": "categorical", "numeric": "numeric", "ignore": "ignored"}
_MARKS = click.Choice(("point", "comma"), case_sensitive=False)
_SMOOTHING = "Laplace smoothing: added to each count of a categorical column. 0 turns it off.  [default: 1]"

_reading_options = options.combined(
    click.argument("file", type=options.ANY_PATH, metavar="FILE"),
    options.name_option("--sheet", help="The Excel sheet to read.  [default: detected]"),
    click.option("--header", metavar="ROW", help="The header's row or rows, such as 6 or 6-7.  [default: detected]"),
    click.option("--rows", metavar="ROWS", help="Read only these rows, such as 8-40,45-90.  [default: all]"),
    click.option("--keep", metavar="ROWS", help="Read these rows even if they look like totals or notes."),
    click.option("--decimal", type=_MARKS, help="The decimal mark, where a number such as 1.234 can be read two ways."),
)
_learning_options = options.combined(
    options.name_option("--categorical", multiple=True, metavar="A,B", help="Treat these columns as categories."),
    options.name_option("--numeric", multiple=True, metavar="A,B", help="Treat these columns as numbers."),
    options.name_option("--ignore", multiple=True, metavar="A,B", help="Leave these columns out."),
    click.option("--smoothing", "--alpha", type=parse_smoothing, default="1", metavar="NUMBER", help=_SMOOTHING),
)


@options.group(
    'phanloai table train docs/examples/students.csv --target "Tốt nghiệp" -o students.model',
    "phanloai table predict docs/examples/new-students.csv --model students.model",
)
def command() -> None:
    """Train on rows whose answer is known, such as past students and whether they graduated. Then predict it for new
    rows. Each command reads a CSV or .xlsx file with a header row, or - for standard input.
    """


@command.command(
    examples=[
        'phanloai table train docs/examples/students.csv --target "Tốt nghiệp" -o students.model',
        "phanloai table train past.xlsx --target result --categorical year --ignore class --tables -o past.model",
    ]
)
@options.name_option("--target", help="The column to predict.  [default: detected, such as Kết quả]")
@options.model_output_option
@_learning_options
@click.option("--tables", is_flag=True, help="Show the probability tables.")
@_reading_options
def train(file: str, target: str | None, output: str, smoothing: float, tables: bool, **chosen: Any) -> None:
    """Train a model that predicts one column from the others.

    It shows whether each column was read as categories or as numbers. Names, identifiers, dates and constant columns
    are left out.
    """
    Output(output).check(file)
    rows = _read(file, [target] if target else [], chosen)
    target = _target(rows, target)
    model = table.train(rows, target, _kinds(rows, chosen), smoothing)
    model.save(output)
    writing.write_kinds(sys.stdout.buffer, model.kinds)
    if tables:
        writing.write_probability_tables(sys.stdout.buffer, model)
    say(*map(str, model.gaps))
    say(
        f"Wrote {output}: {counted(len(model.columns), 'column')},"
        f" trained on {counted(int(model.label_counts.sum()), 'row')} with {len(model.labels):,} labels."
    )


@command.command(
    examples=[
        "phanloai table predict docs/examples/new-students.csv --model students.model --explain",
        "phanloai table predict this-year.xlsx --model students.model -o labelled.xlsx",
    ]
)
@options.path_option("--model", "-m", required=True, help="A model from `table train`.")
@click.option("--explain", is_flag=True, help="Show the prior, each column's likelihood and their product.")
@click.option("--extrapolate", is_flag=True, help="Also label rows with a number far outside the training range.")
@options.language_option("The language of the headings and notes added to .xlsx or CSV.")
@_reading_options
@options.output_options("table", *RECORD_FORMATS)
def predict(
    file: str, model: str, output: Output, explain: bool, extrapolate: bool, language: str, **chosen: Any
) -> None:
    """Predict a label for each row, with its confidence.

    An empty cell, or a value never seen in training, is ignored for that row and reported. A row with a number far
    outside the training range gets no label. If FILE and --output are both .xlsx, the result is a copy of your workbook
    with the answers added.
    """
    output.check(file, model)
    loaded = table.load(model)
    predictions = loaded.predict(_read(file, loaded.column_names, chosen), extrapolate=extrapolate)
    with output.open() as stream:
        writing.write_predictions(stream, predictions, output.format, explain, language)
    say(*map(str, predictions.gaps))
    for column, seen in predictions.missed_ranges.items():
        say(f"In training, {column!r} ran from {seen}. Check the scale and the unit; write a percentage as 95%.")
    if predictions.missed_ranges:
        say("If those numbers are right, --extrapolate labels their rows too.")
    if unlabelled := int(((predictions.codes < 0) & ~predictions.is_far).sum()):
        say(f"{counted(unlabelled, 'row')} got no label, as every product is zero. Train with --smoothing 1.")
    if output.path:
        say(f"Wrote {output.path}: {counted(len(predictions), 'row')}.")


@command.command(
    examples=[
        'phanloai table evaluate docs/examples/students.csv --target "Tốt nghiệp"',
        "phanloai table evaluate last-year.xlsx --model students.model --format json",
    ]
)
@options.path_option("--model", "-m", help="Test this model on the rows of FILE.")
@options.name_option("--target", help="Cross-validate: predict this column from the other columns.")
@click.option("--folds", type=int, default=5, show_default=True, help="The number of cross-validation folds.")
@_learning_options
@_reading_options
@options.output_options("table", "json")
def evaluate(file: str, model: str | None, target: str | None, output: Output, **chosen: Any) -> None:
    """Measure a model on a test file, or cross-validate.

    It shows accuracy, precision, recall and the confusion matrix. Give either --model or --target.
    """
    output.check(file, model)
    if model is not None:
        loaded = table.load(model)
        _refuse_training_options(target, loaded.target)
        result = table.evaluate(loaded, _read(file, [loaded.target, *loaded.column_names], chosen))
    elif target is not None:
        rows = _read(file, [target], chosen)
        result = table.cross_validate(
            rows, _target(rows, target), _kinds(rows, chosen), chosen["smoothing"], chosen["folds"]
        )
    else:
        raise click.UsageError("Give --model FILE to test a model, or --target COLUMN to cross-validate.")
    with output.open() as stream:
        if output.format == "json":
            stream.write(to_json(result.as_dict(), indent=True))
        else:
            if result.folds:
                writing.write_kinds(stream, result.kinds)
                stream.write(f"\nCross-validation in {result.folds} folds\n".encode())
            write_scores(stream, result.scores, TopicRegistry(), "Label", "Rows")
        stream.flush()
    say(*map(str, result.gaps))
    if result.unknown_labels:
        say(f"Warning: the model never gives these labels, so their rows are wrong: {some_of(result.unknown_labels)}.")


def _read(file: str, columns: Collection[str], chosen: dict[str, Any]) -> table.Table:
    source, name = (sys.stdin.buffer, "standard input") if file == "-" else (file, file)
    reading = {option: chosen[option] for option in ("sheet", "header", "rows", "keep", "decimal")}
    rows = table.read(source, columns, name=name, **reading)
    sheet = f" of the sheet {rows.sheet!r}" if rows.sheet else ""
    header = f"{'rows' if len(rows.header_rows) > 1 else 'row'} {write_ranges(rows.header_rows)}"
    say(f"Read {counted(len(rows), 'row')} ({write_ranges(rows.row_numbers)}){sheet}, under the header in {header}.")
    if others := [tab.name + " (hidden)" * tab.is_hidden for tab in rows.sheets if tab.name != rows.sheet]:
        say(f"Sheets not read: {some_of(others)}. Choose one with --sheet.")
    if rows.left_out:
        say("Some rows were left out, as listed below. To read one of them, give its number to --keep.")
    return rows


def _target(rows: table.Table, given: str | None) -> str:
    if not (target := given or table.likely_target(rows)):
        raise click.UsageError(f"Give the column to learn with --target. The columns: {some_of(rows.columns)}.")
    if not given:
        say(f"Learning {target!r}. Choose another column with --target.")
    if warning := table.target_warning(rows, target):
        say(f"Warning: {warning}")
    return target


def _kinds(rows: table.Table, chosen: dict[str, Any]) -> dict[str, str]:
    """The kinds that the options give to columns. Commas separate names, unless a column's name contains them."""
    kinds: dict[str, str] = {}
    whole = {fold(column) for column in rows.columns}
    for option, kind in _KINDS.items():
        for given in chosen[option]:
            for name in map(rows.find, [given] if fold(given) in whole else given.split(",")):
                if kinds.setdefault(name, kind) != kind:
                    raise click.UsageError(f"The column {name!r} cannot be both {kinds[name]} and {kind}.")
    return kinds


def _refuse_training_options(target: str | None, own_target: str) -> None:
    if target is not None and fold(target) != fold(own_target):
        raise click.UsageError(f"The model predicts {own_target!r}, not {target!r}. Give --model or --target.")
    for name in (*_KINDS, "smoothing", "folds"):
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} is for cross-validation. A model is tested as it was trained.")
