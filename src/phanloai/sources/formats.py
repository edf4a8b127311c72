"""Which reader a file or a stream gets. The heavy ones are imported on first use."""

import importlib
import io
import lzma
import zlib
from collections.abc import Iterable, Iterator
from typing import IO

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, DOCUMENT_BYTES
from phanloai.messages import Message
from phanloai.sources.article import Article
from phanloai.sources.decoding import ZIP, decode
from phanloai.sources.files import explain, read_bytes
from phanloai.sources.json_records import read_json
from phanloai.sources.lines import Stream
from phanloai.sources.recognition import format_by_contents
from phanloai.sources.records import Columns
from phanloai.sources.tables import read_parquet, read_rows

FORMATS = {
    **dict.fromkeys(("txt", "text", "md"), "text"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("jsonl", "ndjson", "json"), "json"),
    **dict.fromkeys(("csv", "tsv"), "csv"),
    **{suffix: suffix for suffix in ("docx", "pdf", "parquet", "xlsx")},
}
_COMPRESSORS = {"gz": "gzip", "bz2": "bz2", "xz": "lzma"}
FAULTS = (InputError, OSError, MemoryError, EOFError, zlib.error, lzma.LZMAError)
_RECORD_READERS = {"json": read_json, "csv": read_rows, "xlsx": read_rows}


def format_by_name(path: str) -> str | None:
    stem, _, suffix = path.rpartition(".")
    suffix = suffix.lower()
    if suffix in _COMPRESSORS:
        inner = FORMATS.get(stem.rpartition(".")[2].lower())
        return inner if inner in _RECORD_READERS else None
    return FORMATS.get(suffix) if stem else None


def read_file(path: str, kind: str, columns: Columns) -> Iterator[Article]:
    """The articles in one file. A fault is the last of them."""
    try:
        if kind in _RECORD_READERS:
            with open_file(path) as file:
                yield from _RECORD_READERS[kind](Stream(file), path, columns)
        elif kind == "parquet":
            yield from read_parquet(path, columns)
        elif kind == "text":
            yield from _read_text(read_bytes(path), path, columns, path)
        else:
            yield _read_whole(read_bytes(path, ARTICLE_BYTES if kind == "html" else DOCUMENT_BYTES), kind, path, path)
    except FAULTS as error:
        whole = kind not in _RECORD_READERS and kind != "parquet"
        yield Article(path, error=reason_for(error), path=path if whole else None)


def read_stream(file: IO[bytes], source: str, columns: Columns) -> Iterator[Article]:
    """The articles in a stream that has no suffix to go by."""
    try:
        stream = Stream(file)
        kind = "xlsx" if stream.head.startswith(ZIP) else format_by_contents(stream.start, columns)
        if kind in _RECORD_READERS:
            yield from _RECORD_READERS[kind](stream, source, columns)
        else:
            data = stream.read(ARTICLE_BYTES)
            yield from _read_text(data, source, columns) if kind == "text" else [_read_whole(data, kind, source)]
    except FAULTS as error:
        yield Article(source, error=reason_for(error))


def _read_text(data: bytes, source: str, columns: Columns, path: str | None = None) -> Iterable[Article]:
    """One article, unless the text turns out to be in another format."""
    text = decode(data)
    kind = format_by_contents(text, columns)
    if kind in _RECORD_READERS:
        return _RECORD_READERS[kind](Stream(io.BytesIO(data)), source, columns)
    return [Article(source, text, path=path) if kind == "text" else _read_whole(data, kind, source, path)]


def _read_whole(data: bytes, kind: str, source: str, path: str | None = None) -> Article:
    if kind == "rtf":
        raise InputError(
            "It is Rich Text. Save it as plain text or as .docx.",
            vietnamese="Đây là tệp Rich Text (.rtf). Hãy lưu thành .txt hoặc .docx.",
        )
    if kind == "html":
        from phanloai.sources.html import Kind, read_page

        page = read_page(data)
        if page.kind is not Kind.ARTICLE:
            what = {
                Kind.SECTION: "trang chuyên mục",
                Kind.NOT_FOUND: "trang báo lỗi “không tìm thấy”",
                Kind.CHALLENGE: "trang kiểm tra trình duyệt",
            }[page.kind]
            raise InputError(
                f"The page is {page.kind}. Save the article itself.",
                vietnamese=f"Đây là {what}, không phải bài báo. Hãy mở bài báo rồi lưu trang đó.",
            )
        return Article(source, page.body, page.title, page.lead, path=path)
    from phanloai.sources.documents import read_docx, read_pdf

    return Article(source, read_docx(data) if kind == "docx" else read_pdf(data), path=path)


def open_file(path: str) -> IO[bytes]:
    module = _COMPRESSORS.get(path.rpartition(".")[2].lower(), "io")
    return importlib.import_module(module).open(path, "rb")


def reason_for(error: Exception) -> Message:
    if isinstance(error, InputError):
        return error.message
    if isinstance(error, MemoryError):
        return Message(
            "There is not enough memory to read it. Split it into smaller parts.",
            "Không đủ bộ nhớ để đọc tệp. Hãy chia thành các phần nhỏ hơn.",
        )
    if isinstance(error, OSError) and error.strerror:
        return explain(error)
    return Message(
        "The compressed data is damaged or cut short. Copy or compress the file again.",
        "Tệp nén bị hỏng hoặc không đầy đủ. Hãy sao chép hoặc nén lại.",
    )
