"""`phanloai evaluate`"""

from typing import TYPE_CHECKING

import click

from phanloai.cli import options
from phanloai.strings import some_of

if TYPE_CHECKING:
    from phanloai.evaluation.evaluate import Evaluation

FORMATS = ("table", "json")


@click.command(
    "evaluate",
    epilog=options.examples(
        "phanloai evaluate corpus/sample",
        "phanloai evaluate held-out/ --model news.model --plot confusion.png",
        "phanloai evaluate held-out.jsonl --model news.model --format json",
    ),
)
@options.corpus_argument
@options.model_option
@options.format_option(*FORMATS)
@options.output_option
@click.option(
    "--plot", type=click.Path(readable=False), metavar="FILE", help="Draw the confusion matrix as .png, .svg or .pdf."
)
@options.text_column_option
@options.label_column_option
def command(
    corpus: tuple[str, ...],
    model_path: str | None,
    output_format: str,
    output: str | None,
    plot: str | None,
    text_column: str | None,
    label_column: str | None,
) -> None:
    """Measure a model on labelled articles.

    Gives accuracy, precision, recall and F1, a row per topic, and the confusion matrix. A CORPUS is as for `train`.
    Use articles that the model was not trained on: on its own, any model looks better than it is.
    """
    from dataclasses import asdict

    from phanloai.cli.console import progress
    from phanloai.cli.destination import check_output, chosen_format, destination
    from phanloai.cli.inputs import Inputs
    from phanloai.cli.scores import write_scores
    from phanloai.evaluation.evaluate import evaluate
    from phanloai.json_text import to_json

    inputs = Inputs(corpus, text_column, label_column)
    output_format = chosen_format(output_format, output, FORMATS)
    if plot:
        from phanloai.evaluation import figures

        figures.picture_format(plot)
    for path in (output, plot):
        check_output(path, [*corpus, model_path])
    model = options.load_model(model_path)
    result = evaluate(model, progress(inputs.corpus(model.registry()), "Evaluating"))
    if plot:
        title = f"Accuracy {result.scores.accuracy:.1%} on {result.scores.articles:,} articles"
        figures.save_figure(figures.confusion_figure(result.scores.confusion, model.registry(), title), plot)
    with destination(output) as stream:
        if output_format == "json":
            report = asdict(result.scores) | {"unknown_labels": result.unknown_labels, "failed": inputs.failed}
            stream.write(to_json(report, indent=True))
        else:
            write_scores(stream, result.scores, model.registry())
        stream.flush()
    _warn_of_unknown_labels(result)
    inputs.finish(*(f"Wrote {path}." for path in (output, plot) if path and path != "-"))


def _warn_of_unknown_labels(result: "Evaluation") -> None:
    from phanloai.cli.console import counted, say

    if unknown := sum(result.unknown_labels.values()):
        scores = result.scores
        on_the_rest = scores.accuracy * scores.articles / (scores.articles - unknown)
        say(
            f"Warning: these labels are not the model's topics: {some_of(result.unknown_labels)}."
            f" That makes {counted(unknown, 'article')} wrong; accuracy on the rest is {on_the_rest:.2%}."
            " `phanloai topics` lists the model's topics."
        )
