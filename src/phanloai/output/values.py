"""Users' own values, of any type, in formats that hold only some types."""

import base64
import math
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from phanloai.json_text import to_json

_EXACT_IN_A_FLOAT = 2**53
_LONG = "long"
"""The type of a whole number that fits 64 bits, but not a float."""
_WIDER = {frozenset(pair): pair[1] for pair in ((int, float), (int, _LONG), (date, datetime))}


def to_text(value: Any) -> str:
    """A list or an object as JSON, bytes as Base64, and the rest as Python prints them."""
    if isinstance(value, list | tuple | dict):
        return to_json(value).decode()
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def to_cell(value: Any) -> Any:
    """For CSV and workbooks: text, a finite number, a date, a time or a duration that Excel knows, or None."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, datetime | time):
        return str(value) if value.tzinfo else value
    if isinstance(value, timedelta):
        return str(value) if value.days < 0 else value
    return value if value is None or isinstance(value, str | int | float | Decimal | date) else to_text(value)


class ColumnType:
    """The type for Parquet that holds all of a column's values. Text holds any."""

    def __init__(self) -> None:
        self._declared: set[Any] = set()
        self._inferred: Any = None

    def add(self, value: Any, declared: Any = None) -> None:
        """`declared` is the value's type in Arrow, if it came from Parquet."""
        if declared is not None or value is not None:
            self._declared.add(declared)
        if type(value) is not self._inferred or type(value) is int:
            self._inferred = _joined(self._inferred, _type_of(value))

    def chosen(self) -> Any:
        """As `Field.type`."""
        if len(self._declared) == 1 and None not in self._declared:
            return next(iter(self._declared))
        return _parquet_type(self._inferred) or str


def _type_of(value: Any, depth: int = 0) -> Any:
    """None for a null, and `object` for what only text can hold."""
    if isinstance(value, list | dict) and depth > 20:
        return object
    if isinstance(value, list):
        items = None
        for item in value:
            items = _joined(items, _type_of(item, depth + 1))
        return [items]
    if isinstance(value, dict):
        return {key: _type_of(item, depth + 1) for key, item in value.items()}
    if type(value) is int and abs(value) > _EXACT_IN_A_FLOAT:
        return _LONG if value.bit_length() < 64 else object
    if getattr(value, "tzinfo", None):
        return object
    known = (str, bool, int, float, datetime, date, time, timedelta)
    return None if value is None else next((kind for kind in known if isinstance(value, kind)), object)


def _joined(one: Any, other: Any) -> Any:
    if one is None or other is None or one == other:
        return other if one is None else one
    if isinstance(one, list) and isinstance(other, list):
        return [_joined(one[0], other[0])]
    if isinstance(one, dict) and isinstance(other, dict):
        joined = {key: _joined(one.get(key), other.get(key)) for key in one | other}
        return joined if len(joined) <= 1000 else object  # its keys are data, not names
    if isinstance(one, list | dict) or isinstance(other, list | dict):
        return object
    return _WIDER.get(frozenset((one, other)), object)


def _parquet_type(kind: Any) -> Any:
    """The type for Parquet, or None if some part has none, such as an object without keys."""
    if isinstance(kind, list):
        return [items] if (items := _parquet_type(kind[0])) else None
    if isinstance(kind, dict):
        parts = {key: _parquet_type(part) for key, part in kind.items()}
        return parts if parts and all(parts.values()) else None
    return {None: str, _LONG: int, object: None}.get(kind, kind)
