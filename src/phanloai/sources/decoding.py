"""Bytes to text: UTF-8, UTF-16 and Windows-1258 give the same result."""

import os

from charset_normalizer import from_bytes

from phanloai.errors import InputError
from phanloai.sources.files import read_bytes

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1258"]


def decode(data: bytes) -> str:
    """The text in `data`, without its byte-order mark. Raises InputError where it is not text."""
    match = from_bytes(data, steps=1, chunk_size=64, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError("not text in UTF-8, UTF-16 or Windows-1258; save it as UTF-8")
    return str(match)


def read_text(path: str | os.PathLike[str]) -> str:
    """A whole text file. The InputError names the file."""
    try:
        return decode(read_bytes(os.fspath(path)))
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}.") from error
