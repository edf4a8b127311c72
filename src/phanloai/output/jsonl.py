"""JSON and JSON Lines."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

import orjson

from phanloai.output.blocks import in_blocks, well_formed

# JSON allows these unescaped, but terminals obey the first kind and some readers end a line at the second.
_CONTROLS_AND_LINE_SEPARATORS = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


def to_json(value: Any, *, indent: bool = False) -> bytes:
    """Plain data as UTF-8 JSON that any parser accepts."""
    option = orjson.OPT_INDENT_2 if indent else None
    try:
        return orjson.dumps(value, option=option)
    except orjson.JSONEncodeError:
        return orjson.dumps(encodable(value), option=option)


def write_jsonl(stream: BinaryIO, records: Iterable[Any]) -> None:
    """One JSON value a line."""
    for block in in_blocks(records):
        lines = b"\n".join([*map(to_json, block), b""])
        if b"\xc2" in lines or b"\xe2\x80\xa8" in lines or b"\xe2\x80\xa9" in lines:
            lines = _CONTROLS_AND_LINE_SEPARATORS.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), lines)
        stream.write(lines)
        stream.flush()


def encodable(value: Any) -> Any:
    """Plain data without lone surrogates, and with integers beyond 64 bits as text."""
    if isinstance(value, str):
        return well_formed(value)
    if isinstance(value, dict):
        return {encodable(key): encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encodable(item) for item in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)
    return value
