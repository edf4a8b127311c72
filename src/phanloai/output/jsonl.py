"""JSON Lines."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from phanloai.json_text import to_json_lines
from phanloai.output.blocks import in_blocks

# JSON allows these unescaped, but terminals obey the first kind and some readers end a line at the second.
_CONTROLS_AND_LINE_SEPARATORS = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


def write_jsonl(stream: BinaryIO, records: Iterable[Any]) -> None:
    """One JSON value a line."""
    for block in in_blocks(records):
        lines = to_json_lines(block)
        if b"\xc2" in lines or b"\xe2\x80\xa8" in lines or b"\xe2\x80\xa9" in lines:
            lines = _CONTROLS_AND_LINE_SEPARATORS.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), lines)
        stream.write(lines)
        stream.flush()
