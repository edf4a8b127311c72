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
    r"\b(?:hôm nay|ngày mai|(?:sáng|trưa|chiều|tối|đêm) nay|thời tiết|xổ số|xs(?:mb|mn|mt)|vietlott|tử vi|tỷ giá"
    r"|giá (?:vàng|bạc|xăng|dầu|usd|cà phê|tiêu|heo|lợn|lúa|gạo)|vn-index|phiên|lịch (?:thi đấu|phát sóng|cắt điện)"
    r"|bảng xếp hạng|điểm tin|bản tin|tin tức sáng|xem nhanh)\b"
)


class Timing(NamedTuple):
    """For each article or story. Days are ordinals, and what is not known is NaN."""

    first: Array
    last: Array
    span: Array
    """The most that `last` may be after `first`."""
    issue: Array
    """A number for the day and month that a daily column's headline names."""

    @classmethod
    def of(cls, headlines: Sequence[str], days: Sequence[date | None]) -> "Timing":
        ordinals = np.array([day.toordinal() if day else np.nan for day in days], float)
        lowered = [tidy(headline).lower() for headline in headlines]
        is_daily = [bool(_DAILY.search(headline)) for headline in lowered]
        issues = [_issue(headline) if daily else np.nan for headline, daily in zip(lowered, is_daily, strict=True)]
        return cls(ordinals, ordinals, np.where(is_daily, 0.0, SPAN_DAYS), np.array(issues, float))

    def merged(self, groups: Array, count: int) -> "Timing":
        parts = np.full((len(self), count), np.nan)
        for part, values, extreme in zip(parts, self, (np.fmin, np.fmax, np.fmin, np.fmin), strict=True):
            extreme.at(part, groups, values)
        return Timing(*parts)

    def closeness(self, one: Array, other: Array) -> Array:
        """From 0 to 1, for each pair."""
        span = np.fmax(self.last[one], self.last[other]) - np.fmin(self.first[one], self.first[other])
        is_barred = (span > np.fmin(self.span[one], self.span[other])) | (abs(self.issue[one] - self.issue[other]) > 0)
        gap = np.nan_to_num(abs(self.first[one] + self.last[one] - self.first[other] - self.last[other]) / 2)
        return np.where(is_barred, 0, _FADING**gap)


def _issue(headline: str) -> float:
    named = _DAY_AND_MONTH.search(headline)
    return 32 * int(named[2]) + int(named[1]) if named else np.nan
