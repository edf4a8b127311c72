"""Bytes to text, for files, pages and feeds."""

import logging
import os
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import webencodings

from phanloai.errors import InputError
from phanloai.messages import Message
from phanloai.sources.files import read_bytes

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

NOT_TEXT = Message(
    "It is not text in UTF-8, UTF-16 with its byte-order mark, or Windows-1258, or it is damaged."
    " Save it again as UTF-8 text.",
    "Tệp không phải văn bản (có thể là ảnh chẳng hạn), hoặc đã hỏng. Hãy chọn tệp khác; nếu"
    " đúng là văn bản, hãy lưu lại với bảng mã UTF-8.",
    on_page="It is not text (it may be a picture, for example), or it is damaged. Choose another"
    " file; or, if it is text, save it again as UTF-8.",
)
LOST_LETTERS = Message(
    'Its Vietnamese letters became "?" when it was saved as ANSI.'
    ' Save the original again as UTF-8 (in Excel, "CSV UTF-8").',
    "Các chữ có dấu đã biến thành “?” khi tệp được lưu dạng ANSI. Hãy lưu lại bản gốc với"
    " bảng mã UTF-8 (trong Excel, chọn “CSV UTF-8”).",
)
OFFICE_FILE = Message(
    'It is an office file or an archive, not text. Unpack it, or save it as .docx, .xlsx or "CSV UTF-8".',
    "Đây là tệp nén, hoặc tệp văn phòng mà phanloai không đọc được. Hãy giải nén, hoặc lưu"
    " thành .docx, .xlsx hay “CSV UTF-8”.",
)
ZIP, OLD_OFFICE = OFFICE_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How .xlsx and .odt start, and how .xls and .doc do."""

_SAMPLE = 4096
_SHORTEST, _PADDING, _DECODED_PADDING = 4, b"\x1f", "\x1f\u1f1f"
"""UnicodeDammit misreads a byte-order mark with nothing after it, so very short data is padded. The padding is a
control character in UTF-8, and an unassigned one in UTF-16."""
_UTF8_LETTER = re.compile(rb"\xe1[\xba\xbb]|\xc3[\xa1-\xbd]|\xc4[\x83\x90\x91]|\xc6[\xa1\xb0]")  # a Vietnamese one
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_WORD = re.compile(r"[^\W\d]+")
_HOLED_SYLLABLE = re.compile(r"(?<![\w/.?])[^\W\d]{1,5}\?{1,2}[a-z]{1,2}(?![\w=])")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of what `decode` raises


def decode(data: bytes, *declared: str | None) -> str:
    """The text in `data`: by its byte-order mark, else as UTF-8, else in a `declared` charset, else as Windows-1258.

    UTF-8 comes before the declarations, which are often stale, as other text is hardly ever valid UTF-8 by chance.
    A declared charset is trusted despite some damaged bytes. Without one, what is not text raises InputError.
    """
    charsets, tried = _charsets(declared)
    read = _decoder()(data.ljust(_SHORTEST, _PADDING), user_encodings=tried)
    text = (read.unicode_markup or "").rstrip(_DECODED_PADDING)
    used = None if read.contains_replacement_characters else read.original_encoding
    is_unicode = used in ("utf-8", "utf-16le", "utf-16be")
    is_damaged_utf8 = not is_unicode and _UTF8_LETTER.search(data)  # nearly any bytes pass for a one-byte charset
    is_sound = is_unicode or (used in tried and not is_damaged_utf8)
    if charsets:
        return text if is_sound else webencodings.decode(data, "utf-8" if is_damaged_utf8 else charsets[0])[0]
    if data.startswith(OFFICE_STARTS) or not is_sound or is_binary(text[:256]):
        raise not_text(data)
    if not is_unicode and _has_lost_letters(text[:_SAMPLE]):
        raise InputError(LOST_LETTERS)
    return text


@lru_cache(maxsize=64)
def _charsets(declared: tuple[str | None, ...]) -> tuple[list[Any], list[str]]:
    """The declared charsets that exist, and the names of the codecs to try."""
    charsets = [found for name in declared if name and (found := webencodings.lookup(name))]
    return charsets, ["utf-8", *([charset.codec_info.name for charset in charsets] or ["cp1258"])]


@cache
def _decoder() -> "type[UnicodeDammit]":
    from bs4 import UnicodeDammit  # a twentieth of a second, which `classify --text` has no need of

    return UnicodeDammit


def declared_charset(markup: bytes) -> str | None:
    """The charset that a page's `<meta>` or a feed's XML declaration names, or that its first `<` shows."""
    from bs4.dammit import EncodingDetector

    named = EncodingDetector.find_declared_encoding(markup[:_SAMPLE], is_html=True, search_entire_document=True)
    return {b"<\0": "utf-16le", b"\0<": "utf-16be"}.get(markup[:2], named)


def read_text(path: str | os.PathLike[str]) -> str:
    """A whole text file. The InputError names the file."""
    try:
        return decode(read_bytes(os.fspath(path)))
    except InputError as error:
        raise InputError(f"Cannot read {path}. {error}") from error


def not_text(start: bytes) -> InputError:
    return InputError(OFFICE_FILE if start.startswith(OFFICE_STARTS) else NOT_TEXT)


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
