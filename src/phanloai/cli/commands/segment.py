from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import click

import phanloai
from phanloai.cli import options
from phanloai.cli.console import progress
from phanloai.cli.inputs import Inputs
from phanloai.cli.output import Output
from phanloai.cli.training_options import dictionary_option, settings_from
from phanloai.output.blocks import in_blocks
from phanloai.output.jsonl import write_jsonl
from phanloai.output.terminal import printable
from phanloai.sources.article import Article
from phanloai.strings import utf8


@options.command(
    'phanloai segment --text "Học sinh học sinh học"',
    "phanloai segment article.txt --pos",
    "phanloai segment articles/ -o words.jsonl",
)
@options.article_options
@click.option("--pos", is_flag=True, help="Give each word's part of speech, as in học_sinh/N.")
@dictionary_option
@options.output_options("text", "jsonl")
def command(pos: bool, dictionary: str | None, output: Output, **source: Any) -> None:
    """A PATH is anything that `classify` reads. Text output keeps the line breaks, and puts an empty line between
    articles. JSON Lines output has each article's id, its words and, with --pos, their tags.
    """
    inputs = Inputs(**source)
    output.check(*inputs.paths, dictionary)
    compounds = settings_from(dictionary=dictionary).dictionary
    articles = inputs.readable(inputs.articles(output.path))
    with output.open() as stream:
        records = _segmented(articles if stream.isatty() else progress(articles, "Segmenting"), pos, compounds)
        (write_jsonl if output.format == "jsonl" else _write_text)(stream, records)
    inputs.finish()


def _segmented(articles: Iterable[Article], pos: bool, dictionary: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    for block in in_blocks(articles):
        texts = [article.full_text for article in block]
        if pos:
            for article, pairs in zip(block, phanloai.tag(texts, dictionary=dictionary), strict=True):
                yield {"id": article.id, "words": [pair[0] for pair in pairs], "tags": [pair[1] for pair in pairs]}
        else:
            for article, words in zip(block, phanloai.segment(texts, dictionary=dictionary), strict=True):
                yield {"id": article.id, "words": words}


def _write_text(stream: BinaryIO, records: Iterable[dict[str, Any]]) -> None:
    on_terminal, between = stream.isatty(), ""
    for record in records:
        words = record["words"]
        if "tags" in record:
            words = [word if word == "\n" else f"{word}/{tag}" for word, tag in zip(words, record["tags"], strict=True)]
        lines = [line.strip(" ") for line in " ".join(words).strip(" \n").split("\n")]
        stream.write(utf8(between + "\n".join(map(printable, lines) if on_terminal else lines) + "\n"))
        between = "\n"
    stream.flush()
