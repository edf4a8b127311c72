"""`phanloai classify`"""

import click

from phanloai.cli import options

FORMATS = ("table", "jsonl", "csv")


@click.command(
    "classify",
    epilog=options.examples(
        "phanloai classify articles/",
        'phanloai classify --text "Đội chủ nhà thắng 2-1 ở phút bù giờ" --explain',
        "phanloai classify articles/ -o topics.csv",
        "phanloai classify articles/ --min-confidence 0.8 --sort-into sorted/",
        "phanloai classify news.csv --text-column content --format jsonl",
    ),
)
@options.paths_argument
@options.text_option
@options.model_option
@options.format_option(*FORMATS)
@options.output_option
@click.option("--explain", is_flag=True, help="Show the words that decided each topic.")
@click.option(
    "--min-confidence",
    type=options.Probability(),
    metavar="P",
    help="Mark a topic as doubtful when it is less probable than P, such as 0.8.",
)
@click.option(
    "--sort-into",
    type=click.Path(readable=False),
    metavar="DIR",
    help="Copy each article into DIR/TOPIC, or DIR/_doubtful. Never overwrites.",
)
@options.text_column_option
def command(
    paths: tuple[str, ...],
    texts: tuple[str, ...],
    model_path: str | None,
    output_format: str,
    output: str | None,
    explain: bool,
    min_confidence: float | None,
    sort_into: str | None,
    text_column: str | None,
) -> None:
    """Label files, folders or a text by topic.

    A PATH is a text file, a saved web page, JSON Lines, CSV, a workbook, a folder of these, or - for standard input.
    --output writes .csv, .xlsx, .jsonl, .parquet or .txt (the table).
    """
    from phanloai.cli.console import progress
    from phanloai.cli.destination import check_output, chosen_format, destination
    from phanloai.cli.inputs import Inputs
    from phanloai.cli.labelling import Labelling
    from phanloai.output.formats import RECORD_FORMATS
    from phanloai.output.predictions import holds_predictions, write_predictions

    inputs = Inputs(paths, text_column)
    output_format = chosen_format(output_format, output, ("table", *RECORD_FORMATS))
    check_output(output, [*paths, model_path], holds_predictions)
    model = options.load_model(model_path)
    labelling = Labelling(inputs, model.registry(), min_confidence, sort_into)
    articles = inputs.articles(texts, own=labelling.folders() + ([output] if output else []))
    with destination(output) as stream:
        results = model.classify_articles(articles, explain=explain)
        watched = labelling.watch(results, name_failures=bool(output) or not stream.isatty())
        shown = watched if stream.isatty() else progress(watched, "Classifying")
        try:
            write_predictions(stream, shown, output_format, model.registry(), explain, min_confidence)
        except BrokenPipeError:
            if sort_into:  # `| head` asks for fewer rows, not for fewer copies.
                for _ in watched:
                    pass
            raise
    inputs.finish(*labelling.summary(output))
