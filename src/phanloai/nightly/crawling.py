"""The crawl of one run: feeds into the archive, then the pages in its queue."""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

from phanloai.crawl import politeness
from phanloai.crawl.client import Client
from phanloai.crawl.config import FeedList
from phanloai.crawl.failure import Failure, Postponed
from phanloai.crawl.feed import Entry
from phanloai.crawl.fetch import FetchedFeed, by_host, fetch_feed
from phanloai.crawl.page import FetchedPage, fetch_page
from phanloai.crawl.urls import article_key, host_of, outlet_of
from phanloai.limits import LEAD_CHARACTERS, TITLE_CHARACTERS
from phanloai.progress import Progress
from phanloai.sources.html import Page, share_of_words
from phanloai.store import intake
from phanloai.store.archive import Database, transaction
from phanloai.store.intake import FeedItem, QueuedPage, StoredFeed
from phanloai.store.reprints import mark_reprints
from phanloai.store.runs import Fault
from phanloai.store.topics import feed_labels
from phanloai.strings import shorten
from phanloai.times import stamp
from phanloai.topics import TopicRegistry


class Crawl:
    """Threads fetch and parse; the calling thread alone writes. `feeds`, `pages` and `faults` tell how it went."""

    def __init__(self, database: Database, run: int, listed: FeedList, progress: Progress) -> None:
        self.database, self.run, self.listed, self.progress = database, run, listed, progress
        self.client = Client(listed.settings, intake.read_pauses(database))
        self.feeds = self.pages = 0
        self.faults: list[Fault] = []
        self._oldest = time.time() - 86400 * (listed.settings.max_age_days or math.inf)

    def fetch_all(self, model: TopicRegistry) -> None:
        """The feeds' topics are stored as the `model` spells them."""
        with closing(self.client):
            self._read_feeds(model)
            self._read_pages()
        mark_reprints(self.database)

    def _read_feeds(self, model: TopicRegistry) -> None:
        """Feeds are stored in the list's order, whichever answers first, so the first listed gives the topic."""
        with transaction(self.database):
            labels = feed_labels(self.database, model, (one.topic for one in self.listed.feeds if one.topic))
            sources = ((source.url, source.topic and labels[source.topic]) for source in self.listed.feeds)
            feeds = intake.list_feeds(self.database, sources, self.listed.settings.max_age_days)
        self.feeds = len(feeds)
        batches = by_host(
            self.client, feeds, lambda feed: fetch_feed(self.client, feed.url, feed.etag, feed.last_modified)
        )
        arrivals = iter(self.progress(chain.from_iterable(batches), "Feeds", len(feeds)))
        arrived: dict[StoredFeed, FetchedFeed | Failure | None] = {}
        for feed in feeds:
            while feed not in arrived:
                arrived.update([next(arrivals)])
            with transaction(self.database):
                self._store_feed(feed, arrived.pop(feed))
                intake.write_pauses(self.database, self.client.pauses)
        next(arrivals, None)

    def _store_feed(self, feed: StoredFeed, outcome: FetchedFeed | Failure | None) -> None:
        newest, failure = None, outcome if isinstance(outcome, Failure) else None
        if isinstance(outcome, FetchedFeed):
            newest, failure = self._store_entries(feed, outcome), outcome.feed.fault
            feed = feed._replace(etag=outcome.etag, last_modified=outcome.last_modified)
        if failure:
            intake.note_feed_failed(self.database, feed, str(failure))
            self._note("feed", feed.url, failure)
        else:
            intake.note_feed_read(self.database, feed, newest)

    def _store_entries(self, feed: StoredFeed, fetched: FetchedFeed) -> str | None:
        """Returns the time of the newest entry. One without a date is as new as the moment it is first seen."""
        moments = []
        for entry in reversed(fetched.feed.entries):  # oldest first, so that ids rise with time
            recent = entry.published is None or entry.published.timestamp() >= self._oldest
            item = _feed_item(entry, fetched.local_host)
            if intake.add_feed_item(self.database, self.run, feed, item, recent) or item.published:
                moments.append(min(item.published or stamp(), stamp()))
        for failure in fetched.feed.bad_links:
            self.pages += 1
            self._note("page", feed.url, failure)
        return max(moments, default=None)

    def _read_pages(self) -> None:
        queued = intake.queued_pages(self.database)
        self.pages += len(queued)
        for _ in self.progress(self._stored_pages(queued), "Pages", len(queued)):
            pass

    def _stored_pages(self, queued: list[QueuedPage]) -> Iterator[object]:
        for batch in by_host(
            self.client,
            queued,
            lambda page: fetch_page(self.client, page.url, page.trusted, page.title),
            politeness.MAX_CONSECUTIVE_FAILURES,
        ):
            with transaction(self.database):
                for page, outcome in batch:
                    self._store_page(page, outcome)
                intake.write_pauses(self.database, self.client.pauses)
            yield from batch

    def _store_page(self, queued: QueuedPage, outcome: FetchedPage | Failure) -> None:
        if isinstance(outcome, Failure):
            return self._store_failure(queued, outcome)
        title, summary = intake.title_and_lead(self.database, queued.article)
        page, url = outcome
        if not (url and intake.move(self.database, queued.article, url, outlet_of(url), article_key(url))):
            intake.store_page(self.database, queued.article, _title(page, title), _lead(page, summary), page.body)
        return None

    def _store_failure(self, queued: QueuedPage, failure: Failure) -> None:
        intake.store_without_page(self.database, queued.article, str(failure))
        tries = 0 if isinstance(failure, Postponed) else intake.count_try(self.database, self.run, queued.article)
        if not failure.transient or tries >= politeness.RUNS_PER_PAGE:
            intake.dequeue(self.database, queued.article)
        self._note("page", queued.url, failure)

    def _note(self, kind: str, url: str, failure: Failure) -> None:
        self.faults.append(Fault(kind, url, failure.cause, str(failure)))


def _feed_item(entry: Entry, local_host: str | None) -> FeedItem:
    published = stamp(entry.published) if entry.published else None
    trusted = host_of(entry.url) == local_host
    return FeedItem(entry.url, outlet_of(entry.url), entry.title, entry.summary, published, entry.keys, trusted)


def _title(page: Page, listed: str) -> str:
    """The feed's title is the outlet's own word, and the page's is inferred: that replaces only a poor one."""
    poor = not listed or (page.declared and (len(listed.split()) < 4 or listed.endswith(("…", "..."))))
    return shorten(page.title, TITLE_CHARACTERS) if poor and page.title else listed


def _lead(page: Page, summary: str) -> str:
    """The page's lead, unless it looks like the whole site's description."""
    fitting = page.declared or share_of_words(page.lead, f"{page.title} {summary} {page.body}") > 0.4
    return shorten(page.lead, LEAD_CHARACTERS) if page.lead and (fitting or not summary) else summary
