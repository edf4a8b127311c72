"""`classify` records as Parquet. Needs the extra `parquet`."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from phanloai.errors import OutputError
from phanloai.output.blocks import in_blocks
from phanloai.output.jsonl import encodable
from phanloai.output.records import Record

try:
    import pyarrow as arrow
    from pyarrow import parquet
except ImportError as error:
    raise OutputError("Writing Parquet needs pyarrow. Install it with: pip install 'phanloai[parquet]'") from error

ROW_GROUP = 16_384

_TYPES = {
    "id": arrow.string(),
    "title": arrow.string(),
    "topic": arrow.string(),
    "confidence": arrow.float64(),
    "alternatives": arrow.list_(arrow.struct([("topic", arrow.string()), ("confidence", arrow.float64())])),
    "reason": arrow.string(),
    "doubtful": arrow.bool_(),
    "evidence": arrow.list_(arrow.struct([("word", arrow.string()), ("weight", arrow.float64())])),
}


def write_parquet(stream: BinaryIO, fields: Sequence[str], records: Iterable[Record]) -> None:
    """A column for each of `fields`. Ids are text, since one input may hold both paths and numbers."""
    schema = arrow.schema([(field, _TYPES[field]) for field in fields])
    with parquet.ParquetWriter(stream, schema) as writer:
        for block in in_blocks((record | {"id": str(record["id"])} for record in records), ROW_GROUP):
            try:
                table = arrow.Table.from_pylist(block, schema)
            except UnicodeEncodeError:
                table = arrow.Table.from_pylist(encodable(block), schema)
            writer.write_table(table)
