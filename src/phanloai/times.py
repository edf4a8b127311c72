"""Moments are stored in UTC and shown in Vietnam's time, which also decides the day that an article belongs to."""

from datetime import UTC, date, datetime, time, timedelta, timezone

VIETNAM = timezone(timedelta(hours=7))
CLOCK_SLACK = timedelta(days=1)
"""A wrong zone can put an outlet's dates this far ahead. Beyond it, the date or this machine's clock is wrong."""

_WEEKDAYS = ("Thứ Hai", "Thứ Ba", "Thứ Tư", "Thứ Năm", "Thứ Sáu", "Thứ Bảy", "Chủ nhật")


def stamp(moment: datetime | None = None) -> str:
    """A moment, by default this one, as `2026-11-07T01:06:00Z`. Stamps sort as text."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def stamp_in(span: timedelta) -> str:
    return stamp(datetime.now(UTC) + span)


def time_between(earlier: str, later: str) -> timedelta:
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier)


def in_vietnam(stamped: str) -> datetime:
    return datetime.fromisoformat(stamped).astimezone(VIETNAM)


def local_time(stamped: str | None, pattern: str = "%Y-%m-%d %H:%M", never: str = "never") -> str:
    return in_vietnam(stamped).strftime(pattern) if stamped else never


def day_in_words(day: date, language: str) -> str:
    return f"{_WEEKDAYS[day.weekday()]}, {day:%d/%m/%Y}" if language == "vi" else f"{day:%A}, {day.day} {day:%B %Y}"


def midnight(day: date) -> datetime:
    """When a day begins in Vietnam."""
    return datetime.combine(day, time(), VIETNAM)
