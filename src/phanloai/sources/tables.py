"""Articles in the rows of CSV and Parquet."""

from collections.abc import Iterator

from phanloai.errors import InputError
from phanloai.sources.article import Article
from phanloai.sources.extras import import_extra
from phanloai.sources.lines import Stream
from phanloai.sources.records import Columns, find_layout, to_article
from phanloai.sources.rows import read_table


def read_csv(stream: Stream, source: str, columns: Columns) -> Iterator[Article]:
    table = read_table(stream, columns.names)
    if not table.header:
        return
    layout = find_layout(tuple(table.header), columns)
    for line, cells, error in table.rows:
        record = dict(zip(table.header, cells, strict=False))
        if error is None and layout.text and layout.text not in record:
            error = f"The row ends before its {layout.text!r} cell. Complete or remove it."
        yield Article(f"{source}:{line}", error=error) if error else to_article(record, layout, source, line)


def read_parquet(path: str, columns: Columns) -> Iterator[Article]:
    """Only the wanted columns are read, a few rows at a time."""
    arrow = import_extra("pyarrow", "parquet")
    parquet = import_extra("pyarrow.parquet", "parquet")
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            layout = find_layout(tuple(table.schema_arrow.names), columns)
            wanted = list(dict.fromkeys(name for name in layout if name)) if layout.text else None
            batches = table.iter_batches(batch_size=256, columns=wanted, use_threads=False)
            for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
                yield to_article(record, layout, path, number)
    except (InputError, PermissionError):
        raise
    except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError("It is not Parquet, or it is damaged. Write it again.") from error
