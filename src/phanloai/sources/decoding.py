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

_ENCODINGS = ["utf-8", "cp1258"]
_UNICODE = ("utf-8", "utf-16le", "utf-16be")
_SAMPLE = 256
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of what `decode` raises


def decode(data: bytes) -> str:
    """The text in `data`, without its byte-order mark. Raises InputError where it is not text."""
    if not data:
        return ""
    import bs4  # a tenth of a second, which `classify --text` has no need of

    read = bs4.UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = read.unicode_markup or ""
    if read.contains_replacement_characters or is_binary(text[:_SAMPLE]) or _is_misread(text, read.original_encoding):
        raise InputError(NOT_TEXT)
    return text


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


def _is_misread(text: str, encoding: str | None) -> bool:
    """UTF-8 with one damaged byte passes for Windows-1258, in which its Vietnamese letters begin "á»" or "áº"."""
    return encoding not in _UNICODE and (encoding != "cp1258" or "á»" in text or "áº" in text)
