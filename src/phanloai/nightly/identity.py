"""Whether two things with the same address, article number or guid are one article.

A shared key is only a hint. Outlets edit headlines and slugs, but they also reuse guids, end slugs in the same
figure, and put each day's bulletin at one address. Where a feed leaves doubt, the item is stored as a new article,
and the texts decide once its page has been fetched. If there is still doubt, both are kept.
"""

import re
from collections.abc import Iterable
from datetime import datetime, time, timedelta

from phanloai.crawl.feed import Entry
from phanloai.crawl.urls import KeyKind, kind_of_key
from phanloai.features.reprints import SHORT
from phanloai.features.shingles import shingles_of_texts
from phanloai.sources.html import share_of_words
from phanloai.store.intake import StoredText
from phanloai.store.keys import UNKNOWN_WORDING, Candidate, Listing
from phanloai.times import VIETNAM, time_between

_SAME_MOMENT = timedelta(minutes=5)
_SAME_EDITION = timedelta(hours=12)
_HALF, _MOST = 0.5, 0.8
"""Shares of one text that another holds."""
_CLEARLY_BETTER = 0.2
"""By this share of its words, one title fits a headline better than another."""
_DAY = re.compile(r"\b\d\d?/\d\d?\b")
_FIGURE = re.compile(r"\d+(?:[.,/]\d+)*")


def is_listing_of(entry: Entry, listing: Listing, stored: Candidate, run: int) -> bool:
    """Whether the feed alone shows that an entry is the `stored` article, which saves fetching its page."""
    apart = abs(time_between(stored.dated, listing.published)) if listing.published else timedelta()
    same_title = bool(entry.title) and entry.title == stored.title
    if listing.wording in stored.wordings or (same_title and UNKNOWN_WORDING in stored.wordings):
        return apart < _SAME_EDITION
    if not (listing.published and entry.published and has_time_of_day(entry.published) and apart < _SAME_MOMENT):
        return False
    may_be_edited = stored.run != run and kind_of_key(stored.key) is not KeyKind.WEAK
    return same_title or (may_be_edited and not _replaces(_DAY, stored.title, entry.title))


def is_listing_of_pruned(listing: Listing, key: str, pruned: Listing) -> bool:
    """Whether an entry is a pruned article. It is not if its date is later or, without a date, its wording differs."""
    if kind_of_key(key) is KeyKind.WEAK and listing.wording != pruned.wording:
        return False
    if listing.published and pruned.published:
        return listing.published <= pruned.published
    return pruned.wording in (listing.wording, UNKNOWN_WORDING)


def has_time_of_day(moment: datetime) -> bool:
    """False for midnight, in UTC or in Vietnam: a feed that gives only days dates every article so."""
    return time() not in (moment.time(), moment.astimezone(VIETNAM).time())


def is_page_of(article: StoredText, headline: str, key: str, rivals: Iterable[Candidate]) -> bool:
    """Whether a page is this article's, and not another day's or that of one of the `rivals` for its address."""
    if kind_of_key(key) is KeyKind.NUMBERED:
        return True
    fit = _overlap(article.title, headline)
    return not _replaces(_DAY, article.title, headline) and not any(
        _overlap(rival.title, headline) - fit > (-_CLEARLY_BETTER if _is_later(rival, article) else _CLEARLY_BETTER)
        for rival in rivals
    )


def is_same_article(first: StoredText, second: StoredText, key: str) -> bool:
    """Whether two stored texts that share a `key` are one article, perhaps edited. docs/nightly.md has the rules."""
    kind, redated = kind_of_key(key), abs(time_between(first.dated, second.dated)) >= _SAME_MOMENT
    titles, leads = _overlap(first.title, second.title), _overlap(first.lead, second.lead)
    if kind is KeyKind.WEAK and max(titles, leads) < _MOST:
        return False
    if _names_other_day(first, second) and (redated or (kind is not KeyKind.NUMBERED and first.body != second.body)):
        return False
    bodies = shingles_of_texts([first.body, second.body])
    if bodies.sizes.min() < SHORT:
        return _is_same_by_summary(kind, redated, titles, leads)
    containment = float(bodies.shared([(0, 1)])[0] / bodies.sizes.min())
    if kind is KeyKind.NUMBERED or (kind is KeyKind.PLAIN and not redated):
        return containment >= _HALF
    return containment >= _MOST and not _replaces(_FIGURE, first.body, second.body)


def _is_same_by_summary(kind: KeyKind, redated: bool, titles: float, leads: float) -> bool:
    if kind is KeyKind.WEAK:
        return not redated and min(titles, leads) >= _MOST
    if kind is KeyKind.PLAIN and redated:
        return leads >= _MOST > titles  # a bulletin repeats its title, and an edit changes it
    return max(titles, leads) >= _MOST


def _is_later(rival: Candidate, article: StoredText) -> bool:
    return time_between(article.dated, rival.dated) >= _SAME_MOMENT


def _names_other_day(first: StoredText, second: StoredText) -> bool:
    return _replaces(_DAY, first.title, second.title) or _replaces(_DAY, first.lead, second.lead)


def _overlap(first: str, second: str) -> float:
    """The share of the shorter text's words that the other has. A feed's summary is often the lead, cut."""
    return max(share_of_words(first, second), share_of_words(second, first))


def _replaces(pattern: re.Pattern[str], first: str, second: str) -> bool:
    """Whether each text has a match of `pattern` that the other lacks."""
    in_first, in_second = set(pattern.findall(first)), set(pattern.findall(second))
    return bool(in_first - in_second and in_second - in_first)
