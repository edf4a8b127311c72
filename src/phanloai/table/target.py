"""Which column is likely the one to learn, and which would be a poor choice."""

import re

import numpy as np

from phanloai.reasons import Reason, ReasonCode
from phanloai.table.kinds import examine, heading_words
from phanloai.table.numbers import Numbers, numbers
from phanloai.table.table import Table
from phanloai.table.values import EMPTY

_OUTCOME = re.compile(r"\b(?:ket qua|kq|ket luan|nhan$|result|outcome|label|target)\b")
_VERDICT = re.compile(r"\b(?:xep loai|tot nghiep|dung han|dat|trang thai|tinh trang|quyet dinh|status|passed|class)\b")
_REMARK = re.compile(r"\b(?:ghi chu|nhan xet|ky ten|ky nhan|notes?|remarks?|comments?)\b")
_FEW = 10


def likely_target(table: Table) -> str | None:
    """A column of a few groups: one whose heading is like `Kết quả`, or else the last. Remarks are least likely."""
    ranks = {}
    for place, (kind, cells) in enumerate(examine(table, None, None)):
        if cells is None or (isinstance(cells, Numbers) and _measurements(cells)):
            continue
        heading = heading_words(kind.column)
        is_outcome, is_verdict, is_remark = (bool(one.search(heading)) for one in (_OUTCOME, _VERDICT, _REMARK))
        if isinstance(cells, Numbers):  # groups numbered 1, 2, 3
            is_filled, is_few_words = np.isnan(cells.values).mean() < 0.5, False
        else:
            is_filled, is_few_words = (cells.codes != EMPTY).mean() > 0.5, len(cells.keys) <= _FEW
        ranks[kind.column] = not is_remark, is_outcome, is_verdict, is_filled, is_few_words, place
    return max(ranks, key=ranks.__getitem__, default=None)


def target_warning(table: Table, target: str) -> Reason | None:
    """Advice against a target of measurements, such as marks."""
    found = numbers(table, table.find(target))
    count = _measurements(found)
    return Reason(ReasonCode.NUMERIC_TARGET, values=count) if count and found.unreadable.mean() < 0.5 else None


def _measurements(found: Numbers) -> int:
    """How many different numbers there are; 0 for a few whole ones, which are groups."""
    values = np.unique(found.values[~np.isnan(found.values)])
    return len(values) if len(values) > _FEW or (len(values) > 2 and (values % 1).any()) else 0
