"""Parquet. Needs the extra `parquet`."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any, BinaryIO

from phanloai.json_text import encodable
from phanloai.output.blocks import in_blocks
from phanloai.output.values import to_text
from phanloai.sources.extras import import_extra

ROW_GROUP = 4096
_TYPES = {
    **{str: "string", int: "int64", float: "float64", bool: "bool"},
    **{date: "date32", datetime: "timestamp[us]", time: "time64[us]", timedelta: "duration[us]"},
}


def write_parquet(stream: BinaryIO, types: dict[str, Any], records: Iterable[dict[str, Any]]) -> None:
    """A column for each of `types`. Any other value in a column of text, as a number among ids, becomes text."""
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    schema = arrow.schema(_arrow_type(arrow, types))
    with parquet.ParquetWriter(stream, schema) as writer:
        for block in in_blocks(records, ROW_GROUP):
            columns = {name: [record[name] for record in block] for name in types}
            for name, kind in types.items():
                if convert := to_text if kind is str else _to_datetime if kind is datetime else None:
                    columns[name] = [value if value is None else convert(value) for value in columns[name]]
            try:
                table = arrow.table(columns, schema)
            except UnicodeEncodeError:
                table = arrow.table(encodable(columns), schema)
            writer.write_table(table)


def _to_datetime(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time())


def _arrow_type(arrow: Any, kind: Any) -> Any:
    if isinstance(kind, dict):
        return arrow.struct([(name, _arrow_type(arrow, part)) for name, part in kind.items()])
    if isinstance(kind, list):
        return arrow.list_(_arrow_type(arrow, kind[0]))
    return arrow.type_for_alias(_TYPES[kind]) if isinstance(kind, type) else kind
