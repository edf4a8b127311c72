"""Which columns are categorical, which numeric, and which are no evidence at all."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.errors import SettingsError
from phanloai.limits import COLUMN_VALUES
from phanloai.reasons import Reason, ReasonCode
from phanloai.table.added_columns import earlier_answers
from phanloai.table.advice import TableError
from phanloai.table.numbers import Cells, Numbers, numbers, on_one_scale
from phanloai.table.table import Table, TextColumn, is_unnamed
from phanloai.table.ticks import are_ticks, read_ticks, words_for
from phanloai.table.values import EMPTY, Categories, categories
from phanloai.text.spelling import strip_diacritics

CATEGORICAL, NUMERIC, IGNORED = KINDS = ("categorical", "numeric", "ignored")


_SAMPLE = 2000
_PERSON = r"(?:sv|hs|hv|nv|kh|bn|sinh ?vien|hoc ?(?:sinh|vien)|nhan ?vien|khach(?: ?hang)?|benh ?nhan|thi ?sinh)"
_ALWAYS_IDENTIFIES = re.compile(
    rf"id|uuid|stt|tt|so ?(?:tt|thu ?tu|bao ?danh)|#|sbd|cccd|cmnd|sdt|(?:so )?dien thoai|e ?mail|unnamed 0"
    rf"|(?:ma ?so|ma|ms|(?:ho ?(?:va )?)?ten) ?{_PERSON}|ho|ten|ho ?(?:va |& )?(?:ten(?: dem| lot)?|dem|lot)|ten dem"
    r"|(?:(?:full|first|last|middle|given|family|sur) ?)?name|(?:tele)?phone(?: number)?"
    r"|(?:student|customer|employee|patient|user|passenger|row|roll|record) ?(?:id|no|number|code|name)"
)
_MAY_IDENTIFY = re.compile(r"(?:ma|ms|id|ten|so hieu|so the)(?: .*)?|(?:.* )?(?:id|code|name)|no|index|row|zip")
_DATE = re.compile(
    r"(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{2}){1,2}"
    r"|[0-9]{1,2}[- ][^\W\d_]{3,9}[- ](?:[0-9]{2}){1,2}|[^\W\d_]{3,9} [0-9]{1,2}, [0-9]{4})(?:[ T].*)?"
)
_DIGIT_BEFORE_ANY_LETTER = re.compile(r"[\W_]*[0-9]")
_PADDED = re.compile(r"'?0[0-9]{2,}")


class Kind(NamedTuple):
    """What a column is taken for, and why. `_asdict()` gives JSON."""

    column: str
    kind: str
    reason: str


def infer_kinds(table: Table, target: str | None = None, kinds: Mapping[str, str] | None = None) -> list[Kind]:
    """The kind of each column but `target`. `kinds` overrides: {column: "categorical", "numeric" or "ignored"}."""
    if target is not None:
        table = table.take(values_of(table, table.find(target)).codes != EMPTY)
    return [kind for kind, _ in examine(table, target, kinds)]


def examine(table: Table, target: str | None, kinds: Mapping[str, str] | None) -> list[tuple[Kind, Cells | None]]:
    """Each column's kind, with its cells read as that kind."""
    chosen = {table.find(name): kind for name, kind in (kinds or {}).items()}
    target = target and table.find(target)
    for name, kind in chosen.items():
        if kind not in KINDS:
            raise SettingsError(
                f"The column {name!r} cannot be {kind!r}. Choose from: {', '.join(KINDS)}.",
                vietnamese=f"Cột {name!r} không thể có kiểu {kind!r}. Hãy chọn lại ở mục “Kiểu”.",
            )
        if name == target and kind != CATEGORICAL:
            raise SettingsError(
                f"{name!r} is the target, so it cannot be {kind}. Choose another column.",
                vietnamese=f"{name!r} là cột cần dự đoán, nên phải có kiểu phân loại. Hãy chọn cột khác.",
            )
    examined: list[tuple[Kind, Cells | None]] = []
    answers = earlier_answers(table.columns)
    for name in table.columns:
        if name != target:
            if name in chosen:
                reason, cells = Reason(ReasonCode.CHOSEN), cells_of(table, name, chosen[name])
            else:
                reason, cells = (Reason(ReasonCode.EARLIER_ANSWER), None) if name in answers else _infer(table, name)
            kind = IGNORED if cells is None else NUMERIC if isinstance(cells, Numbers) else CATEGORICAL
            examined.append((Kind(name, kind, reason), cells))
    return examined


def cells_of(table: Table, column: str, kind: str) -> Cells | None:
    if kind == NUMERIC:
        return on_one_scale(numbers(table, column), table, column)
    return values_of(table, column) if kind == CATEGORICAL else None


def values_of(table: Table, column: str) -> Categories:
    """The column as categories, or InputError if it has too many."""
    if len(table.cells[column].texts) > COLUMN_VALUES:
        raise TableError(
            f"{table.source}: the column {column!r} has over {COLUMN_VALUES:,} different values, too many to be"
            " categories. Choose another column, or leave it out.",
            f"{table.source}: cột {column!r} có hơn {COLUMN_VALUES} giá trị khác nhau, quá nhiều để phân loại."
            " Hãy chọn cột khác, hoặc bỏ qua cột này.",
        )
    cells = table.cells[column]
    found = categories(cells)
    return read_ticks(cells, words_for(table.columns)) if are_ticks(found, cells) else found


def _infer(table: Table, column: str) -> tuple[Reason, Cells | None]:
    """The reason, and the cells unless the column is ignored."""
    heading, cells = heading_words(table.own_headings.get(column, column)), table.cells[column]
    if is_unnamed(column):
        return Reason(ReasonCode.NO_HEADING), None
    filled = np.flatnonzero(cells.matches(bool))
    sample = cells.take(filled[:: len(filled) // _SAMPLE + 1])
    if _ALWAYS_IDENTIFIES.fullmatch(heading) and not _are_answers(sample, cells):
        return Reason(ReasonCode.IDENTIFIER_HEADING), None
    if sample.matches(_DATE.fullmatch).sum() > len(sample) / 2:
        return Reason(ReasonCode.DATES), None
    coded = bool(_MAY_IDENTIFY.fullmatch(heading))
    if sample.matches(_DIGIT_BEFORE_ANY_LETTER.match).sum() > len(sample) / 4:
        found = numbers(table, column)
        values = found.values[~np.isnan(found.values)]
        if len(values) > found.unreadable.sum():
            whole = found.two_ways is None and bool((values == np.round(values)).all())
            if whole and _are_serial_numbers(values, sample):
                return Reason(ReasonCode.SERIAL_NUMBERS), None
            if values.min() == values.max() and not found.unreadable.any():
                return Reason(ReasonCode.CONSTANT), None
            if not (whole and (coded or _are_few(values, bool(found.unreadable.any())))):
                found = on_one_scale(found, table, column)
                return Reason(ReasonCode.PERCENTAGES if found.is_mixed else ReasonCode.NUMBERS), found
    return _infer_categorical(table, column, coded)


def _infer_categorical(table: Table, column: str, coded: bool) -> tuple[Reason, Cells | None]:
    if len(table.cells[column].texts) > COLUMN_VALUES:
        return Reason(ReasonCode.TOO_MANY_VALUES, values=COLUMN_VALUES), None
    found = values_of(table, column)
    distinct, filled = len(found.keys), int((found.codes != EMPTY).sum())
    if distinct < 2:
        return Reason(ReasonCode.CONSTANT if distinct else ReasonCode.EMPTY), None
    if found.are_ticks:
        return Reason(ReasonCode.TICKS), found
    share = 0.5 if coded or filled >= 20 else 0.8 if filled >= 6 else 1
    if distinct > share * filled and (distinct > 2 or (coded and distinct == filled)):
        return Reason(ReasonCode.RARELY_REPEATS, values=distinct, rows=filled), None
    return Reason(ReasonCode.CATEGORIES, values=distinct), found


def heading_words(heading: str) -> str:
    """`MãSV` and `ma_sv` as "ma sv"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", strip_diacritics(heading))
    return " ".join(re.findall(r"[a-z0-9#&]+", spaced.lower()))


def _are_answers(sample: TextColumn, cells: TextColumn) -> bool:
    """Whether it holds ticks or just two values, as yes and no under `Phone`, or under `Ho` for a cough."""
    found = categories(sample)
    return (len(sample) >= 6 and len(found.keys) == 2) or (len(found.keys) <= 2 and are_ticks(found, cells))


def _are_few(values: NDArray[np.float64], beside_text: bool) -> bool:
    """Whether whole numbers are categories: two of them, as 0 and 1, or a few beside text, as 1, 2 and 3+."""
    most = 5 if beside_text else 2
    if len(np.unique(values[:_SAMPLE])) > most:
        return False
    distinct = len(np.unique(values))
    return distinct <= most and len(values) >= 2 * distinct


def _are_serial_numbers(values: NDArray[np.float64], sample: TextColumn) -> bool:
    """Whether whole numbers count the rows, or are long, of one width, and close together or padded with zeros."""
    if len(values) < 4 or len(sample.texts) < 0.8 * len(sample):
        return False
    if len(values) >= 8 and (np.diff(values) == 1).mean() > 0.8:
        return True
    if len(values) >= 20 and np.ptp(values) < 1.1 * len(values) and len(np.unique(values)) == len(values):
        return True
    if sample.matches(_PADDED.fullmatch).any():
        return True
    is_long = values.min() >= 100_000 and len(str(int(values.min()))) == len(str(int(values.max())))
    is_close = np.ptp(values) < values.max() / 4 or values.min() >= 1e10
    return bool(is_long and is_close and (values % 100 == 0).mean() < 0.5)
