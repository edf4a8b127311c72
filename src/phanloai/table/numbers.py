"""Numeric cells, with a decimal point or comma. A number that can be read two ways is never guessed."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.table.advice import Advice, TableError
from phanloai.table.table import Table, TextColumn
from phanloai.table.values import NO_VALUE, Categories

LARGEST = 1e100
"""Past this a square would overflow, so the cell counts as no number."""

_NO_NUMBER = NO_VALUE | {"na", "n.a.", "none", "-", "--", "–", "—", "?", ".", "\\n"}
_TWO_WAYS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_NOT_PLAIN = re.compile(r"[^-0-9.,]|.-$")
_UNITS = re.compile(r"""^'|^="|"$|vn[dđ]|usd|eur|đồng|[đ$¢-¥฿៛\u20a0-\u20cf%\u200b]""", re.IGNORECASE)
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-|[-−–]\s*(.+)")
_SPACED = re.compile(r"[-+]?[0-9]{1,3}(?:[ '’][0-9]{3})+(?:[.,][0-9]+)?")
_GROUPED = {mark: re.compile(f"[-+]?[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+(?:[^0-9{mark}][0-9]*)?") for mark in ".,"}
_MACHINE_WRITTEN = 100
_PERCENTAGE_HEADING = re.compile(r"%|t[ỷỉ] lệ|phần trăm|chuyên cần|percent|attendance", re.IGNORECASE)


class Numbers(NamedTuple):
    values: NDArray[np.float64]
    """NaN where the cell is empty or not a number."""
    unreadable: NDArray[np.bool_]
    """Which cells hold something other than a number."""
    two_ways: int | None = None
    """The first cell that can be read two ways, if the column leaves it open."""
    is_mixed: bool = False
    """Whether these are percentages, some typed as 95 and some as 95% or 0.95. All are fractions by now."""

    def take(self, rows: NDArray[np.bool_]) -> "Numbers":
        return Numbers(self.values[rows], self.unreadable[rows], is_mixed=self.is_mixed)


Cells = Categories | Numbers


def numbers(table: Table, column: str) -> Numbers:
    """The column's numbers. Call `settled` before relying on their values."""
    cells, known = table.cells[column], table.decimal_marks.get(column)
    texts = [_plain(text) if _NOT_PLAIN.search(text) else text for text in cells.texts]
    values = np.array([value if (value := _read(text, ".")) == value else _read(text, ",") for text in texts])
    two_ways, first_open = [place for place, text in enumerate(texts) if _TWO_WAYS.fullmatch(text)], None
    for mark in ".,":
        if not (doubtful := [place for place in two_ways if mark in texts[place]]):
            continue
        readable = TextColumn(np.array(texts, object), cells.codes).take(~np.isnan(values)[cells.codes])
        is_decimal = mark == known if known else _is_decimal(mark, readable, table.separator)
        if is_decimal is None:
            first_open = int(np.isin(cells.codes, doubtful).argmax())
        elif is_decimal != (mark == "."):
            values[doubtful] = [_read(texts[place], ",") for place in doubtful]
    values /= [100 if "%" in text else 1 for text in cells.texts]
    unusable = ~(np.abs(values) <= LARGEST)
    values[unusable] = np.nan
    unusable[unusable] = [text.lower() not in _NO_NUMBER for text in cells.texts[unusable]]
    return Numbers(values[cells.codes], unusable[cells.codes], first_open)


def settled(found: Cells, table: Table, column: str) -> Cells:
    """`found`, or InputError if it has a number that can be read two ways."""
    if not isinstance(found, Numbers) or found.two_ways is None:
        return found
    cell = table.cells[column][found.two_ways]
    place, vietnamese_place = table.place(column, found.two_ways)
    raise TableError(
        f"{place}: {cell!r} can be read two ways, as a fraction or as thousands.",
        f"{vietnamese_place}: {cell!r} có thể là số thập phân, cũng có thể là hàng nghìn.",
        Advice.DECIMAL,
    )


def on_one_scale(found: Numbers, table: Table, column: str) -> Numbers:
    """`found`, with 95 as 0.95 if the column's other cells are percentages like 95% or 0.95."""
    values, cells = found.values, table.cells[column]
    has_signs = "%" in "".join(cells.texts)
    if not (has_signs or _PERCENTAGE_HEADING.search(column)):
        return found
    large = values[(values > 1) & ~has_per_cent_sign(cells)]
    if not len(large) or large.max() > 100:
        return found
    if not has_signs and (large.min() < 10 or not ((values > 0.1) & (values < 1)).any()):
        return found
    return as_fractions(found, cells)


def as_fractions(found: Numbers, cells: TextColumn) -> Numbers:
    values = np.where((found.values > 1) & ~has_per_cent_sign(cells), found.values / 100, found.values)
    return found._replace(values=values, is_mixed=True)


def has_per_cent_sign(cells: TextColumn) -> NDArray[np.bool_]:
    return cells.matches(lambda text: "%" in text)


def _plain(text: str) -> str:
    """Without currency, per cent sign and spaces between thousands, and with a plain minus sign."""
    text = _UNITS.sub("", unicodedata.normalize("NFKC", text)).strip()
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2] or negative[3]).lstrip()
    return re.sub("[ '’]", "", text) if _SPACED.fullmatch(text) else text


def _read(text: str, decimal: str) -> float:
    """The number if `decimal` is the decimal mark and the other one separates thousands; NaN where that cannot be."""
    thousands = "," if decimal == "." else "."
    if thousands in text and _GROUPED[thousands].fullmatch(text):
        text = text.replace(thousands, "")
    try:
        return np.nan if "_" in text else float(text.replace(decimal, "."))
    except ValueError:
        return np.nan


def _is_decimal(mark: str, cells: TextColumn, separator: str) -> bool | None:
    """What the column's other numbers show `mark` to be: 5.92 a decimal mark, 1.234.567 and 1.234,5 not."""
    clear = [text for text in cells.texts if not _TWO_WAYS.fullmatch(text)]
    is_last_mark = {not re.search("[.,]", text.partition(mark)[2]) for text in clear if mark in text}
    if len(is_last_mark) == 1:
        return is_last_mark.pop()
    # A program that writes CSV with three decimals leaves a long column in which, unlike prices, few end in 0.
    fixed = separator == "," and mark == "." and not clear and len(cells) >= _MACHINE_WRITTEN
    return True if fixed and cells.matches(lambda text: text.endswith("0")).mean() < 1 / 4 else None
