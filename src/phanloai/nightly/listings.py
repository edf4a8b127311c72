"""The first half of a crawl: the feeds' items into the archive, and their pages into the queue."""

import hashlib
import math
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from phanloai.crawl.feed import Entry
from phanloai.crawl.fetch import FetchedFeed
from phanloai.crawl.urls import outlet_of
from phanloai.nightly.identity import has_time_of_day, is_listing_of, is_listing_of_pruned
from phanloai.store import intake, keys, queue, runs
from phanloai.store.archive import Database
from phanloai.store.feeds import StoredFeed
from phanloai.store.keys import Listing
from phanloai.times import CLOCK_SLACK, stamp

_NIGHT = timedelta(days=1).total_seconds()


class OldEntry(NamedTuple):
    feed: StoredFeed
    published: datetime | None
    trusted: bool


class Listings:
    """Stores the entries of one run's feeds. `too_old` holds those that were skipped for their age, by address."""

    def __init__(self, database: Database, run: int, max_age_days: float) -> None:
        self.database, self.run = database, run
        self.too_old: dict[str, OldEntry] = {}
        self._max_age = _NIGHT * (max_age_days or math.inf)

    def store(self, feed: StoredFeed, fetched: FetchedFeed) -> str | None:
        """Returns the newest date that is not in the future. An undated entry counts as of when it is first seen."""
        oldest, now, dates, entries = self._oldest(feed), datetime.now(UTC), [], fetched.feed.entries
        has_own_dates = not _is_dated_when_built(entries)
        for entry in reversed(entries):  # oldest first, so that ids rise with time
            recent = entry.published is None or entry.published.timestamp() >= oldest
            listing = _listing(entry, has_own_dates)
            added = self._store_entry(feed, entry, listing, recent, fetched.trusts(entry.url))
            if (added or entry.published) and (entry.published or now) < now + CLOCK_SLACK:
                dates.append(min(entry.published or now, now))
        return stamp(max(dates)) if dates else None

    def _oldest(self, feed: StoredFeed) -> float:
        """The Unix time of the oldest entry to take. The age limit counts from the first night that missed the feed."""
        last_run = runs.start_of_earlier_run(self.database, feed.failures + 1)  # it may never have been read
        last_read = datetime.fromisoformat(min(last_run, feed.succeeded or last_run)).timestamp()
        return min(min(datetime.now(UTC).timestamp(), last_read + _NIGHT) - self._max_age, last_read)

    def _store_entry(self, feed: StoredFeed, entry: Entry, listing: Listing, recent: bool, trusted: bool) -> bool:
        """Tells whether the entry became a new article."""
        if before := keys.listed_before(self.database, entry.keys, listing):
            if before[0] and intake.address_without_page(self.database, before[0]) not in (None, entry.url):
                self._try_again(before[0], entry.url)
            self._note(feed, entry, listing, before[0], trusted)
            return False
        candidates = keys.candidates(self.database, entry.keys)
        if known := next((one for one in candidates if is_listing_of(entry, listing, one, self.run)), None):
            self._try_again(known.id, entry.url)
            self._note(feed, entry, listing, known.id, trusted)
            if recent:
                intake.mark_news(self.database, known.id)
        elif not candidates and self._is_pruned(entry, listing):
            keys.forget_unknown(self.database, entry.keys)
            self._note(feed, entry, listing, None, trusted)
        elif recent:
            text = (entry.title, entry.summary, stamp(entry.published) if entry.published else "")
            article = intake.add_article(self.database, self.run, entry.url, outlet_of(entry.url), *text)
            queue.enqueue(self.database, article)
            self._note(feed, entry, listing, article, trusted)
            return True
        elif not candidates and (entry.url not in self.too_old or not self.too_old[entry.url].feed.topic):
            self.too_old[entry.url] = OldEntry(feed, entry.published, trusted)
        return False

    def _try_again(self, article: int, url: str) -> None:
        """If a known article lacks its page, ask for it where its outlet lists it now."""
        if (old := intake.address_without_page(self.database, article)) and outlet_of(old) == outlet_of(url):
            intake.move(self.database, article, url, outlet_of(url))
            queue.enqueue(self.database, article)

    def _is_pruned(self, entry: Entry, listing: Listing) -> bool:
        pruned = ((key, one) for key in entry.keys for one in keys.pruned_listings(self.database, key))
        return any(is_listing_of_pruned(listing, key, one) for key, one in pruned)

    def _note(self, feed: StoredFeed, entry: Entry, listing: Listing, article: int | None, trusted: bool) -> None:
        """Record that the entry is this article; None for a pruned one."""
        keys.add_keys(self.database, article, entry.keys, listing)
        if article is not None:
            intake.add_to_feed(self.database, article, feed)
            queue.offer_content(self.database, article, entry.content)
            if trusted:
                queue.trust(self.database, article, entry.url)


def _is_dated_when_built(entries: list[Entry]) -> bool:
    """Some feeds give every item the time at which the feed was made, which tells no two articles apart."""
    moment, *others = {entry.published for entry in entries} or {None}
    return len(entries) > 2 and not others and moment is not None and has_time_of_day(moment)


def _listing(entry: Entry, has_own_date: bool) -> Listing:
    words = f"{entry.title or entry.url}\n{entry.summary}".encode()
    wording = int.from_bytes(hashlib.blake2b(words, digest_size=8).digest(), signed=True)
    return Listing(stamp(entry.published) if entry.published and has_own_date else "", wording)
