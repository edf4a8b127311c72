from collections import Counter
from collections.abc import Iterator
from typing import Any

import phanloai
from phanloai.cli import options
from phanloai.cli.console import counted, progress
from phanloai.cli.inputs import Inputs
from phanloai.cli.output import Output
from phanloai.output.formats import RECORD_FORMATS, Field, write_records
from phanloai.sources.article import Article


@options.command("phanloai stories articles/", "phanloai stories news.jsonl -o stories.xlsx")
@options.article_options
@options.output_options(*RECORD_FORMATS)
def command(output: Output, **source: Any) -> None:
    """A PATH is anything that `classify` reads. The result has each article's id and the number of its story.

    If the input has a column called date, published or Ngày đăng, the articles of a story are at most three days apart.
    """
    inputs = Inputs(**source, with_dates=True)
    output.check(*inputs.paths)
    ids: list[str | int] = []

    def articles() -> Iterator[Article]:
        for article in progress(inputs.readable(inputs.articles(output.path)), "Reading"):
            ids.append(article.id)
            yield article

    stories = phanloai.group_stories(articles())
    records = ({"id": one, "story": story} for one, story in zip(ids, stories, strict=True))
    with output.open() as stream:
        write_records(stream, output.format, (Field("id"), Field("story", int)), records)
    sizes = Counter(stories).values()
    found = f"Stories: {len(sizes):,}, of which {sum(size > 1 for size in sizes):,} with several articles."
    inputs.finish(f"Grouped {counted(len(ids), 'article')}.", found, *output.note)
