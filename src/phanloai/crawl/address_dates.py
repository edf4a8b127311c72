"""The dates that outlets put in the addresses of their articles and sitemaps."""

import calendar
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import pairwise
from urllib.parse import urlsplit

from phanloai.times import VIETNAM

_YEAR, _MONTH, _DAY = r"(?P<year>20[0-4]\d)", r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>[0-3]\d)"
_SHORT_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_TIME = r"(?:[01]\d|2[0-3])[0-5]\d[0-5]\d"
_DAY_IN_ARTICLES = [
    re.compile(rf"/{_YEAR}[/-]?{_MONTH}[/-]?{_DAY}/"),
    re.compile(rf"[-/]{_YEAR}{_MONTH}{_DAY}{_TIME}\d{{0,3}}(?!\d)"),
    re.compile(rf"-1\d\d(?P<year>[12]\d){_MONTH}{_DAY}{_TIME}\d{{3}}\."),  # after a number for the outlet
]
_MONTH_IN_ARTICLES = re.compile(rf"/{_YEAR}/{_MONTH}/")
_DAY_IN_SITEMAPS = [
    re.compile(rf"(?<!\d){_YEAR}[-_/]?{_MONTH}[-_/]?{_DAY}(?![-_]?\d)"),
    re.compile(rf"(?<!\d){_DAY}[-_]{_MONTH}[-_]{_YEAR}(?!\d)"),
]
_MONTH_IN_SITEMAPS = [
    re.compile(rf"(?<!\d){_YEAR}\D{{0,20}}?[?&](?:m|mm|month)={_SHORT_MONTH}(?!\d)"),
    re.compile(rf"(?<!\d){_YEAR}[-_/]{_SHORT_MONTH}(?!\d)"),
    re.compile(rf"(?<!\d){_YEAR}{_MONTH}(?!\d)"),
    re.compile(rf"(?<!\d){_SHORT_MONTH}[-_]{_YEAR}(?!\d)"),
]
_YEAR_ALONE = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_LONGEST_PERIOD = timedelta(31)
_MOST_PARTS = 20
"""If no sitemap's day is above this, the 02 in `news-2026-05-02.xml` may mean the second part of May."""

_NUMBERED_INDEX = 1000
"""In an index with this many sitemaps, the 2019 in `sitemap-2019.xml` may be a serial number."""


def day_of_article(url: str) -> date | None:
    """The day an article was created, as in `-20261107080054340.htm`. For `/2026/11/`, the last day of the month."""
    path = urlsplit(url).path
    return _last_day(_DAY_IN_ARTICLES, path) or _last_day([_MONTH_IN_ARTICLES], path)


def ends_of_sitemaps(urls: Collection[str]) -> dict[str, date | None]:
    """The last day that each sitemap of one index may cover, by its name. An ambiguous name gets the later day.

    `Article-2026-05-01.xml` may hold a day, a week or a month, so it lasts until the next one with such a name.
    `article-11-2026-01.xml` may be January's, or the first part of November's.
    """
    ends: dict[str, date | None] = {}
    series: dict[str, dict[date, list[str]]] = defaultdict(lambda: defaultdict(list))
    for url in urls:
        name = "?".join(urlsplit(url)[2:4])
        if day := _last_day(_DAY_IN_SITEMAPS, name):
            series[re.sub(r"\d+", "0", name)][day].append(url)
        else:
            year = _last_day([_YEAR_ALONE], name) if len(urls) < _NUMBERED_INDEX else None
            ends[url] = _last_day(_MONTH_IN_SITEMAPS, name) or year
    for by_day in series.values():
        may_be_parts = all(day.day <= _MOST_PARTS for day in by_day)
        for day, following in pairwise([*sorted(by_day), max(by_day) + _LONGEST_PERIOD]):
            end = max(following - timedelta(1), _end_of_month(day.year, day.month) if may_be_parts else day)
            ends |= dict.fromkeys(by_day[day], end)
    return ends


def _last_day(patterns: list[re.Pattern[str]], text: str) -> date | None:
    """The latest day that any of the patterns finds in the text."""
    days = []
    for found in filter(None, (pattern.search(text) for pattern in patterns)):
        numbers = {name: int(digits) for name, digits in found.groupdict().items()}
        year, month = 2000 + numbers["year"] % 100, numbers.get("month", 12)
        with suppress(ValueError):
            if year <= datetime.now(VIETNAM).year:
                days.append(date(year, month, numbers["day"]) if "day" in numbers else _end_of_month(year, month))
    return max(days, default=None)


def _end_of_month(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])
