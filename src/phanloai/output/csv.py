"""CSV that opens correctly in Excel and holds no live formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import BinaryIO

from phanloai.output.blocks import in_blocks
from phanloai.strings import utf8

_SIGNS = "=+-@＝＋－＠"
_BLANKS = " \t\r\n\0\xa0\ufeff"
_SUSPECT_STARTS = frozenset(_SIGNS + _BLANKS)
_FORMULA = re.compile(f"[\t\r]|[{_BLANKS}]*[{re.escape(_SIGNS)}]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?")


def write_csv(stream: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """UTF-8 with a byte-order mark. Cells are text, numbers or None; text that would run starts with an apostrophe."""
    start = codecs.BOM_UTF8
    for block in in_blocks(chain([header], rows)):
        text = io.StringIO()
        csv.writer(text).writerows(
            [inert(cell) if isinstance(cell, str) and cell[:1] in _SUSPECT_STARTS else cell for cell in row]
            for row in block
        )
        stream.write(start + utf8(text.getvalue()))
        stream.flush()
        start = b""


def inert(cell: str) -> str:
    """`cell`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell
