"""The dates that outlets put in the addresses of their articles and sitemaps."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime
from urllib.parse import urlsplit

from phanloai.times import VIETNAM

_YEAR, _MONTH, _DAY = r"(?P<year>20[0-4]\d)", r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>[0-3]\d)"
_SHORT_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_TIME = r"(?:[01]\d|2[0-3])[0-5]\d[0-5]\d"
_IN_ARTICLES = [
    re.compile(rf"/{_YEAR}[/-]?{_MONTH}[/-]?{_DAY}/"),
    re.compile(rf"/{_YEAR}/{_MONTH}/"),
    re.compile(rf"[-/]{_YEAR}{_MONTH}{_DAY}{_TIME}\d{{0,3}}(?!\d)"),
    re.compile(rf"-1\d\d(?P<year>[12]\d){_MONTH}{_DAY}{_TIME}\d{{3}}\."),  # after a number for the outlet
]
_IN_SITEMAPS = [
    re.compile(rf"(?<!\d){_YEAR}[-_/]?{_MONTH}[-_/]?{_DAY}(?![-_]?\d)"),
    re.compile(rf"(?<!\d){_DAY}[-_]{_MONTH}[-_]{_YEAR}(?!\d)"),
    re.compile(rf"(?<!\d){_YEAR}\D{{0,20}}?[?&](?:m|mm|month)={_SHORT_MONTH}(?!\d)"),
    re.compile(rf"(?<!\d){_YEAR}[-_/]{_MONTH}(?!\d)"),
    re.compile(rf"(?<!\d){_YEAR}{_MONTH}(?!\d)"),
    re.compile(rf"(?<!\d){_MONTH}[-_]{_YEAR}(?!\d)"),
]
_YEAR_ALONE = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_UNPADDED_MONTH = re.compile(rf"(?<!\d){_YEAR}[-_/]{_SHORT_MONTH}(?!\d)")


def day_of_article(url: str) -> date | None:
    """The day on which an article was begun, as in `-20261107080054340.htm`. For `/2026/11/`, the month's last."""
    return _last_day(_IN_ARTICLES, urlsplit(url).path)


def end_of_sitemap(url: str, by_year: bool) -> date | None:
    """The last day of the day, month or, `by_year`, year that a sitemap is named after."""
    address = urlsplit(url)
    return _last_day([*_IN_SITEMAPS, _UNPADDED_MONTH, *[_YEAR_ALONE] * by_year], f"{address.path}?{address.query}")


def _last_day(patterns: list[re.Pattern[str]], text: str) -> date | None:
    for found in filter(None, (pattern.search(text) for pattern in patterns)):
        numbers = {name: int(digits) for name, digits in found.groupdict().items()}
        year, month = 2000 + numbers["year"] % 100, numbers.get("month", 12)
        with suppress(ValueError):
            if year <= datetime.now(VIETNAM).year:
                return date(year, month, numbers.get("day", calendar.monthrange(year, month)[1]))
    return None
