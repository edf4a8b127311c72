"""A copy of the user's workbook with columns added to one sheet.

The sheet's XML is edited in place and the other parts are copied, so cells, formats, formulas and pictures stay as
they were. A library that loads and saves a workbook would lose some of those.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

from lxml import etree

from phanloai.limits import TABLE_COLUMNS
from phanloai.output.xlsx import CELL_CHARACTERS, Heading
from phanloai.sources.workbook import FILLED_CELL, column_letters, column_number
from phanloai.strings import tidy
from phanloai.table.filters import Widening
from phanloai.table.table import Table

_BOOK, _LINKS, _STYLES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"
_PLAIN_WORKBOOK = b"spreadsheetml.sheet.main+xml"
_PERCENT = "10"
"""The built-in format 0.00%."""
_DAMAGE = (LookupError, ValueError, StopIteration, RuntimeError, zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError)

_ROW = re.compile(rb"<((?:\w+:)?)row\b([^<>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_EMPTY_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)[^<>]*/>""")
_MERGED = re.compile(rb"""mergeCell\s+ref=["'][A-Z]+[0-9]+:([A-Z]+)([0-9]+)""")
_WIDTHS = re.compile(
    rb"(?:<(?:\w+:)?cols>(.*?)</(?:\w+:)?cols>\s*|<(?:\w+:)?cols/>\s*)?<((?:\w+:)?)sheetData>", re.DOTALL
)
_SELECTED = re.compile(rb"""\stabSelected=["']\w+["']""")


class CannotCopy(Exception):
    """The workbook has macros, a damaged part, or XML of a form that few programs write. Nothing was written."""


def is_plain(workbook: bytes) -> bool:
    """Whether it is an ordinary .xlsx. One with macros, or a template, would not open under that ending."""
    with suppress(*_DAMAGE), zipfile.ZipFile(io.BytesIO(workbook)) as source:
        return _PLAIN_WORKBOOK in source.read("[Content_Types].xml")
    return False


def write_marked_copy(
    stream: BinaryIO, table: Table, headings: Sequence[Heading], columns: Sequence[Sequence[Any]]
) -> None:
    """`columns` have text, a share from 0 to 1 or None for each row of `table`. They go right of all that is there."""
    with zipfile.ZipFile(io.BytesIO(table.workbook)) as source:
        try:
            edited = _edited_parts(source, table, headings, columns)
        except _DAMAGE as error:
            raise CannotCopy from error
        with zipfile.ZipFile(stream, "w") as copy:
            for name in dict.fromkeys(source.namelist()):
                data = edited.get(name) or source.read(name)
                if "worksheets/" in name:  # sheets that are selected together are edited together
                    data = _SELECTED.sub(b"", data[:4096]) + data[4096:]
                copy.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _edited_parts(
    source: zipfile.ZipFile, table: Table, headings: Sequence[Heading], columns: Sequence[Sequence[Any]]
) -> dict[str, bytes]:
    if not is_plain(table.workbook) or source.testzip():
        raise CannotCopy
    book, styles = _parse(source, _BOOK), _parse(source, _STYLES)
    place, path = _open_at(book, _parse(source, _LINKS), table.sheet)
    sheet = source.read(path)
    ends = {cell[1] for cell in FILLED_CELL.finditer(sheet)}
    ends |= {letters for letters, row in _MERGED.findall(sheet) if int(row) >= table.header_rows[0]}
    first = max(map(column_number, ends)) + 1
    if first + len(headings) - 1 > TABLE_COLUMNS:
        raise CannotCopy
    heading_style, text_style, share_style = _add_styles(styles, _style_of_row(sheet, table.header_rows[0]))
    body_styles = [share_style if heading.number_format else text_style for heading in headings]
    added: dict[int, tuple[Sequence[Any], list[int]]] = {
        row: (cells, body_styles) for row, *cells in zip(table.row_numbers.tolist(), *columns, strict=True)
    }
    added |= dict.fromkeys(table.header_rows, ([None] * len(headings), [heading_style] * len(headings)))
    added[table.header_rows[0]] = [heading.text for heading in headings], [heading_style] * len(headings)
    widening = Widening(
        place, table.header_rows[0], column_letters(first - 1), column_letters(first + len(headings) - 1)
    )
    widening.widen_filter_name(book)
    trees = {_BOOK: book, _STYLES: styles}
    for name in _excel_tables(source, path):
        trees[name] = widening.widened_table(_parse(source, name), [heading.text for heading in headings])
    sheet = widening.widened_filter(sheet)
    parts = {name: etree.tostring(tree, xml_declaration=True, encoding="UTF-8") for name, tree in trees.items()}
    return parts | {path: _with_widths(_with_cells(sheet, first, added), first, headings)}


def _parse(source: zipfile.ZipFile, name: str) -> Any:
    return etree.fromstring(source.read(name), etree.XMLParser(resolve_entities=False))


def _open_at(book: Any, links: Any, name: str) -> tuple[int, str]:
    """Make the workbook open at this sheet, and give its place and the path of its XML."""
    place, sheet = next(one for one in enumerate(book.iterfind("{*}sheets/{*}sheet")) if one[1].get("name") == name)
    sheet.attrib.pop("state", None)
    for view in book.iter("{*}workbookView"):
        view.set("activeTab", str(place))
    key = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
    return place, _path("xl", next(link for link in links if link.get("Id") == key))


def _excel_tables(source: zipfile.ZipFile, sheet_path: str) -> list[str]:
    """The paths of the ranges that Excel's "Format as Table" made on a sheet."""
    folder, name = posixpath.split(sheet_path)
    if (links := f"{folder}/_rels/{name}.rels") not in source.namelist():
        return []
    return [_path(folder, link) for link in _parse(source, links) if link.get("Type", "").endswith("/table")]


def _path(folder: str, link: Any) -> str:
    return posixpath.normpath(posixpath.join(folder, str(link.get("Target")))).lstrip("/")


def _style_of_row(sheet: bytes, row: int) -> int:
    cell = re.search(rb"""<(?:\w+:)?c(?=[^<>]*\sr=["'][A-Z]+%d["'])(\s[^<>]*)(?<!/)>""" % row, sheet)
    return _attribute(cell[1], b"s") or 0 if cell else 0


def _attribute(tag: bytes, name: bytes) -> int | None:
    found = re.search(rb"""\s%b=["']([0-9]+)""" % name, tag)
    return int(found[1]) if found else None


def _add_styles(styles: Any, heading: int) -> tuple[int, int, int]:
    """The numbers of the styles for headings, text and shares. The new ones have the headings' borders."""
    formats = next(styles.iter("{*}cellXfs"))
    border = formats[heading].get("borderId", "0")
    for number_format in ("0", _PERCENT):
        formats.append(added := deepcopy(formats[0]))
        added.attrib.update(
            {"numFmtId": number_format, "applyNumberFormat": "1", "borderId": border, "applyBorder": "1"}
        )
    formats.set("count", str(len(formats)))
    return heading, len(formats) - 2, len(formats) - 1


def _with_cells(sheet: bytes, first: int, added: Mapping[int, tuple[Sequence[Any], list[int]]]) -> bytes:
    number = written = 0
    letters = [
        column_letters(column) for column in range(first, first + max(len(cells) for cells, _ in added.values()))
    ]

    def extended(row: re.Match[bytes]) -> bytes:
        nonlocal number, written
        prefix, attributes, cells = row.groups(b"")
        number = _attribute(attributes, b"r") or number + 1
        if number not in added:
            return row[0]
        written += 1
        kept = _EMPTY_CELL.sub(lambda cell: cell[0] if column_number(cell[1]) < first else b"", cells)
        new = (
            _cell(prefix.decode(), f"{one}{number}", *cell) for one, *cell in zip(letters, *added[number], strict=True)
        )
        attributes = re.sub(rb"""\sspans=["'][^"']*["']""", b"", attributes)
        return b"<%brow%b>%b%b</%brow>" % (prefix, attributes, kept, "".join(new).encode(), prefix)

    sheet = _ROW.sub(extended, sheet)
    if written != len(added):
        raise CannotCopy
    extent = rb"""(dimension\s+ref=["'][A-Z0-9]+:)([A-Z]+)"""
    return re.sub(extent, lambda old: old[1] + max(old[2], letters[-1].encode(), key=column_number), sheet, count=1)


def _cell(prefix: str, place: str, value: str | float | None, style: int) -> str:
    """Text is an inline string, which no spreadsheet takes for a formula."""
    start = f'<{prefix}c r="{place}" s="{style}"'
    if value is None:
        return f"{start}/>"
    if not isinstance(value, str):
        return f"{start}><{prefix}v>{value!r}</{prefix}v></{prefix}c>"
    text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", escape(tidy(value)[: CELL_CHARACTERS // 2]))
    return f'{start} t="inlineStr"><{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is></{prefix}c>'


def _with_widths(sheet: bytes, first: int, headings: Sequence[Heading]) -> bytes:
    """Set the new columns' widths. Their earlier settings are removed, since those may hide them."""

    def widths(found: re.Match[bytes]) -> bytes:
        old, prefix = found.groups(b"")
        tags = [
            re.sub(rb"""\smax=["']([0-9]+)["']""", lambda last: b' max="%d"' % min(int(last[1]), first - 1), tag)
            + b"/>"
            for tag in re.findall(rb"<(?:\w+:)?col\s[^<>]*?(?=/?>)", old)
            if (_attribute(tag, b"min") or 0) < first
        ]
        for column, heading in enumerate(headings, first):
            tags.append(
                b'<%bcol min="%d" max="%d" width="%d" customWidth="1"/>' % (prefix, column, column, heading.width)
            )
        return b"<%bcols>%b</%bcols><%bsheetData>" % (prefix, b"".join(tags), prefix, prefix)

    return _WIDTHS.sub(widths, sheet, count=1)
