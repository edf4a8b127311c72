"""`phanloai topics`"""

from typing import TYPE_CHECKING, Any, BinaryIO

import click

from phanloai.cli import options
from phanloai.cli.training_options import FeatureCount

if TYPE_CHECKING:
    from phanloai.model.model import Model

FORMATS = ("table", "jsonl", "csv")
_Ranked = dict[str, list[tuple[str, float]]]


@click.command(
    "topics",
    epilog=options.examples(
        "phanloai topics",
        "phanloai topics --model news.model --words 200 -o words.csv",
    ),
)
@options.model_option
@click.option(
    "--words",
    "-n",
    type=FeatureCount(),
    default=10,
    show_default=True,
    metavar="COUNT|all",
    help="How many words to give for each topic.",
)
@options.format_option(*FORMATS)
@options.output_option
def command(model_path: str | None, words: int | str, output_format: str, output: str | None) -> None:
    """Show a model's topics and the words that count most for each.

    The strongest words come first. JSON Lines has a record for each topic, and the other formats a row for each word.
    """
    from phanloai.cli.destination import check_output, chosen_format, destination
    from phanloai.output.formats import RECORD_FORMATS

    output_format = chosen_format(output_format, output, ("table", *RECORD_FORMATS))
    check_output(output, [model_path])
    model = options.load_model(model_path)
    ranked = model.top_words(words if isinstance(words, int) else len(model.terms))
    with destination(output) as stream:
        if output_format == "table":
            _write_table(stream, model, ranked)
        else:
            _write_records(stream, output_format, model, ranked)


def _write_table(stream: BinaryIO, model: "Model", ranked: _Ranked) -> None:
    """On a terminal, words that do not fit go on further lines."""
    import shutil
    import textwrap

    from phanloai.output.terminal import GAP, NARROWEST_CUT, Column, write_table

    topic_name = model.registry().name
    start = int(all(topic_name(topic) == topic for topic in ranked))
    names = [[topic_name(topic) for topic in ranked], list(ranked)][start:]
    taken = sum(max(len("Topic"), *map(len, column)) + len(GAP) for column in names) + len("Articles" + GAP)
    room = max(NARROWEST_CUT, shutil.get_terminal_size().columns - taken - 1)
    rows = []
    for topic, pairs in ranked.items():
        words = ", ".join(word.replace(" ", "\xa0") for word, _ in pairs)  # so that a pair stays on one line
        lines = textwrap.wrap(words, room, break_long_words=False) if stream.isatty() and words else [words]
        first, *more = (line.replace("\xa0", " ") for line in lines)
        rows += [[topic_name(topic), topic, f"{model.articles[topic]:,}", first], *(["", "", "", one] for one in more)]
    columns = [Column("Topic"), Column("Label"), Column("Articles", right=True), Column("Words")]
    write_table(stream, columns[start:], [row[start:] for row in rows])


def _write_records(stream: BinaryIO, output_format: str, model: "Model", ranked: _Ranked) -> None:
    from phanloai.output.formats import Field, write_records

    topics, records = model.registry(), list[dict[str, Any]]()
    for topic, pairs in ranked.items():
        words = [{"word": word, "weight": weight} for word, weight in pairs]
        if output_format == "jsonl":
            records += [{"topic": topic, "name": topics.name(topic), "articles": model.articles[topic], "words": words}]
        else:
            records += [{"topic": topic, "rank": rank} | word for rank, word in enumerate(words, 1)]
    fields = [Field("topic"), Field("rank", int), Field("word"), Field("weight", float)]
    write_records(stream, output_format, fields, records)
