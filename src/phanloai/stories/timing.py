"""When articles may be one story: within a few days, or on one day if they are issues of a daily column."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from phanloai.strings import tidy
from phanloai.text.jit import Array

SPAN_DAYS = 3
"""A story's last article is at most this many days after its first."""

_FADING = 0.85
"""What is left of two stories' similarity for each day between them."""

_DAY_AND_MONTH = re.compile(r"(?<![\d/.,])([0-3]?\d)[/.-](1[0-2]|0?[1-9])(?:[/.-]20\d\d)?(?![\d/%]|[.,]\d)")
_DAILY = re.compile(
    r"\b(?:hôm nay|ngày mai|thời tiết|xổ số|xs(?:mb|mn|mt)|vietlott|tử vi|tỷ giá|vn-index|bảng xếp hạng"
    r"|giá (?:vàng|bạc|xăng|dầu|usd|cà phê|tiêu|heo|lợn|lúa|gạo)|lịch (?:thi đấu|phát sóng|cắt điện|cúp điện)"
    r"|điểm tin|bản tin|tin tức sáng|xem nhanh)\b"
)
_DAILY_SHARE = 1 / 3
"""A story with this share of a daily column's issues has one day."""


class Timing(NamedTuple):
    """For each article or story. Days are ordinals, and what is not known is NaN."""

    first: Array
    last: Array
    issue: Array
    """A number for the day and month that a daily column's headline names."""
    articles: Array
    daily_articles: Array

    @classmethod
    def of(cls, headlines: Sequence[str], days: Sequence[date | None]) -> "Timing":
        ordinals = np.array([day.toordinal() if day else np.nan for day in days], float)
        is_daily, issues = np.array(list(map(_as_column, headlines, days)), float).reshape(-1, 2).T
        return cls(ordinals, ordinals, issues, np.ones(len(days)), is_daily)

    def merged(self, groups: Array, count: int) -> "Timing":
        extremes = np.full((3, count), np.nan)
        for part, values, extreme in zip(extremes, self[:3], (np.fmin, np.fmax, np.fmin), strict=True):
            extreme.at(part, groups, values)
        return Timing(*extremes, *(np.bincount(groups, values, count) for values in self[3:]))

    def closeness(self, pairs: Array) -> Array:
        """From 0 to 1, for each of [2, pair]."""
        first, last, issue, articles, daily_articles = (part[pairs] for part in self)
        longest = np.where(daily_articles.sum(axis=0) >= _DAILY_SHARE * articles.sum(axis=0), 0, SPAN_DAYS)
        is_barred = (np.fmax(*last) - np.fmin(*first) > longest) | (abs(issue[0] - issue[1]) > 0)
        gap = np.nan_to_num(abs(np.subtract(*(first + last))) / 2)
        return np.where(is_barred, 0, _FADING**gap)


def _as_column(headline: str, day: date | None) -> tuple[bool, float]:
    """Whether it is an issue of a daily column, as is any that names its own day or the next, and which issue."""
    lowered = tidy(headline).lower()
    named = _DAY_AND_MONTH.search(lowered)
    issue = 32 * int(named[2]) + int(named[1]) if named else np.nan
    is_daily = bool(_DAILY.search(lowered) or (day and issue - 32 * day.month - day.day in (0, 1)))
    return is_daily, issue if is_daily else np.nan
