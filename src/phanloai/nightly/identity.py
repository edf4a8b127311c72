"""Whether two things with the same address, article number or guid are one article.

A shared key is only a hint. Outlets edit headlines and slugs, but they also reuse guids, end slugs in the same
figure, and put each day's bulletin at one address. Where a feed leaves doubt, the item is stored as a new article,
and the texts decide once its page has been fetched. In the last doubt both are kept.
"""

import re
from datetime import timedelta

from phanloai.crawl.feed import Entry
from phanloai.crawl.urls import is_unique_key
from phanloai.sources.html import share_of_words
from phanloai.store.intake import StoredText
from phanloai.store.keys import UNKNOWN_WORDING, Candidate, Listing
from phanloai.store.reprints import LEAST_SHINGLES, containment, shingles
from phanloai.times import time_between

SAME_MOMENT = timedelta(minutes=5)
SAME_EDITION = timedelta(hours=12)
"""Further apart than this, two similar texts may be two issues of a daily bulletin."""

_DAY = re.compile(r"\b\d\d?/\d\d?\b")
_FIGURE = re.compile(r"\d+(?:[.,/]\d+)*")


def is_listing_of(entry: Entry, dated: str, stored: Candidate, run: int) -> bool:
    """Whether the feed alone shows that an entry is the `stored` article."""
    apart = abs(time_between(stored.dated, dated))
    if entry.title and entry.title == stored.title:
        return apart < SAME_EDITION or (entry.summary == stored.lead and not stored.has_page)
    edited = entry.url == stored.url or (is_unique_key(stored.key) and stored.run != run)
    same_moment = entry.published is not None and apart < SAME_MOMENT
    return edited and same_moment and not _replaces(_DAY, stored.title, entry.title)


def is_listing_of_pruned(listing: Listing, pruned: Listing) -> bool:
    """With the text gone, only a later date or, without dates, other words make a new article."""
    if listing.wording == pruned.wording:
        return True
    return listing.published <= pruned.published if listing.published else pruned.wording == UNKNOWN_WORDING


def is_same_article(first: StoredText, second: StoredText, key: str) -> bool:
    """Whether two stored texts that share a `key` are one article, perhaps edited."""
    titles, leads = _likeness(first.title, second.title), _likeness(first.lead, second.lead)
    if _replaces(_DAY, first.title, second.title) or not (is_unique_key(key) or max(titles, leads) >= 0.5):
        return False
    later = abs(time_between(first.dated, second.dated)) >= SAME_EDITION
    bodies = shingles(first.body), shingles(second.body)
    if min(map(len, bodies)) >= LEAST_SHINGLES:
        reworded = (first.title, first.lead) != (second.title, second.lead)
        if later and reworded and _replaces(_FIGURE, first.body, second.body):
            return False
        return containment(*bodies) >= (0.8 if later else 0.5)
    if later:
        return first.lead == second.lead and (titles == 1 or (bool(first.lead) and is_unique_key(key)))
    return (leads >= 0.8 or titles >= 0.5) if is_unique_key(key) else (leads >= 0.8 and titles >= 0.3)


def _likeness(first: str, second: str) -> float:
    return min(share_of_words(first, second), share_of_words(second, first))


def _replaces(pattern: re.Pattern[str], first: str, second: str) -> bool:
    """Whether each text has a match of `pattern` that the other lacks."""
    in_first, in_second = set(pattern.findall(first)), set(pattern.findall(second))
    return bool(in_first - in_second and in_second - in_first)
