"""JSON in and out, by msgspec."""

import json
from collections.abc import Callable
from typing import Any

import msgspec

from phanloai.strings import well_formed


def _plain(value: Any) -> Any:
    """What msgspec does not know: numpy's numbers, pandas' times and subclasses of `str`."""
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") and not isinstance(value, str) else str(value)


_ENCODER = msgspec.json.Encoder(enc_hook=_plain)


def to_json(value: Any, *, indent: bool = False) -> bytes:
    """Plain data as UTF-8 JSON that any parser accepts."""
    try:
        data = _ENCODER.encode(value)
    except UnicodeEncodeError:
        data = _ENCODER.encode(encodable(value))
    return msgspec.json.format(data) + b"\n" if indent else data


def to_json_lines(values: list[Any]) -> bytes:
    """As `to_json`, with a line feed after each value."""
    try:
        return _ENCODER.encode_lines(values)
    except UnicodeEncodeError:
        return _ENCODER.encode_lines(encodable(values))


def parse_json(data: bytes | str, decode: Callable[[Any], str | bytes] = bytes, **options: Any) -> Any:
    """The value in `data`, or ValueError.

    Python's own `json` writes things that are not JSON, such as NaN and half of a surrogate pair. What msgspec refuses
    is left to it, with its `options`, after `decode`.
    """
    try:
        return msgspec.json.decode(data)
    except ValueError:
        return json.loads(data if isinstance(data, str) else decode(data), strict=False, **options)


def as_dicts(value: Any) -> Any:
    """Plain data, with a dict in place of each `msgspec.Struct`."""
    return msgspec.to_builtins(value, enc_hook=_plain)


def encodable(value: Any) -> Any:
    """Plain data without lone surrogates."""
    if isinstance(value, str):
        return well_formed(value)
    if isinstance(value, msgspec.Struct):
        return encodable(as_dicts(value))
    if isinstance(value, dict):
        return {encodable(key): encodable(item) for key, item in value.items()}
    return [encodable(item) for item in value] if isinstance(value, list | tuple) else value
