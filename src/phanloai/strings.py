"""Users' text on one line: tidied, made valid, or cut to fit."""

import re
import unicodedata
from collections.abc import Iterable

_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\ud800-\udfff\ufeff\ufffe\uffff]"
    r"|(?<![^\w\s])\u200d"  # a joiner, except in an emoji
)
_PILE_OF_MARKS = re.compile(r"[^\w\0-\x7f]{64,}")
_SURROGATES = re.compile("[\udc80-\udcff]+|[\ud800-\udfff]")


def tidy(text: str) -> str:
    """One line of composed (NFC) text, with single spaces and nothing invisible."""
    line = " ".join(text.split())
    if not line.isprintable():
        line = " ".join(_INVISIBLE.sub("", line).split())
    if unicodedata.is_normalized("NFC", line):
        return line
    return unicodedata.normalize("NFC", _PILE_OF_MARKS.sub("", line))  # sorting a pile takes quadratic time


def well_formed(text: str) -> str:
    r"""`text` without lone surrogates. A byte of a file name that is not UTF-8 is spelt out, as in `\xe9`."""
    return _SURROGATES.sub(_spell_out, text)


def utf8(text: str) -> bytes:
    """`text` as valid UTF-8, whatever it holds."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return well_formed(text).encode()


def _spell_out(match: re.Match[str]) -> str:
    try:
        return match[0].encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:
        return "\ufffd"


def shorten(text: str, limit: int) -> str:
    """`text`, cut after a whole word if it has over `limit` characters."""
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + "…"


def short(name: str) -> str:
    """A name or a value for a message."""
    return name if len(name) <= 40 else name[:39] + "…"


def some_of(names: Iterable[str], most: int = 15) -> str:
    """The first few of `names`, each cut short, for a message."""
    every = list(names)
    return ", ".join(map(short, every[:most])) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def some_of_in_vietnamese(names: Iterable[str], most: int = 15) -> str:
    every = list(names)
    return some_of(every[:most], most) + (f" và {len(every) - most} mục khác" if len(every) > most else "")


def web_link(url: str) -> str:
    """`url` if it is safe to link to, and otherwise nothing."""
    return url if url.startswith(("http://", "https://")) else ""
