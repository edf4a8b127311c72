import shutil
import textwrap
from typing import BinaryIO

import click
from click.core import ParameterSource

import phanloai
from phanloai.cli import options, topic_editing
from phanloai.cli.output import Output
from phanloai.cli.training_options import feature_count
from phanloai.output.formats import RECORD_FORMATS, Field, Record, write_records
from phanloai.output.terminal import GAP, NARROWEST_CUT, Column, write_table

_WORD_FIELDS = (Field("topic"), Field("rank", int), Field("word"), Field("weight", float))


@options.group(
    "phanloai topics",
    "phanloai topics --model news.model --words 200 -o words.csv",
    'phanloai topics rename xe "Ô tô - Xe máy"',
    commands=topic_editing.COMMANDS,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND]",
)
@options.model_option
@click.option(
    "--words", "-n", type=feature_count, default=10, metavar="COUNT|ALL", help="Words per topic.  [default: 10]"
)
@options.output_options("table", *RECORD_FORMATS)
def command(model: str | None, words: int | str, output: Output) -> None:
    """The strongest words come first. JSON Lines output has a record per topic; CSV, Excel and Parquet have a row per
    word.

    The commands below rename, merge and remove the topics of your archive.
    """
    context = click.get_current_context()
    if context.invoked_subcommand:
        if any(context.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in context.params):
            raise click.UsageError(f"Put the options after `{context.invoked_subcommand}`.")
        return
    output.check(model)
    loaded = phanloai.load(model)
    topics, articles = loaded.registry(), loaded.articles
    records: list[Record] = [
        {"topic": topic, "name": topics.name(topic), "articles": articles[topic]}
        | {"words": [{"word": word, "weight": weight} for word, weight in pairs]}
        for topic, pairs in loaded.top_words(words if isinstance(words, int) else len(loaded.terms)).items()
    ]
    rows = (
        {"topic": one["topic"], "rank": rank} | word for one in records for rank, word in enumerate(one["words"], 1)
    )
    with output.open() as stream:
        if output.format == "table":
            _write_table(stream, records)
        else:
            write_records(stream, output.format, _WORD_FIELDS, records if output.format == "jsonl" else rows)


def _write_table(stream: BinaryIO, records: list[Record]) -> None:
    """On a terminal, words that do not fit go on further lines."""
    start = int(all(one["name"] == one["topic"] for one in records))
    names = [[one[key] for one in records] for key in ("name", "topic")][start:]
    taken = sum(max(len("Topic"), *map(len, column)) + len(GAP) for column in names) + len("Articles" + GAP)
    room = max(NARROWEST_CUT, shutil.get_terminal_size().columns - taken - 1)
    rows = []
    for one in records:
        words = ", ".join(word["word"].replace(" ", "\xa0") for word in one["words"])  # a pair stays on one line
        lines = textwrap.wrap(words, room, break_long_words=False) if stream.isatty() and words else [words]
        first, *more = (line.replace("\xa0", " ") for line in lines)
        rows += [[one["name"], one["topic"], f"{one['articles']:,}", first], *(["", "", "", line] for line in more)]
    columns = [Column("Topic"), Column("Label"), Column("Articles", right=True), Column("Words")]
    write_table(stream, columns[start:], [row[start:] for row in rows])
