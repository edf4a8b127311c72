"""JSON Lines."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from phanloai.json_text import to_json_lines
from phanloai.output.blocks import in_blocks

# JSON allows these unescaped, but terminals obey the first kind and some readers end a line at the second.
# They are two patterns, since `re` scans fast only for one that starts with a fixed byte.
_CONTROLS, _LINE_SEPARATORS = re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2\x80[\xa8\xa9]")


def write_jsonl(stream: BinaryIO, records: Iterable[Any]) -> None:
    """One JSON value a line."""
    for block in in_blocks(records):
        stream.write(_CONTROLS.sub(_escaped, _LINE_SEPARATORS.sub(_escaped, to_json_lines(block))))
        stream.flush()


def _escaped(match: re.Match[bytes]) -> bytes:
    return b"\\u%04x" % ord(match[0].decode())
