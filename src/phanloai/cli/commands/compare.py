import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import click
from click.shell_completion import CompletionItem

from phanloai.classifiers import CLASSIFIERS
from phanloai.cli import options
from phanloai.cli.console import counted, progress, say
from phanloai.cli.inputs import Inputs
from phanloai.cli.training_options import (
    DESCRIPTIONS,
    dictionary_option,
    feature_count,
    kind_option,
    settings_from,
    stopwords_option,
)
from phanloai.evaluation.comparison import as_argument, compare, prepare_folder
from phanloai.evaluation.grid import AXES, make_grid
from phanloai.evaluation.results import Comparison, Row
from phanloai.evaluation.wording import p_value
from phanloai.output.language import ENGLISH
from phanloai.output.terminal import Column, printable, write_table
from phanloai.settings import CHOICES
from phanloai.strings import well_formed

ROWS_SHOWN = 10
_PREDICTIONS = "Add another system's predictions for articles.csv (columns id, fold, predicted). May be repeated."


class Several(click.ParamType):  # type: ignore[type-arg]  # generic only in newer click
    """Values of one type, with commas between."""

    name = "list"

    def __init__(self, one: "click.ParamType[Any]") -> None:
        self.one = one

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[Any]:
        items = str(value).replace(",", " ").split() or [""]
        return [self.one.convert(item, param, ctx) for item in items]

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        """The choices for the value after the last comma."""
        earlier, comma, last = incomplete.rpartition(",")
        return [CompletionItem(earlier + comma + item.value) for item in self.one.shell_complete(ctx, param, last)]


def _axis(name: str, kind: "click.ParamType[Any] | Sequence[str]") -> options.Decorator:
    """The option for the values to try of one training setting."""
    values = " Values: on, off." if kind is click.BOOL else ""
    if not isinstance(kind, click.ParamType):
        values, kind = f" Values: {', '.join(kind)}.", click.Choice(kind, case_sensitive=False)
    described = DESCRIPTIONS[name] + values
    return click.option(options.flag(name), type=Several(kind), multiple=True, metavar="A,B", help=described)


@options.command(
    "phanloai compare corpus/sample -o comparison",
    "phanloai compare corpus/sample --keep all,nouns --select chi2,ig --features 100,500,all -o comparison",
    "phanloai compare corpus/sample --classifier weighted-nb,linear-svm,knn --unit words,syllables -o comparison",
    "phanloai compare train/ --test test/ --classifier multinomial-nb --smoothing 0.01,0.1,1 -o comparison",
    "phanloai compare news/ --features 20000 --predictions phobert.csv --learning-curve --language vi -o thesis",
)
@options.path_option("--output", "-o", required=True, metavar="DIR", help="The folder for the results.")
@options.path_option("--test", multiple=True, metavar="CORPUS", help="Test on these instead of cross-validating.")
@_axis("keep", CHOICES["keep"])
@_axis("select", CHOICES["select"])
@_axis("features", click.types.convert_type(feature_count))
@_axis("classifier", list(CLASSIFIERS))
@_axis("weighting", CHOICES["weighting"])
@_axis("bigrams", click.BOOL)
@_axis("lead", click.BOOL)
@_axis("unit", CHOICES["unit"])
@_axis("smoothing", click.FLOAT)
@_axis("min_articles", click.INT)
@click.option("--folds", type=click.IntRange(2), metavar="COUNT", help="Folds of cross-validation.  [default: 5]")
@click.option("--seed", type=int, default=0, show_default=True, help="The random seed for folds and baselines.")
@options.path_option("--predictions", multiple=True, metavar="[NAME=]FILE", help=_PREDICTIONS)
@click.option("--with-texts", is_flag=True, help="Also write each scored article's text in articles.csv.")
@click.option("--learning-curve", is_flag=True, help="Also train each classifier's best setting on fewer articles.")
@options.language_option("The language of the report, the figures and the LaTeX table.")
@kind_option
@stopwords_option
@dictionary_option
@options.corpus_options
def command(paths: tuple[str, ...], output: str, test: tuple[str, ...], **chosen: Any) -> None:
    """It cross-validates every combination of the values that you give, separated by commas. Settings that you leave
    out have the defaults of `train`. If you give none, it tries every --keep and --select with five numbers of
    features.

    It writes report.html, figures, each article's fold and predictions, and the tables as CSV, Excel and LaTeX. If you
    press Ctrl-C, the finished results are kept.

    A CORPUS is a folder with a subfolder per topic, or a JSON Lines, CSV or Excel file with the columns text and label.
    """
    axes = {axis: list(chain.from_iterable(chosen[axis])) for axis in AXES if chosen[axis]}
    lists = settings_from(stopwords=chosen["stopwords"], dictionary=chosen["dictionary"])
    make_grid(axes, lists.stopwords)
    columns = {name: chosen[name] for name in ("text_column", "label_column")}
    inputs, tests = Inputs(paths, **columns), Inputs(test, **columns)
    prepare_folder(output, [*paths, *test])
    arguments = [as_argument(path) for path in paths]
    for name, column in columns.items():
        arguments += [options.flag(name), column] if column else []
    method: dict[str, Any] = {"folds": chosen["folds"], "seed": chosen["seed"], "stopwords": lists.stopwords, **axes}
    method |= {"dictionary": lists.dictionary, "dictionary_file": chosen["dictionary"]}
    method |= {name: chosen[name] for name in ("kind", "learning_curve", "language", "with_texts")}
    method |= {"output": output, "predictions": map(_named, chosen["predictions"]), "scored_paths": test or paths}
    method |= {"train_arguments": arguments, "stopwords_file": chosen["stopwords"]}
    comparison = compare(inputs.corpus(), tests.corpus() if test else None, progress=progress, **method)
    _write_summary(sys.stdout.buffer, comparison)
    say(*comparison.cautions)
    inputs.failed += tests.failed
    inputs.finish(f"Compared {counted(len(comparison.settings), 'setting')}. Open report.html in {output}.")


def _named(argument: str) -> str | tuple[str, str]:
    """NAME=FILE, unless a file has exactly that name."""
    name, _, path = argument.partition("=")
    return (well_formed(name), path) if path and not Path(argument).exists() else argument


def _write_summary(stream: BinaryIO, comparison: Comparison) -> None:
    shown = comparison.leading(ROWS_SHOWN)
    headings = ("Kept", "Macro F1", "Accuracy", "p (Holm)")
    columns = [Column("Setting", cut="end"), *(Column(name, right=True) for name in headings)]
    write_table(stream, columns, (_cells(comparison, row) for row in shown))
    picks = {"Best": comparison.best}
    if comparison.smallest.row != comparison.best.row:
        picks["Smallest that is not significantly worse"] = comparison.smallest
    for heading, pick in picks.items():
        how = printable(pick.command or "(a baseline, which cannot be saved as a model)")
        stream.write(f"\n{heading}: {comparison.name(pick.row)} ({pick.row['macro_f1']:.2%})\n  {how}\n".encode())
    stream.flush()


def _cells(comparison: Comparison, row: Row) -> list[str]:
    kept = "" if row["features_kept"] is None else f"{row['features_kept']:,}"
    tested = "best" if row == comparison.best.row else p_value(row["p_holm"], ENGLISH)
    return [comparison.name(row), kept, f"{row['macro_f1']:.2%}", f"{row['accuracy']:.2%}", tested]
