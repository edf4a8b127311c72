"""Which column is likely the one to learn, and which would be a poor choice."""

import re

from phanloai.reasons import Reason, ReasonCode
from phanloai.table.kinds import examine, heading_words
from phanloai.table.numbers import numbers
from phanloai.table.table import Table
from phanloai.table.values import EMPTY, Categories

_OUTCOME = re.compile(r"\b(?:ket qua|kq|ket luan|nhan$|result|outcome|label|target)\b")
_VERDICT = re.compile(r"\b(?:xep loai|tot nghiep|dung han|dat|trang thai|tinh trang|quyet dinh|status|passed|class)\b")
_REMARK = re.compile(r"\b(?:ghi chu|nhan xet|ky ten|ky nhan|notes?|remarks?|comments?)\b")
_FEW = 10


def likely_target(table: Table) -> str | None:
    """A column of a few groups: one whose heading is like `Kết quả`, or else the last. Remarks are least likely."""
    ranks = {}
    for place, (kind, cells) in enumerate(examine(table, None, None)):
        if isinstance(cells, Categories):
            heading = heading_words(kind.column)
            is_outcome, is_verdict, is_remark = (bool(one.search(heading)) for one in (_OUTCOME, _VERDICT, _REMARK))
            is_filled = (cells.codes != EMPTY).mean() > 0.5
            ranks[kind.column] = not is_remark, is_outcome, is_verdict, is_filled, len(cells.keys) <= _FEW, place
    return max(ranks, key=ranks.__getitem__, default=None)


def target_warning(table: Table, target: str) -> Reason | None:
    """Advice against a target of measurements, such as marks. Whole numbers are groups, if they are few."""
    found = numbers(table, table.find(target))
    values = set(found.values[found.values == found.values].tolist())
    is_measured = len(values) > _FEW or (len(values) > 2 and any(value % 1 for value in values))
    is_numeric = found.unreadable.mean() < 0.5
    return Reason(ReasonCode.NUMERIC_TARGET, values=len(values)) if is_measured and is_numeric else None
