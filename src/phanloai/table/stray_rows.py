"""Telling a table's records from its other rows: column numbers, group headings, totals, notes and signatures.

Words alone do not decide, as `Trung bình` is also a grade and `Cộng` a name. A row is compared with the table's
full rows, and stays if its cells are like theirs.
"""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from phanloai.reasons import Reason, ReasonCode
from phanloai.sources.header import NUMBER, numbers_the_columns
from phanloai.sources.records import fold
from phanloai.strings import tidy
from phanloai.table.likeness import Likeness, Mask, full_rows
from phanloai.table.table import LeftOut, TextColumn
from phanloai.table.values import NO_VALUE, key_of

_RULED_LINE = re.compile(r"(?:[-=_`]{3,})?")
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_UNIT = re.compile(r"[^0-9?]{1,10}")
_SERIAL = re.compile(r"[1-9][0-9]{0,3}")
_YEAR = re.compile(r"20[0-9]{2}")
_ALSO_A_NAME = re.compile(r"(?:tổng|cộng)$")
_TOTAL = re.compile(
    r"(?:t[ổo]ng c[ộo]ng|grand total|sub-?total)\b|(?:tổng|cộng|total) ?(?:[:(0-9]|$)"
    r"|(?:tổng|cộng) (?:số|chung|hợp|điểm|tiền|toàn|lớp|khoa|khóa|ngành|nhóm|tổ|khối|trang|tháng|quý|năm|[ivx]+$)\b"
)
_STATISTIC = re.compile(
    r"(?:(?:điểm )?(?:trung bình|tb)|bình quân|t[ỷỉ] lệ|số lượng|cao nhất|thấp nhất|toàn (?:trường|khoa|khóa|lớp)"
    r"|sum|average|mean|count|min|max)\b|.*\btotal\b"
)
_REMARK = re.compile(
    r"\W*(?:ghi chú|lưu ý|chú thích|nguồn|nơi nhận|danh sách|người (?:lập|duyệt|kiểm tra)|xác nhận|đã ký|ký\b.*\btên"
    r"|(?:phó )?(?:hiệu trưởng|giám đốc)|trưởng (?:phòng|khoa|ban)|kế toán trưởng"
    r"|notes?|source|signature|(?:prepared|approved) by)\b"
    r"|(?:lớp|khoa|khóa|ngành|nhóm|tổ|khối|trang|page|group) \S|[ivx]+(?:\.|$)|[a-h]\.?$"
    r"|.*\bngày\b.*\btháng\b.*\bnăm\b|[^:]{2,40}:(?: |$)"
)
_LAST_ROWS = 30
_FEW_ROWS = 8
_SHOWN = 100


def split_rows(
    columns: list[TextColumn], numbers: NDArray[np.int64], header: Sequence[list[str]], chosen: Mask, kept: Mask
) -> tuple[Mask, list[LeftOut]]:
    """Which rows are records, and why the others are not. Only `chosen` or `kept` rows can be records."""
    remaining, left_out = _written(columns), []

    def leave_out(code: ReasonCode, rows: NDArray[np.intp]) -> None:
        rows = rows[remaining[rows] & ~kept[rows]]
        if len(rows):
            remaining[rows] = False
            texts = [" · ".join(filter(None, _row(columns, row))) for row in rows[:_SHOWN]]
            left_out.append(LeftOut(Reason(code), numbers[rows].tolist(), texts))

    leave_out(ReasonCode.NOT_CHOSEN, np.flatnonzero(~chosen))
    leave_out(ReasonCode.HEADER_AGAIN, np.flatnonzero(_repeats(columns, header)))
    leave_out(ReasonCode.OTHER_TABLE, _other_tables(columns, numbers, header, remaining))
    if len(first := np.flatnonzero(remaining)[:8]) > 1:
        top = [_row(columns, row) for row in first]
        for place in range(min(2, len(top) - 1)):
            if _are_column_numbers(top[place], top[-1]):
                leave_out(ReasonCode.COLUMN_NUMBERS, np.flatnonzero(_repeats(columns, [top[place]])))
            elif _are_units(top[place], top[-1] if numbers_the_columns(top[place + 1]) else top[place + 1]):
                leave_out(ReasonCode.UNITS, first[place : place + 1])
            else:
                break
    used = [column for column in columns if any(column.texts)]
    if len(used) > 1 and remaining.any():
        for code, rows in _unlike_records(used, numbers, remaining).items():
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
            rows = rows[_same_as(column.take(rows), cell)]
        found[rows] = True
    return found


def _same_as(column: TextColumn, cell: str) -> Mask:
    return column.matches(lambda text: fold(text) == fold(cell))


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


def _other_tables(
    columns: list[TextColumn], numbers: NDArray[np.int64], header: Sequence[list[str]], remaining: Mask
) -> NDArray[np.intp]:
    """The rows from each row of other headings down to the next gap, unless they are more of the same records."""
    follows_gap, places = (np.diff(numbers, prepend=0) > 1) | ~np.roll(remaining, 1), np.arange(len(numbers))
    if not len(starts := _possible_headers(columns, remaining, follows_gap)):
        return starts
    is_full, own_headings = full_rows(columns, remaining & (places < starts[0])), set(map(fold, chain(*header))) - {""}
    top, under = Likeness(columns, starts, is_full), Likeness(columns, starts + 1, is_full)
    is_header = (top.unlike + top.false_keys > 1) & (top.known_words == 0) & (top.words > 1) & ~top.has_key
    has_own_heading = np.any([one.matches(lambda text: fold(text) in own_headings) for one in top.cells], axis=0)
    misfits, is_wide = under.unlike + under.false_keys, under.filled > 0.7 * len(columns)
    is_over_record = (misfits == 0) | (is_wide & (under.known_words > 0) & (under.like >= misfits))
    starts = starts[is_header & (has_own_heading | ~is_over_record) & ~_starts_with(top.cells, _REMARK)]
    last_start = np.maximum.accumulate(np.where(np.isin(places, starts), places, -1))
    return np.flatnonzero(last_start >= np.maximum.accumulate(places * follows_gap))


def _possible_headers(columns: list[TextColumn], remaining: Mask, follows_gap: Mask) -> NDArray[np.intp]:
    """Rows of words after a gap or a title, about as wide as the next row. None of the words is a value too."""
    filled = np.sum([column.matches(bool) for column in columns], axis=0, dtype=np.int16) * remaining
    heads_next_row = np.roll(~follows_gap & (filled > 1), -1) & (filled > np.maximum(0.7 * np.roll(filled, -1), 1))
    rows = np.flatnonzero((follows_gap | (np.roll(filled, 1) <= 2)) & heads_next_row & (np.cumsum(remaining) > 3))
    others = remaining.copy()
    others[rows], others[rows + 1] = False, True
    for column in columns:
        cells, is_value = column.take(rows), np.bincount(column.codes[others], minlength=len(column.texts)) > 0
        is_repeated = cells.matches(bool) & is_value[column.codes[rows]]
        rows = rows[~is_repeated & ~cells.matches(_is_amount)]
    return rows


def _is_amount(text: str) -> bool:
    """A year is not one, as it may be a heading."""
    return bool(NUMBER.fullmatch(text)) and not _YEAR.fullmatch(text)


def _unlike_records(
    columns: list[TextColumn], numbers: NDArray[np.int64], remaining: Mask
) -> dict[ReasonCode, NDArray[np.intp]]:
    """A row that has several of these reasons is left out for the first."""
    is_full = full_rows(columns, remaining)
    rows = _doubtful(columns, remaining, is_full)
    found = Likeness(columns, rows, is_full)
    is_total, is_note = _are_totals(found), _are_notes(found)
    is_note[0] |= remaining.sum() > _FEW_ROWS and _are_headings(found)[0]
    is_unused = found.has_key & found.is_short & (found.filled == 1) & found.cells[0].matches(_SERIAL.fullmatch)
    is_stray, is_record = is_total | is_note | is_unused, remaining.copy()
    is_record[rows] = ~is_stray & (found.has_key | (found.like > found.unlike))
    if not is_record.any():  # too few rows to tell what is usual
        is_record[rows] = ~is_stray
    if not is_record.any():
        return {}
    # Below the last record, a blank line or a stray row starts the footer. There, a row needs more to stay.
    follows_blank = (np.diff(numbers, prepend=0)[rows] > 1) | ~remaining[rows - 1]
    starts_footer = (rows > np.flatnonzero(is_record)[-1]) & (is_stray | (follows_blank & found.is_short))
    is_footer = np.maximum.accumulate(starts_footer) & (is_note | (found.unlike > 0) | (found.like == 0))
    return {
        ReasonCode.ONLY_NUMBERED: rows[is_unused],
        ReasonCode.TOTAL: rows[is_total],
        ReasonCode.FOOTER: rows[is_footer],
        ReasonCode.GROUP_HEADING: rows[is_note],
    }


def _doubtful(columns: list[TextColumn], remaining: Mask, is_full: Mask) -> NDArray[np.intp]:
    """The first row, the last few, the short ones and those that say `Tổng`. The rest are records."""
    rows, is_doubtful = np.flatnonzero(remaining), ~is_full
    is_doubtful[rows[0]] = is_doubtful[rows[-_LAST_ROWS:]] = True
    for column in columns[:3]:
        is_doubtful |= column.matches(_says_total)
    return np.flatnonzero(is_doubtful & remaining)


def _are_totals(found: Likeness) -> Mask:
    known, missing = found.known_words, found.missing_words
    has_usual_cells = (found.like > 0) & (found.large == 0) & (found.unlike <= np.minimum(known, 1))
    is_person = _starts_with(found.cells, _ALSO_A_NAME) & has_usual_cells & (not found.table_has_keys)
    is_named = _starts_with(found.cells, _TOTAL) & (known <= missing) & ~is_person
    says_total = np.any([one.matches(_says_total) for one in found.cells], axis=0)
    is_named_later = says_total & (np.maximum(known, 1) < missing) & ~is_person
    is_word_and_figures = (found.words == 1) & (found.filled > 1) & (known == 0)
    is_statistic = _starts_with(found.cells, _STATISTIC) & is_word_and_figures & (missing > 0)
    has_no_name = found.words <= np.minimum(found.false_keys, 1)
    is_sum = has_no_name | (is_word_and_figures & (found.large > 0))
    is_bare = is_sum & found.table_has_keys & (found.keys == 0) & (missing > 1) & (found.like > 0)
    return (~found.has_key & (is_named | is_named_later | is_statistic | is_bare)) | (is_named & (found.unlike > 0))


def _are_notes(found: Likeness) -> Mask:
    is_remark, has_no_data = _starts_with(found.cells, _REMARK), found.like == 0
    is_plain_remark = is_remark & has_no_data & (found.is_short | (found.unlike > 0))
    is_remark_with_figure = is_remark & found.is_short & (found.false_keys > 0) & (found.known_words == 0)
    lacks_key = found.table_has_keys & found.is_short & (has_no_data | (found.filled == 1))
    is_lone_cell = has_no_data & (found.filled == 1) & (found.unlike > 0) & found.cells[0].matches(bool)
    return ~found.has_key & (
        is_plain_remark | is_remark_with_figure | lacks_key | (is_lone_cell & (len(found.cells) > 2))
    )


def _are_headings(found: Likeness) -> Mask:
    """Rows like a header in a second language: they have only words, and none suits its column."""
    return (found.words == found.filled) & (found.like + found.keys == 0) & (found.unlike + found.false_keys > 2)


def _says_total(text: str) -> bool:
    return text[:1] in "TCGStcgs" and bool(_TOTAL.match(_lower(text)))  # the first letter rules out most cells


def _lower(text: str) -> str:
    return tidy(text[:200]).lower()


def _starts_with(cells: list[TextColumn], pattern: re.Pattern[str]) -> Mask:
    """Whether each row's first filled cell starts with these words."""
    found, is_open = np.zeros(len(cells[0]), bool), np.ones(len(cells[0]), bool)
    for column in cells:
        if len(rows := np.flatnonzero(is_open)):
            rest = column.take(rows)
            found[rows], is_open[rows] = rest.matches(lambda text: pattern.match(_lower(text))), ~rest.matches(bool)
    return found
