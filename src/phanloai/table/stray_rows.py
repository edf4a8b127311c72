"""Telling a table's records from its other rows: column numbers, group headings, totals, notes and signatures.

Words alone do not decide, as `Trung bình` is also a grade and `Cộng` a name. A row is compared with the table's
full rows, and stays if its cells are like theirs.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.reasons import Reason, ReasonCode
from phanloai.sources.header import NUMBER, numbers_the_columns
from phanloai.sources.records import fold
from phanloai.table.table import LeftOut, TextColumn
from phanloai.table.values import NO_VALUE, key_of

Mask = NDArray[np.bool_]

_RULED_LINE = re.compile(r"(?:[-=_`]{3,})?")
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_UNIT = re.compile(r"[^0-9?]{1,10}")
_FIGURE = re.compile(r"\W{0,2}[0-9][0-9 .,/:%+eE-]*\D{0,5}")
_CODE = re.compile(r"\S*[0-9]\S*")
_SURELY_TOTAL = re.compile(r"(?:t[ổo]ng c[ộo]ng|grand total|sub-?total)\b|(?:tổng|tổng số|total) ?(?::|$)")
_TOTAL = re.compile(
    r"(?:tổng(?! (?:công ty|cục|giám đốc))|tong|cộng(?! (?:tác|đồng|hòa|hoà))|(?:điểm )?(?:trung bình|tb)|bình quân"
    r"|t[ỷỉ] lệ|số lượng|cao nhất|thấp nhất|toàn (?:trường|khoa|khóa|lớp)|sum|average|mean|count|min|max)\b|.*\btotal\b"
)
_REMARK = re.compile(
    r"\W*(?:ghi chú|lưu ý|chú thích|nguồn|nơi nhận|danh sách|người (?:lập|duyệt|kiểm tra)|xác nhận|đã ký|ký\b.*\btên"
    r"|(?:phó )?(?:hiệu trưởng|giám đốc)|trưởng (?:phòng|khoa|ban)|kế toán trưởng"
    r"|notes?|source|signature|(?:prepared|approved) by)\b"
    r"|(?:lớp|khoa|khóa|ngành|nhóm|tổ|khối|trang|page|group|[ivx]+\.) \S"
    r"|.*\bngày\b.*\btháng\b.*\bnăm\b|[^:]{2,40}:(?: |$)"
)
_FULL = 0.75
"""A full row has at least this share of the cells that most rows have."""
_SAMPLE = 500
_LAST_ROWS = 30
_SHOWN = 100


def split_rows(
    columns: list[TextColumn], numbers: NDArray[np.int64], header: Sequence[list[str]], chosen: Mask, kept: Mask
) -> tuple[Mask, list[LeftOut]]:
    """Which rows are records, and why the others are not. Only `chosen` rows may be, and `kept` ones always are."""
    remaining, left_out = _written(columns), []

    def leave_out(code: ReasonCode, rows: NDArray[np.intp]) -> None:
        rows = rows[remaining[rows] & ~kept[rows]]
        if len(rows):
            remaining[rows] = False
            texts = [" · ".join(filter(None, _row(columns, row))) for row in rows[:_SHOWN]]
            left_out.append(LeftOut(Reason(code), numbers[rows].tolist(), texts))

    leave_out(ReasonCode.NOT_CHOSEN, np.flatnonzero(~chosen))
    leave_out(ReasonCode.HEADER_AGAIN, np.flatnonzero(_repeats(columns, header)))
    if len(first := np.flatnonzero(remaining)[:8]) > 1:
        top = [_row(columns, row) for row in first]
        for place in range(min(2, len(top) - 1)):
            if _are_column_numbers(top[place], top[-1]):
                leave_out(ReasonCode.COLUMN_NUMBERS, np.flatnonzero(_repeats(columns, [top[place]])))
            elif _are_units(top[place], top[-1] if numbers_the_columns(top[place + 1]) else top[place + 1]):
                leave_out(ReasonCode.UNITS, first[place : place + 1])
            else:
                break
    if len(columns) > 1 and remaining.any():
        for code, rows in _unlike_records(columns, numbers, remaining).items():
            leave_out(code, rows)
    return remaining, sorted(left_out, key=lambda found: found.rows[0])


def _row(columns: list[TextColumn], row: int) -> list[str]:
    return [column[row] for column in columns]


def _written(columns: list[TextColumn]) -> Mask:
    """Which rows are neither blank nor a ruled line."""
    written = np.zeros(len(columns[0]), bool)
    for column in columns:
        rest = np.flatnonzero(~written)
        written[rest] = ~(column.take(rest) if written.any() else column).matches(_RULED_LINE.fullmatch)
    return written


def _repeats(columns: list[TextColumn], originals: Sequence[list[str]]) -> Mask:
    """Which rows have all the filled cells of one of `originals`, as on each printed page."""
    found = np.zeros(len(columns[0]), bool)
    for original in originals:
        cells = [(column, cell) for column, cell in zip(columns, original, strict=False) if cell]
        if len(cells) < min(2, len(columns)):
            continue
        rows = np.flatnonzero((cells[0][0].texts == cells[0][1])[cells[0][0].codes])
        for column, cell in cells[1:]:
            rows = rows[column.take(rows).matches(lambda text, cell=cell: fold(text) == fold(cell))]  # type: ignore[misc]
        found[rows] = True
    return found


def _are_column_numbers(row: list[str], record: list[str]) -> bool:
    """In a table of small whole numbers, `1 2 3` may be a record."""
    is_unlike = (
        cell and under and (cell.isdigit() != under.isdigit() or len(under) > len(cell) + 2 or cell[0] in "([")
        for cell, under in zip(row, record, strict=True)
    )
    return numbers_the_columns(row) and (any(is_unlike) or sum(map(bool, row)) > 7)


def _are_units(row: list[str], below: list[str]) -> bool:
    """Whether each filled cell is like `kg` or `-` and is above a number, or is like `(kg)`."""
    is_group_heading = bool(row[0]) and not any(row[2:]) and len(row) > 2
    return not is_group_heading and all(
        _BRACKETED.fullmatch(cell) or (_UNIT.fullmatch(cell) and under[-1:].isdigit() and key_of(cell) not in NO_VALUE)
        for cell, under in zip(row, below, strict=True)
        if cell
    )


class _Likeness(NamedTuple):
    """For each doubtful row, counts of its cells."""

    like: NDArray[np.int64]
    """Numbers under numbers, and values that full rows have too. A name is neither like nor unlike."""
    unlike: NDArray[np.int64]
    known_words: NDArray[np.int64]
    """Those of `like` that are words."""
    missing_words: NDArray[np.int64]
    """Empty cells or numbers, where nearly every full row has words or a code."""
    keys: NDArray[np.int64]
    """Serial numbers and codes, in columns that have a different one in each row."""
    false_keys: NDArray[np.int64]
    """Other text in those columns."""


def _unlike_records(
    columns: list[TextColumn], numbers: NDArray[np.int64], remaining: Mask
) -> dict[ReasonCode, NDArray[np.intp]]:
    is_full, rows = _full_rows(columns, remaining), np.flatnonzero(remaining)
    is_doubtful = remaining & ~is_full
    is_doubtful[rows[-_LAST_ROWS:]] = True
    for column in columns[:3]:
        is_doubtful |= remaining & column.matches(lambda text: text[:1] in "TCtc" and _says(_TOTAL)(text))
    doubtful = np.flatnonzero(is_doubtful)
    cells = [column.take(doubtful) for column in columns]
    found, has_keys = _likeness(columns, cells, is_full, is_full[doubtful])
    filled = sum(column.matches(bool).astype(np.int64) for column in cells)
    is_short, has_key = ~is_full[doubtful], found.keys > found.false_keys

    has_only_figures = ~np.any(
        [one.matches(lambda text: text and not _FIGURE.fullmatch(text)) for one in cells], axis=0
    )
    is_total = ~has_key & (
        (_starts_with(cells, _SURELY_TOTAL) & ((found.known_words == 0) | (found.missing_words > 0)))
        | (_starts_with(cells, _TOTAL) & (found.missing_words > 0) & (found.known_words < found.missing_words))
        | (has_only_figures & has_keys & (found.keys == 0) & (found.missing_words > 1) & (found.like > 0))
    )
    is_remark = _starts_with(cells, _REMARK)
    is_note = ~has_key & (
        ((found.like == 0) & ((is_remark & (is_short | (found.unlike > 0))) | (has_keys & is_short)))
        | (is_short & (found.known_words == 0) & (found.false_keys > 0) & (found.like <= 1))
        | ((found.like == 0) & (filled == 1) & (found.unlike > 0) & cells[0].matches(bool) & (len(columns) > 2))
    )
    is_record = remaining.copy()
    is_record[doubtful] = ~is_total & ~is_note & (has_key | (found.like > found.unlike))
    if not is_record.any():
        return {}
    # Below the last record, a blank line or a total starts the footer. There, a row needs more to stay.
    is_below = doubtful > np.flatnonzero(is_record)[-1]
    follows_blank = (np.diff(numbers, prepend=0)[doubtful] > 1) | ~remaining[doubtful - 1]
    in_footer = np.maximum.accumulate(is_below & (is_total | is_note | (follows_blank & is_short)))
    is_footer = in_footer & ~is_total & (is_note | (found.unlike > 0) | (found.like == 0))
    return {
        ReasonCode.TOTAL: doubtful[is_total],
        ReasonCode.FOOTER: doubtful[is_footer],
        ReasonCode.GROUP_HEADING: doubtful[is_note],
    }


def _full_rows(columns: list[TextColumn], remaining: Mask) -> Mask:
    """Footers may outnumber the records of a short table, so the fuller rows say which columns are usually filled."""
    filled = [column.texts.astype(bool)[column.codes] for column in columns]
    counts = np.sum(filled, axis=0, dtype=np.int16) * remaining
    is_fuller = counts > counts.max() / 2
    usual = [one for one in filled if np.count_nonzero(one & is_fuller) > np.count_nonzero(is_fuller) / 2]
    return remaining & (np.sum(usual, axis=0, dtype=np.int16) >= _FULL * len(usual))


def _likeness(
    columns: list[TextColumn], doubtful: list[TextColumn], is_full: Mask, doubtful_is_full: Mask
) -> tuple[_Likeness, bool]:
    """And whether the table has a column of serial numbers or codes."""
    found, has_keys = _Likeness(*np.zeros((6, len(doubtful_is_full)), np.int64)), False
    full = np.flatnonzero(is_full)
    full = full[:: len(full) // _SAMPLE + 1]
    for place, (column, cells) in enumerate(zip(columns, doubtful, strict=True)):
        sample = [text for text in column[full] if text]
        if not sample:
            continue
        is_filled, is_usual = cells.matches(bool), len(sample) > 0.8 * len(full)
        is_figure, distinct = cells.matches(_FIGURE.fullmatch), len(set(sample))
        if place < 3 and is_usual and _are_keys(sample):
            has_keys, is_key = True, cells.matches(_CODE.fullmatch) & ~cells.matches(lambda text: "," in text)
            found.keys[:] += is_key
            found.false_keys[:] += is_filled & ~is_key
            found.missing_words[:] += ~is_key
        elif _share(sample, _FIGURE) > 0.5:
            found.like[:] += is_figure
            found.unlike[:] += is_filled & ~is_figure
        else:
            found.missing_words[:] += is_usual & (~is_filled | is_figure)
            if distinct <= max(len(sample) / 2, 1):
                is_known = is_filled & (_counts_in(column, is_full, cells) > doubtful_is_full)
                found.like[:] += is_known
                found.known_words[:] += is_known
                found.unlike[:] += is_filled & ~is_known
    return found, has_keys


def _are_keys(sample: list[str]) -> bool:
    """Whether they count up, perhaps from 1 again in each group, or are distinct codes of about one length."""
    if len(sample) < 3:
        return False
    counted = [int(text) for text in sample if text.isdecimal() and len(text) < 10]
    if len(counted) > 0.8 * len(sample) and (steps := np.diff(counted)).size and (steps > 0).mean() > 0.75:
        return bool(np.median(steps) == 1 or (steps > 0).all())
    codes = {text for text in sample if len(text) > 3 and _CODE.fullmatch(text) and not re.search("[.,/%]", text)}
    is_amount = _share(sample, NUMBER) > 0.5 and len({len(code) for code in codes}) > 1
    return len(codes) > 0.8 * len(sample) and not is_amount


def _share(sample: list[str], pattern: re.Pattern[str]) -> float:
    return sum(map(bool, map(pattern.fullmatch, sample))) / len(sample)


def _counts_in(column: TextColumn, rows: Mask, cells: TextColumn) -> NDArray[np.int64]:
    """For each of `cells`, how many of these `rows` of its column have the same text."""
    counts = dict(zip(column.texts, np.bincount(column.codes[rows], minlength=len(column.texts)), strict=True))
    return np.array([counts[text] for text in cells.texts], np.int64)[cells.codes]


def _says(pattern: re.Pattern[str]) -> Callable[[str], object]:
    return lambda text: pattern.match(unicodedata.normalize("NFC", text[:200]).lower())


def _starts_with(cells: list[TextColumn], pattern: re.Pattern[str]) -> Mask:
    """Whether each row's first filled cell starts with these words."""
    found, is_open = np.zeros(len(cells[0]), bool), np.ones(len(cells[0]), bool)
    for column in cells:
        if len(rows := np.flatnonzero(is_open)):
            rest = column.take(rows)
            found[rows], is_open[rows] = rest.matches(_says(pattern)), ~rest.matches(bool)
    return found
