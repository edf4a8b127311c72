"""`phanloai table`"""

import sys
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from phanloai.cli import options
from phanloai.strings import some_of, well_formed

if TYPE_CHECKING:
    from phanloai.table.table import Table

PREDICT_FORMATS = ("table", "jsonl", "csv")
EVALUATE_FORMATS = ("table", "json")
_KINDS = {"categorical": "categorical", "numeric": "numeric", "ignore": "ignored"}


def reading_options(function: options.Function) -> options.Function:
    """FILE, and how to read it."""
    function = click.option(
        "--decimal",
        type=click.Choice(("point", "comma"), case_sensitive=False),
        help="The decimal mark, where a number such as 1.234 can be read two ways.",
    )(function)
    function = click.option(
        "--sheet", type=well_formed, metavar="NAME", help="The sheet of a workbook.  [default: the one that fits]"
    )(function)
    return click.argument("file", type=options.ANY_PATH, metavar="FILE")(function)


def learning_options(function: options.Function) -> options.Function:
    """The kinds of columns, and smoothing."""
    function = click.option(
        "--smoothing",
        "--alpha",
        type=_number,
        default="1",
        show_default=True,
        metavar="NUMBER",
        help="Added to each count of a categorical column; 0 for none.",
    )(function)
    for name, does in (("ignore", "Leave out"), ("numeric", "Take as numbers"), ("categorical", "Take as categories")):
        help_text = f"{does} these columns, given with commas or one at a time."
        function = click.option(f"--{name}", type=well_formed, multiple=True, metavar="COLUMNS", help=help_text)(
            function
        )
    return function


def _number(text: str) -> float:
    return float(str(text).replace(",", "."))


@click.group("table")
def command() -> None:
    """Naive Bayes on the rows of a spreadsheet.

    A FILE is CSV or .xlsx with a row of headings, or - for standard input.
    """


@command.command(
    epilog=options.examples(
        'phanloai table train docs/examples/students.csv --target "Tốt nghiệp" -o students.model',
        "phanloai table train past.xlsx --target result --categorical year --ignore class --tables -o past.model",
    )
)
@click.option("--target", type=well_formed, required=True, metavar="COLUMN", help="The column to learn.")
@click.option(
    "--output", "-o", required=True, type=click.Path(readable=False), metavar="FILE", help="Where to save the model."
)
@learning_options
@click.option("--tables", is_flag=True, help="Show the probability tables.")
@reading_options
def train(file: str, target: str, output: str, smoothing: float, tables: bool, **chosen: Any) -> None:
    """Learn one column from the others.

    Shows what each column was taken for. Names, identifiers, dates and constant columns are left out.
    """
    from phanloai.cli.console import counted, say
    from phanloai.cli.destination import check_output

    if output == "-":
        raise click.BadParameter("a model needs a file, such as students.model.", param_hint="--output")
    check_output(output, [file])
    table = _read(file, [target], chosen)

    from phanloai.table import training, writing

    model = training.train(table, target, _kinds(table, chosen), smoothing)
    model.save(output)
    writing.write_kinds(sys.stdout.buffer, model.kinds)
    if tables:
        writing.write_probability_tables(sys.stdout.buffer, model)
    _report(model.gaps)
    say(
        f"Wrote {output}: {counted(len(model.columns), 'column')},"
        f" trained on {counted(int(model.label_counts.sum()), 'row')} with {len(model.labels):,} labels."
    )


@command.command(
    epilog=options.examples(
        "phanloai table predict docs/examples/new-students.csv --model students.model --explain",
        "phanloai table predict this-year.xlsx --model students.model -o labelled.xlsx",
    )
)
@click.option("--model", "-m", required=True, type=options.ANY_PATH, metavar="FILE", help="A model from `table train`.")
@options.format_option(*PREDICT_FORMATS)
@options.output_option
@click.option("--explain", is_flag=True, help="Show the prior, each column's likelihood and their product.")
@reading_options
def predict(file: str, model: str, output_format: str, output: str | None, explain: bool, **chosen: Any) -> None:
    """Add a label and its confidence to each row.

    An empty cell, or a value never seen in training, is left out of that row's product and reported.
    """
    from phanloai.cli.console import counted, say
    from phanloai.cli.destination import check_output, chosen_format, destination
    from phanloai.output.formats import RECORD_FORMATS
    from phanloai.table.model import load
    from phanloai.table.writing import write_predictions

    output_format = chosen_format(output_format, output, ("table", *RECORD_FORMATS))
    check_output(output, [file, model])
    loaded = load(model)
    predictions = loaded.predict(_read(file, loaded.column_names, chosen))
    with destination(output) as stream:
        write_predictions(stream, predictions, output_format, explain)
    _report(predictions.gaps)
    if unlabelled := int((predictions.codes < 0).sum()):
        say(f"{counted(unlabelled, 'row')} got no label, as every product is zero. Train with --smoothing 1.")
    if output not in (None, "-"):
        say(f"Wrote {output}: {counted(len(predictions), 'row')}.")


@command.command(
    epilog=options.examples(
        'phanloai table evaluate docs/examples/students.csv --target "Tốt nghiệp"',
        "phanloai table evaluate last-year.xlsx --model students.model --format json",
    )
)
@click.option("--model", "-m", type=options.ANY_PATH, metavar="FILE", help="Test this model on the rows of FILE.")
@click.option(
    "--target", type=well_formed, metavar="COLUMN", help="Cross-validate: learn this column from the rest of FILE."
)
@click.option("--folds", type=int, default=5, show_default=True, help="The parts of cross-validation.")
@learning_options
@options.format_option(*EVALUATE_FORMATS)
@options.output_option
@reading_options
def evaluate(
    file: str, model: str | None, target: str | None, output_format: str, output: str | None, **chosen: Any
) -> None:
    """Measure a model on a test file, or cross-validate.

    Gives accuracy, precision, recall and the confusion matrix. Give either --model or --target.
    """
    from phanloai.cli.console import say
    from phanloai.cli.destination import check_output, chosen_format, destination
    from phanloai.cli.scores import write_scores
    from phanloai.json_text import to_json
    from phanloai.table import evaluation, writing
    from phanloai.table.model import load
    from phanloai.topics import TopicRegistry

    output_format = chosen_format(output_format, output, EVALUATE_FORMATS)
    check_output(output, [file, model])
    if model is not None:
        loaded = load(model)
        _refuse_training_options(target, loaded.target)
        result = evaluation.evaluate(loaded, _read(file, [loaded.target, *loaded.column_names], chosen))
    elif target is not None:
        table = _read(file, [target], chosen)
        result = evaluation.cross_validate(table, target, _kinds(table, chosen), chosen["smoothing"], chosen["folds"])
    else:
        raise click.UsageError("Give --model FILE to test a model, or --target COLUMN to cross-validate.")
    with destination(output) as stream:
        if output_format == "json":
            stream.write(to_json(result.as_dict(), indent=True))
        else:
            if result.folds:
                writing.write_kinds(stream, result.kinds)
                stream.write(f"\nCross-validation in {result.folds} folds\n".encode())
            write_scores(stream, result.scores, TopicRegistry(), "Label", "Rows")
        stream.flush()
    _report(result.gaps)
    if result.unknown_labels:
        say(f"Warning: the model never gives these labels, so their rows are wrong: {some_of(result.unknown_labels)}.")


def _read(file: str, columns: Collection[str], chosen: dict[str, Any]) -> "Table":
    from phanloai.table.reading import read

    source, name = (sys.stdin.buffer, "standard input") if file == "-" else (file, file)
    return read(source, columns, name=name, sheet=chosen["sheet"], decimal=chosen["decimal"])


def _kinds(table: "Table", chosen: dict[str, Any]) -> dict[str, str]:
    """The overrides. Commas separate the names, unless a column has that very name."""
    from phanloai.sources.records import fold

    kinds: dict[str, str] = {}
    whole = {fold(column) for column in table.columns}
    for option, kind in _KINDS.items():
        for given in chosen[option]:
            for name in map(table.find, [given] if fold(given) in whole else given.split(",")):
                if kinds.setdefault(name, kind) != kind:
                    raise click.UsageError(f"The column {name!r} cannot be both {kinds[name]} and {kind}.")
    return kinds


def _refuse_training_options(target: str | None, own_target: str) -> None:
    from phanloai.sources.records import fold

    if target is not None and fold(target) != fold(own_target):
        raise click.UsageError(f"The model predicts {own_target!r}, not {target!r}. Give --model or --target.")
    for name in (*_KINDS, "smoothing", "folds"):
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} is for cross-validation. A model is tested as it was trained.")


def _report(gaps: Iterable[object]) -> None:
    from phanloai.cli.console import say

    for gap in gaps:
        say(str(gap))
