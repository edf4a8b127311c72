from dataclasses import asdict
from typing import Any

import phanloai
from phanloai.cli import options
from phanloai.cli.console import counted, say
from phanloai.cli.inputs import Inputs
from phanloai.cli.output import Output
from phanloai.cli.scores import write_scores
from phanloai.evaluation.evaluate import evaluate
from phanloai.json_text import to_json
from phanloai.output.formats import PICTURE_FORMATS, format_of
from phanloai.strings import some_of


@options.command(
    "phanloai evaluate corpus/sample",
    "phanloai evaluate held-out/ --model news.model --plot confusion.png",
    "phanloai evaluate held-out.jsonl --model news.model --format json",
)
@options.corpus_options
@options.model_option
@options.path_option("--plot", help="Draw the confusion matrix as .png, .svg or .pdf.")
@options.output_options("table", "json")
def command(model: str | None, output: Output, plot: str | None, **source: Any) -> None:
    """Gives accuracy, precision, recall and F1, a row per topic, and the confusion matrix. A CORPUS is as for `train`.
    Use articles that the model was not trained on: on its own, any model looks better than it is.
    """
    inputs = Inputs(**source)
    if plot:
        format_of(plot, PICTURE_FORMATS)
    for written in (output, Output(plot)):
        written.check(*inputs.paths, model)
    loaded = phanloai.load(model)
    result = evaluate(loaded, inputs.corpus(loaded.registry()))
    scores = result.scores
    if plot:
        from phanloai.evaluation import figures  # matplotlib is slow to import

        title = f"Accuracy {scores.accuracy:.1%} on {scores.articles:,} articles"
        figures.save_figure(figures.confusion_figure(scores.confusion, loaded.registry(), title), plot)
    with output.open() as stream:
        if output.format == "json":
            report = asdict(scores) | {"unknown_labels": result.unknown_labels, "failed": inputs.failed}
            stream.write(to_json(report, indent=True))
        else:
            write_scores(stream, scores, loaded.registry())
        stream.flush()
    if unknown := sum(result.unknown_labels.values()):
        on_the_rest = scores.accuracy * scores.articles / (scores.articles - unknown)
        say(
            f"Warning: these labels are not the model's topics: {some_of(result.unknown_labels)}."
            f" That makes {counted(unknown, 'article')} wrong; accuracy on the rest is {on_the_rest:.2%}."
            " `phanloai topics` lists the model's topics."
        )
    inputs.finish(*output.note, *Output(plot).note)
