"""CSV that opens correctly in Excel and holds no live formula."""

import codecs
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
        stream.write(start + b"".join(map(_line, block)))
        stream.flush()
        start = b""


def _line(row: Sequence[object]) -> bytes:
    """As the `csv` module writes it, which takes twice as long over articles."""
    cells = [inert(cell) if isinstance(cell, str) else "" if cell is None else str(cell) for cell in row]
    if _needs_quotes("".join(cells)):
        cells = ['"' + cell.replace('"', '""') + '"' if _needs_quotes(cell) else cell for cell in cells]
    return utf8(",".join(cells) or '""') + b"\r\n"


def _needs_quotes(text: str) -> bool:
    return "," in text or '"' in text or "\n" in text or "\r" in text
