"""`phanloai segment`"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from phanloai.cli import options

if TYPE_CHECKING:
    from phanloai.sources.article import Article

FORMATS = ("text", "jsonl")


@click.command(
    "segment",
    epilog=options.examples(
        'phanloai segment --text "Học sinh học sinh học"',
        "phanloai segment article.txt --pos",
        "phanloai segment articles/ -o words.jsonl",
    ),
)
@options.paths_argument
@options.text_option
@click.option("--pos", is_flag=True, help="Give each word's part of speech, as in học_sinh/N.")
@options.format_option(*FORMATS)
@options.output_option
@options.text_column_option
def command(
    paths: tuple[str, ...],
    texts: tuple[str, ...],
    pos: bool,
    output_format: str,
    output: str | None,
    text_column: str | None,
) -> None:
    """Split Vietnamese text into words, with syllables joined by _.

    Reads what `classify` reads. As text, lines stay lines, and an empty line parts two articles. As JSON Lines, each
    article has its id, its words and, with --pos, their tags.
    """
    from phanloai.cli.console import progress
    from phanloai.cli.destination import check_output, chosen_format, destination
    from phanloai.cli.inputs import Inputs
    from phanloai.output.jsonl import write_jsonl

    inputs = Inputs(paths, text_column)
    output_format = chosen_format(output_format, output, FORMATS)
    check_output(output, paths)
    articles = inputs.readable(inputs.articles(texts, own=[output] if output else []))
    with destination(output) as stream:
        records = _segmented(articles if stream.isatty() else progress(articles, "Segmenting"), pos)
        (write_jsonl if output_format == "jsonl" else _write_text)(stream, records)
    inputs.finish()


def _segmented(articles: Iterable["Article"], pos: bool) -> Iterator[dict[str, Any]]:
    from phanloai import segment, tag
    from phanloai.output.blocks import in_blocks

    for block in in_blocks(articles):
        texts = [article.full_text for article in block]
        if pos:
            for article, pairs in zip(block, tag(texts), strict=True):
                yield {"id": article.id, "words": [pair[0] for pair in pairs], "tags": [pair[1] for pair in pairs]}
        else:
            for article, words in zip(block, segment(texts), strict=True):
                yield {"id": article.id, "words": words}


def _write_text(stream: BinaryIO, records: Iterable[dict[str, Any]]) -> None:
    from phanloai.output.terminal import printable
    from phanloai.strings import utf8

    on_terminal, between = stream.isatty(), ""
    for record in records:
        words = record["words"]
        if "tags" in record:
            words = [word if word == "\n" else f"{word}/{tag}" for word, tag in zip(words, record["tags"], strict=True)]
        lines = [line.strip(" ") for line in " ".join(words).strip(" \n").split("\n")]
        stream.write(utf8(between + "\n".join(map(printable, lines) if on_terminal else lines) + "\n"))
        between = "\n"
    stream.flush()
