"""Row numbers as people type and read them: `8-40, 45`."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phanloai.errors import SettingsError
from phanloai.strings import short

_RANGE = re.compile(r"([1-9][0-9]{0,9})(-([1-9][0-9]{0,9})?)?")
_NO_END = 10**10
_MOST_WRITTEN = 30


def parse_ranges(typed: str | None) -> list[range]:
    """`8-` runs to the last row."""
    ranges, text = [], re.sub(" ?[-–—:] ?", "-", " ".join((typed or "").split()))
    for part in re.findall("[^,; ]+", text):
        found = _RANGE.fullmatch(part)
        rows = found and range(int(found[1]), int(found[3] or (_NO_END if found[2] else found[1])) + 1)
        if not rows:
            raise SettingsError(
                f"{short(part)!r} is not a row or a range of rows. Give row numbers, such as 7 or 8-40.",
                vietnamese=f"{short(part)!r} không phải số dòng hay khoảng dòng. Hãy gõ số dòng, như 7 hoặc 8-40.",
            )
        ranges.append(rows)
    return ranges


def within(numbers: NDArray[np.int64], ranges: Sequence[range]) -> NDArray[np.bool_]:
    """Which of `numbers`, which ascend, are in any of `ranges`."""
    found = np.zeros(len(numbers), bool)
    for rows in ranges:
        found[slice(*np.searchsorted(numbers, [rows.start, rows.stop]))] = True
    return found


def write_ranges(numbers: Sequence[int] | NDArray[np.int64]) -> str:
    """`numbers` ascend. Of very many ranges, the middle ones become an ellipsis."""
    rows = np.asarray(numbers, np.int64)
    firsts, lasts = rows[np.diff(rows, prepend=-1) != 1], rows[np.diff(rows, append=-1) != 1]
    runs = [str(first) if first == last else f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True)]
    return ", ".join(runs if len(runs) <= _MOST_WRITTEN else [*runs[: _MOST_WRITTEN - 1], "…", runs[-1]])
