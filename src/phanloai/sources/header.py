"""Finding a table's header among its first rows, below any title and notes."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import zip_longest
from typing import NamedTuple

from phanloai.sources.records import fold

_NUMBER = re.compile(r"[-+]?[0-9][0-9 .,/:%-]*")


class Header(NamedTuple):
    fit: tuple[int, ...]
    """Larger for the likelier reading of a file, as under the right separator."""
    rows: int
    """How many rows it and those above it take."""
    headings: list[str]
    """Empty where all the rows are."""


def find_header(rows: list[list[str]], names: Collection[str]) -> Header:
    """The row that holds most of `names`; failing that, the first one of the table's usual width."""
    wanted, widths = {fold(name) for name in names}, Counter(len(row) for row in rows if any(row))
    fits = [
        (_named(row, wanted), _filled(row) > 1, widths[len(row)], -index, len(row))
        for index, row in enumerate(rows)
        if any(row)
    ]
    if not fits:
        return Header((), len(rows), [])
    fit = max(fits)
    index = -fit[3] if fit[0] else _below_notes(rows, -fit[3])
    for upper in (index, index - 1):
        if 0 <= upper < len(rows) - 2 and _is_two_tiers(rows[upper], rows[upper + 1], rows[upper + 2 :]):
            headings = [low or high for high, low in zip_longest(rows[upper], rows[upper + 1], fillvalue="")]
            if _named(headings, wanted) >= fit[0]:
                return Header(fit, upper + 2, headings)
    return Header(fit, index + 1, rows[index])


def _below_notes(rows: list[list[str]], index: int) -> int:
    """Where all rows are equally wide, as in a workbook, width alone cannot tell the header from the notes above."""
    if (
        index
        and _filled(rows[index - 1]) >= _filled(rows[index]) > 1
        and _is_heading_row(rows[index - 1], rows[index:])
    ):
        index -= 1  # the rows end in more separators than the header does
    for later in range(index + 1, len(rows) - 1):
        if _filled(rows[later]) > _filled(rows[index]) + 1:
            return later if _is_heading_row(rows[later], rows[later + 1 :]) else index
    return index


def _named(row: list[str], wanted: set[str]) -> int:
    return len(wanted.intersection(fold(cell) for cell in row if len(cell) < 200))


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_heading_row(row: list[str], below: list[list[str]]) -> bool:
    """Whether it holds no number, and nothing that its column holds again."""
    repeats = (
        cell and cell == under for other in below if other != row for cell, under in zip(row, other, strict=False)
    )
    return not any(map(_NUMBER.fullmatch, row)) and not any(repeats)


def _is_two_tiers(upper: list[str], lower: list[str], below: list[list[str]]) -> bool:
    """Whether `upper` has headings over groups of columns, as `Điểm` over `Toán` and `Văn` in `lower`."""
    tiers = list(zip_longest(upper, lower, fillvalue=""))
    continued = [bool(low and not high) for high, low in tiers]
    return (
        _filled(upper) > 1
        and any(continued)
        and all(low in ("", high) or any(continued[place : place + 2]) for place, (high, low) in enumerate(tiers))
        and (sum(continued) > 1 or any(low in ("", high) for high, low in tiers if high))
        and _is_heading_row(lower, below)
    )
