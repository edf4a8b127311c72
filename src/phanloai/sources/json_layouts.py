"""The records in a JSON object that holds a whole table: by columns, by rows, or inside a wrapper."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from phanloai.errors import InputError
from phanloai.sources.article import Layout
from phanloai.sources.records import Columns, find_layout

Records = list[tuple[int | str, Any]]
"""Each record with its position, or with its key where the table has keys."""

_DEEPEST_WRAPPER = 3


def find_records(value: Any, columns: Columns, depth: int = 0) -> Records:
    """Empty where `value` is one record, or none. pandas' name for each layout is beside it."""
    if type(value) is not dict or depth > _DEEPEST_WRAPPER:
        return []
    layout = _layout(tuple(value), columns)
    text = value[layout.text or layout.title or layout.lead] if layout else None
    if type(text) is dict and not any(type(cell) is dict for cell in text.values()):  # "columns"
        table = {name: column for name, column in value.items() if type(column) is dict}
        if len(table) == len(value) and (len(table) > 1 or all(map(str.isdecimal, text))):
            return [(key, {name: column.get(key) for name, column in table.items()}) for key in text]
    if layout and type(text) is list and _are_columns(value, layout):  # "list"
        lists = {name: column for name, column in value.items() if type(column) is list and len(column) == len(text)}
        return _numbered(value | dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True))
    if layout and layout.text:
        return []
    if _is_list_of(value.get("columns"), str) and _is_list_of(value.get("data"), list):  # "split"
        return _numbered(dict(zip_longest(value["columns"], row[: len(value["columns"])])) for row in value["data"])
    return _unwrap(value, columns, layout is not None, depth)


def is_lone_list(value: Any, columns: Columns) -> bool:
    """Whether `value` is `{"text": ["…", "…"]}`, with nothing to tell articles from paragraphs."""
    if type(value) is not dict or len(value) != 1 or not _is_record(value, columns) or find_records(value, columns):
        return False
    return all(type(texts) is list and len(texts) > 1 for texts in value.values())


def _are_columns(value: dict[str, Any], layout: Layout) -> bool:
    """A list of texts is one article's paragraphs, unless the other values are lists of the same length."""
    if layout.text is None:
        return True
    texts = value[layout.text]

    def are_parallel(others: list[Any]) -> bool:
        return bool(others) and all(type(other) is list and len(other) == len(texts) for other in others)

    read = [value[name] for name in layout if name and name != layout.text]
    return are_parallel(read or [item for name, item in value.items() if name != layout.text]) or (
        len(value) == 1 and None in texts
    )


def _unwrap(wrapper: dict[str, Any], columns: Columns, has_title: bool, depth: int) -> Records:
    """The records under any of its keys: as in `{"count": 2, "articles": […]}`, "table" and "index".

    A title may be the wrapper's own. It may also be an article's, so then only records with a body count.
    """
    found: dict[str, Records] = {}
    rows: Records = []
    for key, item in wrapper.items():
        if type(item) is list and item and _is_record(item[0], columns, has_title):
            found[key] = _numbered(item)
        elif records := find_records(item, columns, depth + 1):
            found[key] = records
        elif _is_record(item, columns, has_title):
            rows.append((key, item))
    if len(found) == 1:
        return next(iter(found.values()))
    if found:
        return [(f"{key}:{place}", record) for key, records in found.items() for place, record in records]
    return rows if len(rows) == len(wrapper) else []


def _is_record(value: Any, columns: Columns, needs_body: bool = False) -> bool:
    layout = _layout(tuple(value), columns) if type(value) is dict else None
    return layout is not None and bool(layout.text or not needs_body)


@lru_cache(maxsize=64)
def _layout(names: tuple[str, ...], columns: Columns) -> Layout | None:
    try:
        return find_layout(names, columns)
    except InputError:
        return None


def _is_list_of(value: Any, kind: type) -> bool:
    return type(value) is list and all(type(item) is kind for item in value)


def _numbered(records: Iterable[Any]) -> Records:
    return list(enumerate(records, 1))
