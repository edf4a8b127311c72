from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import phanloai
from phanloai.cli import options
from phanloai.cli.console import counted, say
from phanloai.cli.inputs import Inputs
from phanloai.cli.output import Output
from phanloai.cli.scores import write_scores, write_subject_scores
from phanloai.errors import InputError
from phanloai.evaluation.evaluate import Evaluation, evaluate
from phanloai.evaluation.metrics import Scores
from phanloai.json_text import to_json
from phanloai.output.formats import PICTURE_FORMATS, format_of
from phanloai.strings import some_of
from phanloai.topics import TopicRegistry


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
    """It shows accuracy, each topic's precision, recall and F1, and the confusion matrix. Use articles that the model
    was not trained on, or the scores will be too high.

    A CORPUS is a folder with a subfolder per topic, or a JSON Lines, CSV or Excel file with the columns text and label.
    If it has a column `subjects`, the model's subjects are scored too.
    """
    inputs = Inputs(**source)
    if plot:
        format_of(plot, PICTURE_FORMATS)
    for written in (output, Output(plot)):
        written.check(*inputs.paths, model)
    loaded = phanloai.load(model)
    result = evaluate(loaded, inputs.corpus(loaded.registry(), or_subjects=True))
    scores, second_topics, subjects = result.scores, result.second_topics, result.subjects
    if plot:
        _plot(scores, loaded.registry(), plot)
    with output.open() as stream:
        if output.format == "json":
            report = {"unknown_labels": result.unknown_labels, "failed": inputs.failed}
            subject_report = {"subjects": asdict(subjects)} if subjects else {}
            figures = asdict(scores) | asdict(second_topics) if scores and second_topics else {}
            stream.write(to_json(figures | report | subject_report, indent=True))
        else:
            if scores:
                write_scores(stream, scores, loaded.registry(), second_topics=second_topics)
            if subjects and subjects.per_subject:
                stream.write(b"\n" if scores else b"")
                write_subject_scores(stream, subjects, loaded.subjects)
        stream.flush()
    say(*_warnings(result))
    inputs.finish(*output.note, *Output(plot).note)


def _plot(scores: Scores | None, topics: TopicRegistry, path: str) -> None:
    from phanloai.evaluation import figures  # matplotlib is slow to import

    if not scores:
        raise InputError("--plot draws topics, and the corpus has none of the model's. Leave it out.")
    title = f"Accuracy {scores.accuracy:.1%} on {scores.articles:,} articles"
    figures.save_figure(figures.confusion_figure(scores.confusion, topics, title), path)


def _warnings(result: Evaluation) -> Iterator[str]:
    if unknown := sum(result.unknown_labels.values()):
        effect = "Only the subjects are scored."
        if scores := result.scores:
            on_the_rest = scores.accuracy * scores.articles / (scores.articles - unknown)
            effect = f"That makes {counted(unknown, 'article')} wrong; accuracy on the rest is {on_the_rest:.2%}."
        yield (
            f"Warning: these labels are not the model's topics: {some_of(result.unknown_labels)}. {effect}"
            " `phanloai topics` lists the model's topics."
        )
    if result.subjects and result.subjects.unknown_subjects:
        yield f"Not scored, as the model lacks these subjects: {some_of(result.subjects.unknown_subjects)}."
