"""Bytes to text: UTF-8, UTF-16 and Windows-1258 give the same result."""

import math
import os
import re

from charset_normalizer import CharsetMatch, from_bytes

from phanloai.errors import InputError
from phanloai.sources.files import read_bytes

NOT_TEXT = "It is not text in UTF-8, UTF-16 or Windows-1258, or it is damaged. Save it again as UTF-8 text."

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1258"]
_SAMPLE = 256
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_NOT_LATIN = re.compile(r"[^\t-\r -\u036f\u1e00-\u20ff]")


def decode(data: bytes) -> str:
    """The text in `data`, without its byte-order mark. Raises InputError where it is not text."""
    match = identify(data)
    if match is None:
        raise InputError(NOT_TEXT)
    return str(match)


def read_text(path: str | os.PathLike[str]) -> str:
    """A whole text file. The InputError names the file."""
    try:
        return decode(read_bytes(os.fspath(path)))
    except InputError as error:
        raise InputError(f"Cannot read {path}. {error}") from error


def identify(data: bytes) -> CharsetMatch | None:
    """The reading of `data` that is text, if there is one.

    The library's own measure of disorder is switched off: it ranks valid UTF-8 that holds a zero-width
    character below its misreading as Chinese.
    """
    matches = from_bytes(
        data, steps=1, chunk_size=16, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    best, least = None, 0.25
    for match in matches:
        if (doubt := _doubt(match)) < least:
            best, least = match, doubt
    return best


def _doubt(match: CharsetMatch) -> float:
    """Valid UTF-8 and marked UTF-16 speak for themselves. Any other reading has to look like Latin writing."""
    text = str(match)
    sample = text[:_SAMPLE]
    if is_binary(sample):
        return math.inf
    if match.bom or match.encoding in ("utf_8", "ascii"):
        return 0.001 if "\0" in sample[:16] else -1  # a few words of unmarked UTF-16 can be valid UTF-8 too
    if "á»" in text or "áº" in text:  # Vietnamese letters in UTF-8, from a file with a damaged byte
        return math.inf
    return len(_NOT_LATIN.findall(sample)) / max(len(sample), 1)


def is_binary(sample: str) -> bool:
    """Whether it holds more control characters than the few that stray into text."""
    if "\0" in sample and sample.count("\0") > max(1, len(sample) / 3):
        return True
    controls = _CONTROL.findall(sample)
    return len(controls) > 2 and len(controls) > len(sample) / 32
