"""CSV that opens correctly in Excel and holds no live formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import BinaryIO

from phanloai.formulas import inert
from phanloai.output.blocks import in_blocks
from phanloai.strings import utf8


def write_csv(stream: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """UTF-8 with a byte-order mark. Cells are text, numbers or None; text that would run starts with an apostrophe."""
    start = codecs.BOM_UTF8
    for block in in_blocks(chain([header], rows)):
        text = io.StringIO()
        csv.writer(text).writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in block)
        stream.write(start + utf8(text.getvalue()))
        stream.flush()
        start = b""
