"""What every writer shares: work in blocks, and bytes that are always valid UTF-8."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

BLOCK_SIZE = 256
_SURROGATES = re.compile("[\udc80-\udcff]+|[\ud800-\udfff]")


def in_blocks(items: Iterable[Item], size: int = BLOCK_SIZE) -> Iterator[list[Item]]:
    """Lists of up to `size` items, in order."""
    remaining = iter(items)
    while block := list(islice(remaining, size)):
        yield block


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
