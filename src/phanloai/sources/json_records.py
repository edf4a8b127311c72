"""Articles in JSON Lines and JSON."""

from collections.abc import Iterator
from typing import BinaryIO

import orjson

from phanloai.errors import InputError
from phanloai.sources.article import Article
from phanloai.sources.lines import read_lines
from phanloai.sources.records import Columns, find_layout, to_article


def read_json_lines(stream: BinaryIO, source: str, columns: Columns) -> Iterator[Article]:
    for number, line in enumerate(read_lines(stream), 1):
        if line.strip():
            try:
                record = orjson.loads(line)
                yield to_article(record, find_layout(tuple(record), columns), source, number)
            except (InputError, orjson.JSONDecodeError) as error:
                yield Article(f"{source}:{number}", error=str(error))
