"""Dates as Vietnamese feeds write them.

The usual parsers fail here in silence: feedparser takes a time with no zone for UTC, dateutil reads `GMT+7` as
−07:00, and email.utils reads `+07` as seven minutes.
"""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone

from phanloai.times import VIETNAM

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "ict": 7, "sgt": 8, "jst": 9, "kst": 9, "bst": 1, "cet": 1}
_ZONE_HOURS |= {"cest": 2, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_CLOCK = re.compile(
    r"(?<!\d)(?P<hour>\d\d?)(?::|h| giờ )(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,]\d+)?)?"
    r" ?(?P<half>(?:[ap]\.?m|sa|ch|sáng|chiều|tối)\b)?"
)
_NUMERALS = ["một", "hai", "ba", "tư", "năm", "sáu", "bảy", "tám", "chín", "mười", "mười một", "mười hai"]
_MONTH_IN_WORDS = re.compile(rf"(?<=tháng )(?:{'|'.join(reversed(_NUMERALS))})")
_OFFSET = re.compile(r"(?:^ ?|(?:gmt|utc?) ?|(?<=\d{4}) )(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d/])")
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAYS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"(?P<day>\d\d?)(?:st|nd|rd|th)?[ -]{_NAME},?[ -](?P<year>\d{{4}}|\d\d)",
        rf"{_NAME} (?P<day>\d\d?)(?:st|nd|rd|th)?,? .*?(?P<year>\d{{4}})",
        r"(?P<day>\d\d?) (?:tháng|thg|th) ?(?P<month>\d\d?),? (?:năm )?(?P<year>\d{4})",
        r"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
    )
]


def parse_date(written: str) -> datetime | None:
    """The moment in UTC, or None. No zone means Vietnam's; `7/11/2026` is day first, but month first with AM or PM.

    `07/11/2026` with AM or PM is written in both orders, so it is whichever day lies nearer to today.
    """
    text = " ".join(unicodedata.normalize("NFC", written[:200]).lower().replace("−", "-").split())
    if re.fullmatch("[12][0-9]{9}(?:[0-9]{3})?", text):  # Unix time, in seconds or milliseconds
        return datetime.fromtimestamp(int(text[:10]), UTC)
    text = _MONTH_IN_WORDS.sub(lambda month: str(_NUMERALS.index(month[0]) + 1), text)
    clock = _CLOCK.search(text)
    before, after = (text[: clock.start()], text[clock.end() :]) if clock else (text, "")
    pattern, found = next(((each, found) for each in _DAYS if (found := each.search(f"{before}{after}"))), (None, None))
    if not found:
        return None
    year, day = int(found["year"]), int(found["day"])
    month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"]) + 1
    american = clock is not None and clock["half"] in ("am", "pm")
    if len(found["year"]) == 2:
        year += 2000 if year < 70 else 1900
    if american and "0" in (found["day"][0], found["month"][0]):
        american = _days_from_today(year, day, month) <= _days_from_today(year, month, day)
    if pattern is _DAYS[-1] and (month > 12 or (american and day <= 12)):
        day, month = month, day
    try:
        moment = datetime(year, month, day, *_time_of_day(clock), tzinfo=_zone(after)).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return moment if moment.year > 1970 else None  # year 1 and the epoch mean "unknown"


def _days_from_today(year: int, month: int, day: int) -> float:
    today = datetime.now(VIETNAM)
    return abs(365.25 * (year - today.year) + 30.44 * (month - today.month) + day - today.day)


def _time_of_day(clock: re.Match[str] | None) -> tuple[int, int, int]:
    if clock is None:
        return 0, 0, 0
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] in ("pm", "p.m", "ch", "chiều", "tối") else 0)
    return hour, int(clock["minute"]), min(int(clock["second"] or 0), 59)


def _zone(text: str) -> timezone:
    if offset := _OFFSET.search(text):
        span = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        return timezone(-span if offset["sign"] == "-" else span)
    named = (timezone(timedelta(hours=_ZONE_HOURS[word])) for word in re.findall("[a-z]+", text) if word in _ZONE_HOURS)
    return next(named, VIETNAM)
