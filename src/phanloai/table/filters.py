"""Extending a sheet's filter to the added columns. Otherwise Excel would sort the rows without their answers."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from phanloai.sources.workbook import column_number

_FILTER = re.compile(rb"""(<(?:\w+:)?autoFilter\s[^<>]*?\bref=["'])([A-Z0-9]+:[A-Z0-9]+)""")
_LAST_COLUMN = re.compile(r"(?<![A-Z])[A-Z]+(?=\$?[0-9]+$)")


class Widening(NamedTuple):
    sheet_place: int
    heading_row: int
    """Where the added headings are."""
    old_end: str
    new_end: str
    """The letters of the sheet's last column, before and after."""

    def widened_filter(self, sheet: bytes) -> bytes:
        return _FILTER.sub(lambda found: found[1] + self._widened(found[2].decode()).encode(), sheet)

    def widen_filter_name(self, book: Any) -> None:
        """The workbook has the filter's range again, under a hidden name."""
        for name in book.iter("{*}definedName"):
            if name.get("name") == "_xlnm._FilterDatabase" and name.get("localSheetId") == str(self.sheet_place):
                name.text = self._widened(name.text or "")

    def widened_table(self, table: Any, headings: Sequence[str]) -> Any:
        """Each column of an Excel table needs a heading cell, so it grows only if the new headings are beside it."""
        adjoins = re.fullmatch(f"[A-Z]+{self.heading_row}:{self.old_end}[0-9]+", table.get("ref", ""))
        if not adjoins or table.get("headerRowCount") == "0" or table.get("tableType"):
            return table
        for element in (table, *table.iterfind("{*}autoFilter")):
            element.set("ref", self._widened(element.get("ref", "")))
        columns = next(table.iter("{*}tableColumns"))
        for number, heading in enumerate(headings, max(int(column.get("id")) for column in columns) + 1):
            columns.append(columns.makeelement(columns[0].tag, id=str(number), name=heading))
        columns.set("count", str(len(columns)))
        return table

    def _widened(self, cells: str) -> str:
        """`A4:H85` as `A4:K85`."""
        new_end = column_number(self.new_end.encode())
        return _LAST_COLUMN.sub(lambda old: old[0] if column_number(old[0].encode()) > new_end else self.new_end, cells)
