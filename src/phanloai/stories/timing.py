"""When articles may be one story: within a few days, or on one day if they are issues of a daily column."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import numpy as np

from phanloai.stories.columns import as_column
from phanloai.text.jit import Array

SPAN_DAYS = 3
"""A story's last article is at most this many days after its first."""

_FADING = 0.85
"""What is left of two stories' similarity for each day between them."""

_DAILY_SHARE = 1 / 3
"""If this share of a story's articles are issues of a daily column, the story spans only one day."""


class Timing(NamedTuple):
    """For each article or story. Days are ordinals, and what is not known is NaN."""

    first: Array
    last: Array
    issue: Array
    """A number for the day and month that a daily column names."""
    articles: Array
    daily_articles: Array

    @classmethod
    def of(cls, articles: Iterable[tuple[str, date | None, str]]) -> "Timing":
        """Each is a headline, a day and the opening of a text."""
        found = [(one[1].toordinal() if one[1] else np.nan, *as_column(*one)) for one in articles]
        ordinals, is_daily, issues = np.array(found, float).reshape(-1, 3).T
        return cls(ordinals, ordinals, issues, np.ones(len(found)), is_daily)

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
        is_undated = np.isnan(first).any(axis=0) & np.isnan(issue).any(axis=0)
        are_columns = (daily_articles >= _DAILY_SHARE * articles).all(axis=0)
        is_barred |= is_undated & are_columns  # they may be the issues of different days
        gap = np.nan_to_num(abs(np.subtract(*(first + last))) / 2)
        return np.where(is_barred, 0, _FADING**gap)
