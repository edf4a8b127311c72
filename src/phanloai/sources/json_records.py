"""Articles in JSON Lines, or in one JSON document."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from json import JSONDecodeError
from typing import Any

from phanloai.errors import InputError
from phanloai.json_text import parse_json
from phanloai.limits import DOCUMENT_BYTES
from phanloai.messages import Message
from phanloai.sources.article import Article, InputRow
from phanloai.sources.decoding import decode
from phanloai.sources.json_layouts import Records, find_records, is_lone_list
from phanloai.sources.lines import Stream
from phanloai.sources.records import Columns, find_layout, to_article

# An array of objects, or an object that is spread over several lines.
_DOCUMENT = re.compile(r"\s*(?:\[\s*[{\]]|\{(?:[^\r\n]*\[)?[ \t]*[\r\n])")
_ARTICLES_OR_PARAGRAPHS = Message(
    "Its one list may hold several articles, or the paragraphs of one."
    ' Write each article as {"text": "…"}, or give an "id" beside the paragraphs.',
    "Không rõ danh sách trong tệp là nhiều bài hay các đoạn của một bài. Hãy viết mỗi bài"
    ' dạng {"text": "…"}, hoặc thêm "id" bên cạnh các đoạn.',
)


def read_json(stream: Stream, source: str, columns: Columns) -> Iterator[Article]:
    """The articles in either form: programs give both the suffix .json."""
    if _DOCUMENT.match(stream.start):
        document = _parse(stream.read(DOCUMENT_BYTES))
        if _is_ambiguous_list(document, source, columns):
            raise InputError(_ARTICLES_OR_PARAGRAPHS)
        if records := find_records(document, columns):
            return _read_records(records, source, columns)
        values = enumerate(document if type(document) is list else [document], 1)
        return (article for number, value in values for article in _read_value(value, source, number, columns))
    return _read_lines(stream, source, columns)


def read_values(stream: Stream) -> Iterator[tuple[int, Any]]:
    """The numbered values of JSON Lines or of one array, whatever they hold. A fault raises InputError."""
    if _DOCUMENT.match(stream.start):
        document = _parse(stream.read(DOCUMENT_BYTES))
        yield from enumerate(document if type(document) is list else [document], 1)
        return
    for number, value in _parse_lines(stream):
        if isinstance(value, InputError):
            raise InputError(f"Line {number}: {value}") from value
        yield number, value


def _parse_lines(stream: Stream) -> Iterator[tuple[int, Any]]:
    """The number of each line that is not blank, with its value or its InputError."""
    for number, line in enumerate(stream.lines(), 1):
        try:
            if isinstance(line, InputError):
                raise line
            line = line.removeprefix(BOM_UTF8)  # on any line, since people join files with `cat`
            if line and not line.isspace():
                yield number, _parse(line)
        except InputError as error:
            yield number, error


def _read_lines(stream: Stream, source: str, columns: Columns) -> Iterator[Article]:
    for number, value in _parse_lines(stream):
        if isinstance(value, InputError):
            yield Article(f"{source}:{number}", error=value.message)
        elif number == 1 and _is_ambiguous_list(value, source, columns):
            yield Article(f"{source}:{number}", error=_ARTICLES_OR_PARAGRAPHS)
        else:
            yield from _read_value(value, source, number, columns)


def _is_ambiguous_list(value: Any, source: str, columns: Columns) -> bool:
    """In JSON Lines such a list is one article's paragraphs, but a .json file may as well hold a column."""
    return source.lower().endswith(".json") and is_lone_list(value, columns)


def _read_value(value: Any, source: str, number: int, columns: Columns) -> Iterable[Article]:
    """One record's article, or those of a value that holds several records."""
    if records := find_records(value, columns):
        return _read_records(records, f"{source}:{number}", columns)
    return [_read_record(value, source, number, columns)]


def _read_records(records: Records, source: str, columns: Columns) -> Iterator[Article]:
    return (_read_record(record, source, place, columns) for place, record in records)


def _read_record(record: Any, source: str, place: int | str, columns: Columns) -> Article:
    if type(record) is not dict:
        return Article(
            f"{source}:{place}",
            error=Message(
                'It is not a JSON object. Write each article as {"text": "…"}.',
                'Đây không phải một đối tượng JSON. Hãy viết mỗi bài dạng {"text": "…"}.',
            ),
        )
    try:
        layout = find_layout(tuple(record), columns)
        article = to_article(record, layout, source, place)
    except InputError as error:
        layout, article = None, Article(f"{source}:{place}", error=error.message)
    if columns.with_rows:
        article.row = InputRow(record, layout=layout)
    return article


def _parse(data: bytes) -> Any:
    try:
        return parse_json(data, lambda raw: decode(raw).strip().removesuffix(","), object_hook=_drop_surrogates)
    except JSONDecodeError as error:
        place = f"line {error.lineno}, " if error.lineno > 1 else ""
        cause = f"{error.msg.removesuffix(' at')} at {place}column {error.colno}"
        line = f"dòng {error.lineno}, " if error.lineno > 1 else ""
        raise InputError(
            f"It is not valid JSON ({cause}). Write one whole object on each line.",
            vietnamese=f"JSON sai cú pháp ở {line}cột {error.colno}. Hãy viết trọn một đối tượng trên mỗi dòng.",
        ) from error
    except RecursionError as error:
        raise InputError(
            'Its JSON is nested too deeply. Write each article as {"text": "…"}.',
            vietnamese='JSON lồng nhau quá sâu. Hãy viết mỗi bài dạng {"text": "…"}.',
        ) from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            "It has a number of thousands of digits. Put it in quotes.",
            vietnamese="Có một con số dài hàng nghìn chữ số. Hãy đặt nó trong dấu ngoặc kép.",
        ) from error


def _drop_surrogates(record: dict[str, Any]) -> dict[str, Any]:
    def clean(value: Any) -> Any:
        if isinstance(value, list):
            return [clean(item) for item in value]
        return value.encode(errors="ignore").decode() if isinstance(value, str) else value

    return {clean(key): clean(value) for key, value in record.items()}
