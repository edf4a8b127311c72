"""The text of Word and PDF files."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, MEGABYTE, PDF_PAGES
from phanloai.messages import Message
from phanloai.sources.extras import import_extra

_UNPACKS_TOO_FAR = Message(
    f"Its text unpacks to more than {ARTICLE_BYTES // MEGABYTE} MB. Save the article alone.",
    f"Nội dung sau khi giải nén vượt quá {ARTICLE_BYTES // MEGABYTE} MB. Hãy lưu riêng bài cần đọc.",
)
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_SIGNS = {f"{_WORD}p": "\n", f"{_WORD}br": "\n", f"{_WORD}tab": " ", f"{_WORD}noBreakHyphen": "-"}
_WORD_COPIES = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", f"{_WORD}moveFrom")
_WRAPPED_LINE = re.compile(r"(?<![.!?:\n])\n(?!\n)")


def read_docx(data: bytes) -> str:
    """Paragraphs, tables and text boxes in order, with tracked changes accepted."""
    docx = import_extra("docx", "docx")
    with _parsing("a Word file", "tệp Word"):
        body = docx.Document(_markup_only(data)).element.body
        for copy in list(body.iter(*_WORD_COPIES)):
            copy.clear()
        nodes = body.iter(f"{_WORD}t", *_WORD_SIGNS)
        return "".join(_WORD_SIGNS.get(node.tag) or node.text or "" for node in nodes).strip()


def _markup_only(data: bytes) -> io.BytesIO:
    """A copy of the archive without its pictures. Each part is cut to its declared size, which stops a zip bomb."""
    copy, room = io.BytesIO(), ARTICLE_BYTES
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as bounded:
        for part in {part.filename: part for part in archive.infolist()}.values():
            size = part.file_size if part.filename.endswith((".xml", ".rels")) else 0
            room -= size
            if room < 0:
                raise InputError(_UNPACKS_TOO_FAR)
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(part) as content:
                bounded.writestr(part.filename, content.read(size))
    return copy


def read_pdf(data: bytes) -> str:
    """The text layer. Lines that were only wrapped are joined, so that no compound word is cut in two."""
    pypdf = import_extra("pypdf", "pdf")
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs every fault that it recovers from
    with _parsing("a PDF", "tệp PDF"):
        try:
            pages = pypdf.PdfReader(io.BytesIO(data)).pages
            _check_size(pages)
            text = "\n".join(line.strip() for page in pages for line in page.extract_text().splitlines())
        except pypdf.errors.LimitReachedError as error:
            raise InputError(_UNPACKS_TOO_FAR) from error
    if not any(map(str.isalpha, text)):
        raise InputError(
            "The PDF holds no text: it is probably scanned. Run it through OCR first.",
            vietnamese="Tệp PDF không có chữ, có lẽ là bản quét. Hãy dùng phần mềm nhận dạng chữ (OCR) trước.",
        )
    return _WRAPPED_LINE.sub(" ", text).encode(errors="ignore").decode().strip()


def _check_size(pages: Any) -> None:
    if len(pages) > PDF_PAGES:
        raise InputError(
            f"The PDF has more than {PDF_PAGES} pages. Save the article alone.",
            vietnamese=f"Tệp PDF dài hơn {PDF_PAGES} trang. Hãy lưu riêng bài cần đọc.",
        )
    room = ARTICLE_BYTES
    for page in pages:
        contents = page.get_contents()
        room -= 0 if contents is None else len(contents.get_data())
        if room < 0:
            raise InputError(_UNPACKS_TOO_FAR)


@contextmanager
def _parsing(kind: str, vietnamese_kind: str) -> Iterator[None]:
    """On damaged files these libraries raise errors of every type."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"It is not {kind}, or it is damaged or locked. Save it again, with no password.",
            vietnamese=f"Đây không phải {vietnamese_kind}, hoặc tệp bị hỏng hay bị khóa. Hãy lưu lại, không đặt"
            " mật khẩu.",
        ) from error
