"""Articles in JSON Lines, or in one JSON document."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from json import JSONDecodeError
from typing import Any

from phanloai.errors import InputError
from phanloai.json_text import parse_json
from phanloai.limits import DOCUMENT_BYTES
from phanloai.sources.article import Article
from phanloai.sources.decoding import decode
from phanloai.sources.lines import Stream
from phanloai.sources.records import Columns, find_layout, fold, to_article

# An array of objects, or an object that is spread over several lines.
_DOCUMENT = re.compile(r"\s*(?:\[\s*[{\]]|\{(?:[^\r\n]*\[)?[ \t]*[\r\n])")


def read_json(stream: Stream, source: str, columns: Columns) -> Iterator[Article]:
    """The articles in either form: programs give both the suffix .json."""
    if _DOCUMENT.match(stream.start):
        document = _parse(stream.read(DOCUMENT_BYTES))
        records = document if type(document) is list else _unwrap(document, columns) or [document]
        return _read_records(records, source, columns)
    return _read_lines(stream, source, columns)


def _read_lines(stream: Stream, source: str, columns: Columns) -> Iterator[Article]:
    for number, line in enumerate(stream.lines(), 1):
        try:
            if isinstance(line, InputError):
                raise line
            line = line.removeprefix(BOM_UTF8)  # on any line, since people join files with `cat`
            if not line or line.isspace():
                continue
            record = _parse(line)
        except InputError as error:
            yield Article(f"{source}:{number}", error=str(error))
            continue
        article = _read_record(record, source, number, columns)
        if not article.text and (records := _unwrap(record, columns)):
            yield from _read_records(records, f"{source}:{number}", columns)
        else:
            yield article


def _read_records(records: list[Any], source: str, columns: Columns) -> Iterator[Article]:
    return (_read_record(record, source, number, columns) for number, record in enumerate(records, 1))


def _read_record(record: Any, source: str, number: int, columns: Columns) -> Article:
    try:
        if type(record) is not dict:
            raise InputError('It is not a JSON object. Write each article as {"text": "…"}.')
        return to_article(record, find_layout(tuple(record), columns), source, number)
    except InputError as error:
        return Article(f"{source}:{number}", error=str(error))


def _unwrap(value: Any, columns: Columns) -> list[Any] | None:
    """The records in a wrapper such as `{"count": 2, "articles": […]}`, which has no text of its own."""

    def has_text(record: Any) -> bool:
        return type(record) is dict and fold(columns.text or "text") in map(fold, record)

    if type(value) is not dict or has_text(value):
        return None
    lists = [item for item in value.values() if type(item) is list and item and has_text(item[0])]
    return lists[0] if len(lists) == 1 else None


def _parse(data: bytes) -> Any:
    try:
        return parse_json(data, lambda raw: decode(raw).strip().removesuffix(","), object_hook=_drop_surrogates)
    except JSONDecodeError as error:
        place = f"line {error.lineno}, " if error.lineno > 1 else ""
        cause = f"{error.msg.removesuffix(' at')} at {place}column {error.colno}"
        raise InputError(f"It is not valid JSON ({cause}). Write one whole object on each line.") from error
    except RecursionError as error:
        raise InputError('Its JSON is nested too deeply. Write each article as {"text": "…"}.') from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError("It has a number of thousands of digits. Put it in quotes.") from error


def _drop_surrogates(record: dict[str, Any]) -> dict[str, Any]:
    def clean(value: Any) -> Any:
        if isinstance(value, list):
            return [clean(item) for item in value]
        return value.encode(errors="ignore").decode() if isinstance(value, str) else value

    return {clean(key): clean(value) for key, value in record.items()}
