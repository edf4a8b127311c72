"""Articles in the rows of CSV, workbooks and Parquet."""

from collections.abc import Iterator

from phanloai.errors import InputError
from phanloai.sources.article import Article
from phanloai.sources.extras import import_extra
from phanloai.sources.lines import Stream
from phanloai.sources.records import Columns, find_layout, to_article
from phanloai.sources.rows import read_sheets


def read_rows(stream: Stream, source: str, columns: Columns) -> Iterator[Article]:
    """The rows of CSV, or of every sheet of a workbook that has the text column. The ids of later sheets name them."""
    problems: list[InputError] = []
    has_read = False
    for sheet in (sheet for sheet in read_sheets(stream, columns.names) if sheet.header):
        try:
            layout = find_layout(tuple(sheet.header), columns)
        except InputError as error:
            problems.append(error)
            continue
        place, has_read = f"{source}:{sheet.name}" if has_read else source, True
        for _, line, cells, problem in sheet.rows:
            record = dict(zip(sheet.header, cells, strict=False))
            if problem is None and layout.text and layout.text not in record:
                problem = f"The row ends before its {layout.text!r} cell. Complete or remove it."
            yield Article(f"{place}:{line}", error=problem) if problem else to_article(record, layout, place, line)
    if problems and not has_read:
        raise problems[0]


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
