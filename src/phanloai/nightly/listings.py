"""The first half of a crawl: the feeds' items into the archive, and their pages into the queue."""

import hashlib
import math
from datetime import UTC, datetime, timedelta

from phanloai.crawl.feed import Entry
from phanloai.crawl.fetch import FetchedFeed
from phanloai.crawl.urls import host_of, outlet_of
from phanloai.nightly.bodies import replace_page
from phanloai.nightly.identity import is_listing_of, is_listing_of_pruned
from phanloai.store import intake, keys, queue, runs
from phanloai.store.archive import Database
from phanloai.store.feeds import StoredFeed
from phanloai.store.keys import Candidate, Listing
from phanloai.times import CLOCK_SLACK, stamp

_NIGHT = timedelta(days=1).total_seconds()


class Listings:
    """Stores the entries of one run's feeds. `too_old` holds the address of each that was skipped for its age."""

    def __init__(self, database: Database, run: int, max_age_days: float) -> None:
        self.database, self.run = database, run
        self.too_old: set[str] = set()
        self._max_age = _NIGHT * (max_age_days or math.inf)

    def store(self, feed: StoredFeed, fetched: FetchedFeed) -> str | None:
        """Returns the newest date that is not in the future. An undated entry counts as of when it is first seen."""
        oldest, now, dates = self._oldest(feed), datetime.now(UTC), []
        for entry in reversed(fetched.feed.entries):  # oldest first, so that ids rise with time
            recent = entry.published is None or entry.published.timestamp() >= oldest
            added = self._store_entry(feed, entry, recent, trusted=host_of(entry.url) == fetched.local_host)
            if (added or entry.published) and (entry.published or now) < now + CLOCK_SLACK:
                dates.append(min(entry.published or now, now))
        return stamp(max(dates)) if dates else None

    def _oldest(self, feed: StoredFeed) -> float:
        """The age limit, as of the first night that was missed or on which the feed failed."""
        last_read = datetime.fromisoformat(runs.start_of_earlier_run(self.database, feed.failures + 1)).timestamp()
        return min(min(datetime.now(UTC).timestamp(), last_read + _NIGHT) - self._max_age, last_read)

    def _store_entry(self, feed: StoredFeed, entry: Entry, recent: bool, trusted: bool) -> bool:
        """Tells whether the entry became a new article."""
        listing = _listing(entry)
        known = keys.listed_before(self.database, entry.keys, listing)
        candidates = [] if known else keys.candidates(self.database, entry.keys)
        known = known or self._recognise(entry, listing, candidates)
        if not (known or recent):
            self.too_old.update([] if candidates else [entry.url])
            return False
        article = known[0] if known else self._add(entry, listing, trusted, candidates)
        keys.add_keys(self.database, article, entry.keys, listing)
        if article is not None:
            intake.add_to_feed(self.database, article, feed)
            queue.offer_content(self.database, article, entry.content)
            if trusted:
                queue.trust(self.database, article, entry.url)
        return not known

    def _recognise(self, entry: Entry, listing: Listing, candidates: list[Candidate]) -> list[int | None]:
        """The articles that an entry with a new date or new words is known to be. None stands for a pruned one."""
        if candidates:
            return [one.id for one in candidates if is_listing_of(entry, listing.published or stamp(), one, self.run)]
        return [None for one in keys.pruned_listings(self.database, entry.keys) if is_listing_of_pruned(listing, one)]

    def _add(self, entry: Entry, listing: Listing, trusted: bool, candidates: list[Candidate]) -> int:
        """An address shows only the latest of its articles, so the others' pages leave the queue."""
        text = (entry.title, entry.summary, listing.published)
        article = intake.add_article(self.database, self.run, entry.url, outlet_of(entry.url), *text)
        queue.enqueue(self.database, article, trusted, entry.content)
        same_address = {one.id: one for one in candidates if one.url == entry.url}.values()
        if any(one.dated > listing.published > "" for one in same_address):
            replace_page(self.database, article)
        else:
            for one in same_address:
                if one.queued:
                    replace_page(self.database, one.id)
        return article


def _listing(entry: Entry) -> Listing:
    words = f"{entry.title or entry.url}\n{entry.summary}".encode()
    wording = int.from_bytes(hashlib.blake2b(words, digest_size=8).digest(), signed=True)
    return Listing(stamp(entry.published) if entry.published else "", wording)
