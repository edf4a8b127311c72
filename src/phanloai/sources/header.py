"""Finding a table's header among its first rows, below any letterhead, title and notes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from phanloai.sources.records import fold
from phanloai.strings import tidy

NUMBER = re.compile(r"[-+]?[0-9][0-9 .,/:%-]*")
"""A cell that is a number or a date, in any spelling."""

_LETTERHEAD = re.compile(r"cộng h(?:òa|oà) (?:xã hội|xhcn)|độc lập\W+tự do", re.IGNORECASE)
_LABELLED = re.compile(r"[^:]{1,30}:(?: .*)?")
_COLUMN_NUMBER = re.compile(r"[-(\[]?([0-9]{1,3}|[A-Za-z])[a-z]?[)\]]?(?: ?=.*)?")
_MOST_TIERS = 4

Rows = Sequence[list[str]]


class Header(NamedTuple):
    fit: tuple[int, ...]
    """A score for comparing readings of one file, such as with different separators. Larger is better."""
    rows: int
    """The number of rows from the top of the file to the end of the header."""
    headings: list[str]
    """One name for each column. The list is empty if all the rows are empty."""
    tiers: Rows = ()
    """The header's own rows. There are several where a heading covers a group of columns."""


def find_header(rows: Rows, names: Collection[str], chosen: range | None = None) -> Header:
    """The row or rows just above the data, unless another holds more of `names`. `chosen` are places in `rows`."""
    wanted, widths = {fold(name) for name in names}, Counter(len(row) for row in rows if any(row))
    fits = [
        (_named([row], wanted), _filled(row) > 1, widths[len(row)], -index, len(row))
        for index, row in enumerate(rows)
        if any(row)
    ]
    if not fits:
        return Header((), len(rows), [])
    fit = max(fits)
    if chosen is not None:
        tiers = [rows[index] for index in chosen if 0 <= index < len(rows)]
        return Header(fit, chosen.stop, _joined(tiers) if any(map(any, tiers)) else [], tiers)
    first_of_usual_width = -max(one[1:] for one in fits)[2]
    header = _with_tiers(rows, _below_notes(rows, first_of_usual_width), fit)
    return header if count_named(header, names) >= fit[0] else _with_tiers(rows, -fit[3], fit)


def count_named(header: Header, names: Collection[str]) -> int:
    """How many of `names` are among its headings, with or without the group heading above them."""
    return _named([header.headings, *header.tiers], {fold(name) for name in names})


def numbers_the_columns(row: Sequence[str]) -> bool:
    """Whether it is like `(1) (2) (3)`, or `A B 1 2 3=1+2`. Excel turns a typed `(1)` into -1."""
    found = [_COLUMN_NUMBER.fullmatch(cell) for cell in row if cell]
    marks = [match[1] for match in found if match]
    numbers, letters = [int(mark) for mark in marks if mark.isdigit()], [ord(mark) for mark in marks if mark.isalpha()]
    steps = [after - before for run in (numbers, letters) for before, after in pairwise(run)]
    in_order = min(steps, default=0) >= 0 and steps.count(1) > 0.7 * len(steps)
    return len(marks) == len(found) and in_order and min(numbers, default=1) <= 2


def _below_notes(rows: Rows, index: int) -> int:
    """Where all rows are equally wide, as in a workbook, width alone cannot tell the header from the notes above."""
    if (
        index
        and _filled(rows[index - 1]) >= _filled(rows[index]) > 1
        and _is_heading_row(rows[index - 1], rows[index:])
    ):
        index -= 1  # the rows end in more separators than the header does
    most = max(map(_filled, rows))
    columns = list(zip_longest(*(row for row in rows if _filled(row) > most / 2), fillvalue=""))
    used = [place for place, cells in enumerate(columns) if _filled(cells) > len(cells) / 2]
    covered = [sum(place < len(row) and bool(row[place]) for place in used) for row in rows]
    has_numbers = any(NUMBER.fullmatch(cell) for cells in columns for cell in cells)
    if not has_numbers and covered[index] == len(used) and not _is_note(rows[index]):
        return index
    for later in range(index + 1, len(rows) - 1):
        row, below, gain = rows[later], rows[later + 1 :], covered[later] - covered[index]
        if _filled(row) < 2 or _is_note(row):
            continue
        is_heading, over_numbers = _is_heading_row(row, below), _share_over_numbers(row, below)
        if _is_note(rows[index]):
            is_better = is_heading or over_numbers > 0
        elif is_heading or over_numbers > 0.5:
            is_apart = row[0][:1] not in ("-", "(") and (index > 0 or later > 1 or _filled(rows[0]) > covered[0])
            is_better = gain > 1 or (over_numbers == 1 and (gain > 0 or (gain == 0 and is_apart and is_heading)))
        else:  # its headings may be years, or the days of a month
            is_better = gain > 1 and covered[index] <= len(used) / 2 and over_numbers > 0
        if is_better:
            index = later
        elif not is_heading and covered[later] > len(used) / 2:
            break
    return index


def _with_tiers(rows: Rows, index: int, fit: tuple[int, ...]) -> Header:
    start, stop = index, index + 1
    while stop - start < _MOST_TIERS and stop < len(rows) - 1:
        if not _is_two_tiers(_lowest(rows[start:stop]), rows[stop], rows[stop + 1 :]):
            break
        stop += 1
    while stop - start < _MOST_TIERS and start:
        if not _is_two_tiers(rows[start - 1], _lowest(rows[start:stop]), rows[stop:]):
            break
        start -= 1
    tiers = rows[start:stop]
    headings, last = _joined(tiers), tiers[-1]
    if len(tiers) > 1 and _filled(last) == _filled(headings):  # the last row names every column, so groups are titles
        counts = Counter(last)
        headings = [whole if counts[own] > 1 else own for whole, own in zip_longest(headings, last, fillvalue="")]
    return Header(fit, stop, headings, [last] if headings == last else tiers)


def _joined(tiers: Rows) -> list[str]:
    """`Học kỳ 1` over `Điểm` and `Nợ` gives `Học kỳ 1 Điểm` and `Học kỳ 1 Nợ`.

    A group's heading is written only above its first column.
    """
    names, left = [], [""] * len(tiers)
    for cells in zip_longest(*tiers, fillvalue=""):
        own = next((tier for tier, cell in enumerate(cells) if cell), 0)
        left = [*left[:own], *cells[own:]]
        names.append(" ".join(dict.fromkeys(filter(None, left))))
    return names


def _lowest(tiers: Rows) -> list[str]:
    return [next(filter(None, reversed(cells)), "") for cells in zip_longest(*tiers, fillvalue="")]


def _named(rows: Rows, wanted: set[str]) -> int:
    return len(wanted.intersection(fold(cell) for row in rows for cell in row if len(cell) < 200))


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _is_note(row: list[str]) -> bool:
    """Whether it is a letterhead, a line such as `Khoa: … Lớp: …`, or the columns' numbers."""
    cells = [tidy(cell[:200]) for cell in row if cell]
    labels = sum(2 if cell.endswith(":") else 1 for cell in cells if _LABELLED.fullmatch(cell))
    return labels > len(cells) / 2 or any(map(_LETTERHEAD.match, cells)) or (len(cells) > 2 and _is_numbering(cells))


def _is_numbering(cells: list[str]) -> bool:
    return numbers_the_columns(cells) and not cells[-1].isalpha()


def _is_heading_row(row: list[str], below: Rows) -> bool:
    """Whether it holds no number, and nothing that its column holds again."""
    others = (other for other in below if sum(map(str.__eq__, row, other)) < min(len(row), len(other)))
    repeats = (cell and cell == under for other in others for cell, under in zip(row, other, strict=False))
    return not any(map(NUMBER.fullmatch, row)) and not any(repeats)


def _over_numbers(row: list[str], below: Rows) -> list[str]:
    """Its cells in the columns that are numbers below it."""
    return [
        cell
        for cell, *under in zip_longest(row, *below[:12], fillvalue="")
        if sum(map(bool, map(NUMBER.fullmatch, under))) > _filled(under) / 2
    ]


def _share_over_numbers(row: list[str], below: Rows) -> float:
    """Of the columns of numbers below it, the share in which it has words."""
    cells = _over_numbers(row, below)
    return sum(bool(cell) and not NUMBER.fullmatch(cell) for cell in cells) / max(len(cells), 1)


def _is_two_tiers(upper: list[str], lower: list[str], below: Rows) -> bool:
    """Whether `upper` has headings over groups of columns, as `Điểm` over `Toán` and `Văn` in `lower`."""
    if _filled(upper) < 2 or _is_note(upper) or upper == lower:
        return False
    tiers = list(zip_longest(upper, lower, fillvalue=""))
    lefts = ["", *upper, *[""] * len(lower)]
    continued = [bool(low) and high in ("", left) for (high, low), left in zip(tiers, lefts, strict=False)]
    has_tall_heading = any(low in ("", high) for high, low in tiers if high)
    twins = Counter(filter(None, lower))
    above_twins = [high for high, low in tiers if twins[low] > 1 and low[0].isupper()]
    if above_twins and all(above_twins) and _is_heading_row(lower, below) and _share_over_numbers(lower, below):
        return True  # the upper row tells apart columns of one name
    is_wrapped = has_tall_heading and any(map(str.islower, lower)) and _filled(lower) > 2
    if is_wrapped and _is_heading_row(lower, below) and 0 < _filled(_over_numbers(lower, below)) < _filled(lower):
        return True  # `Tín chỉ` over `nợ`. Units, by contrast, are over numbers alone
    if not any(continued) or not (has_tall_heading or sum(continued) > 1):
        return False
    only_groups = all(low in ("", high) or any(continued[place : place + 2]) for place, (high, low) in enumerate(tiers))
    if not any(map(NUMBER.fullmatch, lower)):
        is_over_numbers = has_tall_heading and not continued[0] and _share_over_numbers(lower, below) > 0
        return is_over_numbers or (only_groups and _is_heading_row(lower, below))
    # `Học kỳ` over 1 and 2, or `Năm` over 2023 and 2024
    numbers = [int(low) for low in lower if low.isdecimal() and len(low) < 5]
    in_order = len(numbers) > 1 and all(after in (before + 1, numbers[0]) for before, after in pairwise(numbers))
    return only_groups and has_tall_heading and in_order
