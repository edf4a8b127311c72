"""Daily columns, such as gold prices, the weather and the stock market's report, as their headlines show them."""

import re
from datetime import date

import numpy as np

from phanloai.strings import tidy

_DAY_AND_MONTH = re.compile(
    r"(?<![\d/.,])([0-3]?\d)(?:[/.-]| tháng )(1[0-2]|0?[1-9])(?:[/.-]20\d\d)?(?![\d/%]|[.,]\d| (?:triệu|tỷ|tỉ|điểm))"
)
_COLUMN = re.compile(
    r"\b(?:hôm nay|ngày mai|thời tiết|xổ số|xs(?:mb|mn|mt)|vietlott|tử vi|tỷ giá|bảng xếp hạng"
    r"|giá (?:vàng|bạc|xăng|dầu|usd|cà phê|tiêu|heo|lợn|lúa|gạo)|lịch (?:thi đấu|phát sóng|cắt điện|cúp điện)"
    r"|vn-?index|khối ngoại|tự doanh|phiên giao dịch|(?:blog|thị trường) chứng khoán"
    r"|(?:cổ phiếu|chứng khoán|thị trường|phiên) .{0,30}\d/\d+"
    r"|điểm tin|bản tin|tin tức sáng|xem nhanh|toàn cảnh \d+h)\b"
)


def is_known_column(headline: str) -> bool:
    return bool(_COLUMN.search(tidy(headline).lower()))


def as_column(headline: str, day: date | None, opening: str) -> tuple[bool, float]:
    """Whether an article is an issue of a daily column, and a number for that issue.

    It is one if its headline is that of a known column, or names the article's own day or the next.
    Without a `day`, any date in the headline counts, and a known column may name its date in its `opening`.
    """
    is_known, issue = is_known_column(headline), _issue(headline)
    if day:
        is_column = is_known or issue - _number(day.day, day.month) in (0, 1)
    else:
        is_prose = headline.rstrip().endswith((".", "…"))  # an untitled text's first line, where any news names its day
        is_column = is_known or not (is_prose or np.isnan(issue))
        issue = _issue(opening) if is_known and np.isnan(issue) else issue
    return is_column, issue if is_column else np.nan


def _issue(text: str) -> float:
    named = _DAY_AND_MONTH.search(tidy(text).lower())
    return _number(int(named[1]), int(named[2])) if named else np.nan


def _number(day: int, month: int) -> int:
    return 32 * month + day
