"""The header of a sheet whose rows are all equally wide, where width alone cannot tell it from the notes above."""

import re
from collections.abc import Collection
from itertools import zip_longest

from phanloai.sources.records import fold

_NUMBER = re.compile(r"[-+]?[0-9][0-9 .,/:%-]*")


def settle_header(rows: list[list[str]], index: int, names: Collection[str]) -> tuple[int, list[str]]:
    """The header's last row and its headings, given a table's first rows and the one that `find_header` chose."""
    if not {fold(name) for name in names}.intersection(map(fold, rows[index])):
        if (
            index
            and _filled(rows[index - 1]) >= _filled(rows[index]) > 1
            and _is_heading_row(rows[index - 1], rows[index:])
        ):
            index -= 1  # the rows end in more separators than the header does
        for later in range(index + 1, len(rows) - 1):
            if _filled(rows[later]) > _filled(rows[index]) + 1:
                index = later if _is_heading_row(rows[later], rows[later + 1 :]) else index
                break
    for upper in (index, index - 1):
        if 0 <= upper < len(rows) - 2 and _is_two_tiers(rows[upper], rows[upper + 1], rows[upper + 2 :]):
            return upper + 1, [low or high for high, low in zip_longest(rows[upper], rows[upper + 1], fillvalue="")]
    return index, rows[index]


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
