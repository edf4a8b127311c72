"""Which reader a file or a stream gets. The heavy ones are imported on first use."""

import importlib
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from typing import IO

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, DOCUMENT_BYTES
from phanloai.sources.article import Article
from phanloai.sources.decoding import ZIP, decode
from phanloai.sources.delimited import SEPARATORS
from phanloai.sources.files import explain, read_bytes
from phanloai.sources.json_records import read_json
from phanloai.sources.lines import Stream
from phanloai.sources.records import Columns, fold
from phanloai.sources.tables import read_parquet, read_rows

FORMATS = {
    **dict.fromkeys(("txt", "text", "md"), "text"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("jsonl", "ndjson", "json"), "json"),
    **dict.fromkeys(("csv", "tsv"), "csv"),
    **{suffix: suffix for suffix in ("docx", "pdf", "parquet", "xlsx")},
}
_COMPRESSORS = {"gz": "gzip", "bz2": "bz2", "xz": "lzma"}
_FAULTS = (InputError, OSError, MemoryError, EOFError, zlib.error, lzma.LZMAError)
_RECORD_READERS = {"json": read_json, "csv": read_rows, "xlsx": read_rows}
_OPENINGS = re.compile(
    r'\s*(?:(?P<json>(?:\[\s*)?\{\s*")|(?P<html><(?:!doctype html|html|!-- saved from))'
    r'|(?P<csv>"?sep=.)|(?P<rtf>\{\\rtf))',
    re.IGNORECASE,
)
_SEPARATOR = re.compile(f"[{SEPARATORS}]")


def format_by_name(path: str) -> str | None:
    stem, _, suffix = path.rpartition(".")
    suffix = suffix.lower()
    if suffix in _COMPRESSORS:
        inner = FORMATS.get(stem.rpartition(".")[2].lower())
        return inner if inner in _RECORD_READERS else None
    return FORMATS.get(suffix) if stem else None


def format_by_start(text: str, columns: Columns) -> str:
    """For standard input, and for .txt files: Excel gives that suffix to its tables."""
    if opening := _OPENINGS.match(text):
        return str(opening.lastgroup)
    end = text.find("\n", 0, 500)
    return "csv" if end > 0 and _is_header(text[:end], columns.text or "text") else "text"


def _is_header(line: str, name: str) -> bool:
    """Short headings, one of them the text column's. A sentence may well list "Text" between two commas."""
    if name.isascii() and name.lower() not in line.lower():
        return False
    headings = [heading.strip('" \r') for heading in _SEPARATOR.split(line)]
    short = all(heading.count(" ") < 4 and not heading.endswith(".") for heading in headings)
    return len(headings) > 1 and short and fold(name) in map(fold, headings)


def read_file(path: str, kind: str, columns: Columns) -> Iterator[Article]:
    """The articles in one file. A fault is the last of them."""
    try:
        if kind in _RECORD_READERS:
            with _open(path) as file:
                yield from _RECORD_READERS[kind](Stream(file), path, columns)
        elif kind == "parquet":
            yield from read_parquet(path, columns)
        elif kind == "text":
            data = read_bytes(path)
            text = decode(data)
            if format_by_start(text, columns) == "text":
                yield Article(path, text, path=path)
            else:
                yield from read_stream(io.BytesIO(data), path, columns, path)
        else:
            yield _read_whole(read_bytes(path, ARTICLE_BYTES if kind == "html" else DOCUMENT_BYTES), kind, path, path)
    except _FAULTS as error:
        whole = kind not in _RECORD_READERS and kind != "parquet"
        yield Article(path, error=_reason(error), path=path if whole else None)


def read_stream(file: IO[bytes], source: str, columns: Columns, path: str | None = None) -> Iterator[Article]:
    """The articles in a stream that has no suffix to go by."""
    try:
        stream = Stream(file)
        kind = "xlsx" if stream.head.startswith(ZIP) else format_by_start(stream.start, columns)
        if kind in _RECORD_READERS:
            yield from _RECORD_READERS[kind](stream, source, columns)
        else:
            yield _read_whole(stream.read(ARTICLE_BYTES), kind, source, path)
    except _FAULTS as error:
        yield Article(source, error=_reason(error), path=path)


def _read_whole(data: bytes, kind: str, source: str, path: str | None) -> Article:
    if kind == "text":
        return Article(source, decode(data), path=path)
    if kind == "rtf":
        raise InputError("It is Rich Text. Save it as plain text or as .docx.")
    if kind == "html":
        from phanloai.sources.html import Kind, read_page

        page = read_page(data)
        if page.kind is not Kind.ARTICLE:
            raise InputError(f"The page is {page.kind}. Save the article itself.")
        return Article(source, page.body, page.title, page.lead, path=path)
    from phanloai.sources.documents import read_docx, read_pdf

    return Article(source, read_docx(data) if kind == "docx" else read_pdf(data), path=path)


def _open(path: str) -> IO[bytes]:
    module = _COMPRESSORS.get(path.rpartition(".")[2].lower(), "io")
    return importlib.import_module(module).open(path, "rb")


def _reason(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory to read it. Split it into smaller parts."
    if isinstance(error, OSError) and error.strerror:
        return explain(error)
    return "The compressed data is damaged or cut short. Copy or compress the file again."
