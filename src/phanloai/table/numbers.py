"""Numeric cells, with a decimal point or comma. A number that can be read two ways is never guessed."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phanloai.errors import InputError
from phanloai.table.sheet import Table
from phanloai.table.values import NO_VALUE

LARGEST = 1e100
"""Past this a square would overflow, so the cell counts as no number."""

_NO_NUMBER = sorted(NO_VALUE | {"na", "n.a.", "none", "-", "--", "–", "—", "?", ".", "\\n"})
_TWO_WAYS = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_DRESS = r"""(?i)^'|^="|"$|vn[dđ]|usd|eur|đồng|[đ\p{Sc}%\u200b]"""
_MACHINE_WRITTEN = 100


class Numbers(NamedTuple):
    values: NDArray[np.float64]
    """NaN where the cell is empty or not a number."""
    unreadable: NDArray[np.bool_]
    """Which cells hold something other than a number."""
    two_ways: int | None = None
    """The first cell that can be read two ways, if the column leaves it open."""

    def take(self, rows: NDArray[np.bool_]) -> "Numbers":
        return Numbers(self.values[rows], self.unreadable[rows])


def numbers(table: Table, column: str) -> Numbers:
    """The column's numbers. Call `settled` before relying on their values."""
    cells, known = table.cells[column], table.decimal_marks.get(column)
    values = cells.cast(pl.Float64, strict=False)
    filled = cells != ""
    scale = None
    if (values.is_null() & filled).any():
        filled = ~cells.str.to_lowercase().is_in(_NO_NUMBER)
        scale = np.where(cells.str.contains("%", literal=True).to_numpy(), 100, 1)
        cells = _undressed(cells)
        values = _read(cells, ".").fill_null(_read(cells, ","))
    two_ways, first_open = cells.str.contains(_TWO_WAYS), None
    for mark in ".,":
        doubtful = two_ways & cells.str.contains(mark, literal=True) if two_ways.any() else two_ways
        if not doubtful.any():
            continue
        is_decimal = mark == known if known else _is_decimal(mark, cells.filter(values.is_not_null()), table.separator)
        if is_decimal is None:
            first_open = doubtful.arg_true()[0]
        elif is_decimal != (mark == "."):
            values = _read(cells, ",").zip_with(doubtful, values)
    found = values.to_numpy() if scale is None else values.to_numpy() / scale
    usable = np.abs(found) <= LARGEST
    return Numbers(np.where(usable, found, np.nan), filled.to_numpy() & ~usable & ~_is_nan(values), first_open)


def settled(found: Numbers, table: Table, column: str) -> Numbers:
    """`found`, or InputError if one of its numbers can be read two ways."""
    if found.two_ways is None:
        return found
    cell = table.cells[column][found.two_ways]
    raise InputError(
        f"{table.place(column, found.two_ways)}: {cell!r} can be read two ways, as a fraction or as thousands."
        " Say which the decimal mark is, with --decimal point or --decimal comma."
    )


def _is_nan(values: pl.Series) -> NDArray[np.bool_]:
    return values.is_nan().fill_null(False).to_numpy()


def _undressed(cells: pl.Series) -> pl.Series:
    """Without currency, per cent sign and spaces between thousands, and with a plain minus sign."""
    if not cells.str.contains(r"[^-0-9.,]").any():
        return cells
    cells = cells.str.normalize("NFKC").str.replace_all(_DRESS, "").str.strip_chars()
    cells = cells.str.replace(r"^\((.+)\)$|^(.+)-$", "-${1}${2}").str.replace(r"^[-−–]\s*", "-")
    grouped = cells.str.contains(r"^[-+]?[0-9]{1,3}(?:[ '’][0-9]{3})+(?:[.,][0-9]+)?$")
    return cells.str.replace_all("[ '’]", "").zip_with(grouped, cells)


def _read(cells: pl.Series, decimal: str) -> pl.Series:
    """The numbers if `decimal` is the decimal mark and the other one parts thousands; null where that cannot be."""
    thousands = "," if decimal == "." else "."
    grouped = cells.str.contains(f"^[-+]?[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+(?:[{decimal}][0-9]*)?$")
    if grouped.any():
        cells = cells.str.replace_all(thousands, "", literal=True).zip_with(grouped, cells)
    return (cells if decimal == "." else cells.str.replace(",", ".", literal=True)).cast(pl.Float64, strict=False)


def _is_decimal(mark: str, cells: pl.Series, separator: str) -> bool | None:
    """What the column's other numbers show `mark` to be: 5.92 a decimal mark, 1.234.567 and 1.234,5 not."""
    plain = cells.filter(~cells.str.contains(_TWO_WAYS))
    as_thousands = plain.str.contains(f"[{mark}].*[.,]")
    as_decimal = plain.str.contains(mark, literal=True) & ~as_thousands
    if as_decimal.any() != as_thousands.any():
        return bool(as_decimal.any())
    # A program that writes CSV with three decimals leaves a long column in which, unlike prices, few end in 0.
    fixed = separator == "," and mark == "." and plain.is_empty() and len(cells) >= _MACHINE_WRITTEN
    return True if fixed and cells.str.ends_with("0").sum() < len(cells) / 4 else None
