from typing import Any

import click

import phanloai
from phanloai.cli import options
from phanloai.cli.console import progress
from phanloai.cli.inputs import Inputs
from phanloai.cli.labelling import Labelling
from phanloai.cli.output import Output
from phanloai.output.formats import RECORD_FORMATS
from phanloai.output.predictions import holds_predictions, write_predictions


@options.command(
    "phanloai classify articles/",
    'phanloai classify --text "Đội chủ nhà thắng 2-1 ở phút bù giờ" --explain',
    "phanloai classify articles/ -o topics.csv",
    "phanloai classify articles/ --min-confidence 0.8 --sort-into sorted/",
    "phanloai classify news.xlsx --text-column content --format jsonl",
    "phanloai classify news.xlsx --keep-columns -o labelled.xlsx",
)
@options.article_options
@options.model_option
@options.explain_option
@options.min_confidence_option
@options.path_option("--sort-into", metavar="DIR", help="Copy articles into DIR/TOPIC or DIR/_doubtful.")
@click.option("--keep-columns", is_flag=True, help="Copy the input's own columns into the results.")
@options.output_options("table", *RECORD_FORMATS)
def command(
    model: str | None,
    output: Output,
    explain: bool,
    min_confidence: float | None,
    sort_into: str | None,
    keep_columns: bool,
    **source: Any,
) -> None:
    """A PATH is a text file, a saved web page, a Word or PDF document, JSON Lines, CSV, Excel, Parquet, a folder of
    these, or - for standard input.

    --output writes .csv, .xlsx, .jsonl, .parquet or .txt (the table). --sort-into never overwrites a file.
    """
    if keep_columns and output.format == "table":
        raise click.UsageError("--keep-columns needs records. Add --format csv, or -o FILE.csv, for example.")
    inputs = Inputs(**source, with_rows=keep_columns)
    output.check(*inputs.paths, model, is_earlier_result=holds_predictions)
    loaded = phanloai.load(model)
    labelling = Labelling(inputs, loaded.registry(), min_confidence, sort_into)
    articles = inputs.articles(*labelling.folders(), output.path)
    with output.open() as stream:
        results = loaded.classify_articles(articles, explain=explain)
        watched = labelling.watch(results, name_failures=bool(output.path) or not stream.isatty())
        shown = watched if stream.isatty() else progress(watched, "Classifying")
        try:
            write_predictions(stream, shown, output.format, loaded, explain, min_confidence, keep_columns)
        except BrokenPipeError:
            for _ in watched if sort_into else ():  # `| head` asks for fewer rows, not for fewer copies
                pass
            raise
    inputs.finish(*labelling.summary(), *output.note)
