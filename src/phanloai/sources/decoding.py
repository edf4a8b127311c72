"""Bytes to text: UTF-8, UTF-16 and Windows-1258 give the same result."""

import logging
import os
import re

from phanloai.errors import InputError
from phanloai.sources.files import read_bytes

NOT_TEXT = (
    "It is not text in UTF-8, UTF-16 with its byte-order mark, or Windows-1258, or it is damaged."
    " Save it again as UTF-8 text."
)
LOST_LETTERS = (
    'Its Vietnamese letters became "?" when it was saved as ANSI.'
    ' Save the original again as UTF-8 (in Excel, "CSV UTF-8").'
)
OFFICE_FILE = 'It is an office file or an archive, not text. Unpack it, or save it as .docx, text or "CSV UTF-8".'

_ENCODINGS = ["utf-8", "cp1258"]
_UNICODE = ("utf-8", "utf-16le", "utf-16be")
_SAMPLE = 256
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_OFFICE_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # zip, as .xlsx and .odt are; .xls and .doc
_LETTERS_SAMPLE = 4096
_WORD = re.compile(r"[^\W\d]+")
_HOLED_SYLLABLE = re.compile(r"(?<![\w/.?])[^\W\d]{1,5}\?{1,2}[a-z]{1,2}(?![\w=])")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of what `decode` raises


def decode(data: bytes) -> str:
    """The text in `data`, without its byte-order mark. Raises InputError where it is not text."""
    if not data:
        return ""
    refuse_office_file(data)
    import bs4  # a tenth of a second, which `classify --text` has no need of

    read = bs4.UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = read.unicode_markup or ""
    if read.contains_replacement_characters or is_binary(text[:_SAMPLE]) or _is_misread(text, read.original_encoding):
        raise InputError(NOT_TEXT)
    if read.original_encoding not in _UNICODE and _has_lost_letters(text[:_LETTERS_SAMPLE]):
        raise InputError(LOST_LETTERS)
    return text


def refuse_office_file(start: bytes) -> None:
    """Raise InputError for a workbook, a document or a zip archive where text was expected."""
    if start.startswith(_OFFICE_STARTS):
        raise InputError(OFFICE_FILE)


def read_text(path: str | os.PathLike[str]) -> str:
    """A whole text file. The InputError names the file."""
    try:
        return decode(read_bytes(os.fspath(path)))
    except InputError as error:
        raise InputError(f"Cannot read {path}. {error}") from error


def is_binary(sample: str) -> bool:
    """Whether it holds more control characters than the few that stray into text."""
    if "\0" in sample and sample.count("\0") > max(1, len(sample) / 3):
        return True
    controls = _CONTROL.findall(sample)
    return len(controls) > 2 and len(controls) > len(sample) / 32


def _has_lost_letters(sample: str) -> bool:
    """Excel's plain "CSV" and Notepad's "ANSI" write "?" for each letter that the code page lacks: "th? tr??ng"."""
    holed = len(_HOLED_SYLLABLE.findall(sample))
    return holed > 1 and holed > len(_WORD.findall(sample)) / 25


def _is_misread(text: str, encoding: str | None) -> bool:
    """UTF-8 with one damaged byte passes for Windows-1258, in which its Vietnamese letters begin "á»" or "áº"."""
    return encoding not in _UNICODE and (encoding != "cp1258" or "á»" in text or "áº" in text)
