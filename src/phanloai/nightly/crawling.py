"""The crawl of one run: feeds into the archive, then the pages in its queue."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain

from phanloai.crawl import politeness
from phanloai.crawl.client import Client
from phanloai.crawl.config import FeedList
from phanloai.crawl.failure import Failure, Postponed
from phanloai.crawl.fetch import FetchedFeed, by_host, fetch_feed
from phanloai.crawl.page import FetchedPage, fetch_page
from phanloai.masking import Secrets
from phanloai.nightly.bodies import store_failure, store_page
from phanloai.nightly.listings import Listings
from phanloai.progress import Progress
from phanloai.store import feeds as stored
from phanloai.store.archive import Database, transaction
from phanloai.store.clock import repair_times
from phanloai.store.feeds import StoredFeed
from phanloai.store.queue import QueuedPage, is_queued, queued_pages
from phanloai.store.reprints import mark_reprints
from phanloai.store.runs import Fault
from phanloai.store.secrets import hide_secrets, wipe
from phanloai.store.topics import feed_labels
from phanloai.topics import TopicRegistry


class Crawl:
    """Threads fetch and parse; the calling thread alone writes. `feeds`, `pages` and `faults` tell how it went."""

    def __init__(self, database: Database, run: int, listed: FeedList, progress: Progress) -> None:
        self.database, self.run, self.listed, self.progress = database, run, listed, progress
        pauses = stored.read_pauses(database, politeness.LONGEST_PAUSE)
        self.client = Client(listed.settings, pauses, stored.read_robots(database))
        self.listings = Listings(database, run, listed.settings.max_age_days)
        self.feeds = self.pages = 0
        self.faults: list[Fault] = []
        self._sources = {source.name: source for source in listed.feeds}
        known = [value for source in listed.feeds for value in source.known]
        self._secrets = Secrets((source.url for source in listed.feeds), known)
        self._real_links: dict[str, str] = {}

    def fetch_all(self, model: TopicRegistry) -> None:
        """The feeds' topics are stored as the `model` spells them."""
        self._hide_stored_secrets()
        with closing(self.client):
            self._read_feeds(model)
            with transaction(self.database):
                repair_times(self.database, self.run)
                stored.write_robots(self.database, self.client.robots)
            queued = queued_pages(self.database, self.run)
            for _ in self.progress(self._read_pages(queued), "Pages", len(queued)):
                pass
        mark_reprints(self.database)

    def _hide_stored_secrets(self) -> None:
        """A token that did not look like one is known for a secret once it has moved to a variable."""
        with transaction(self.database):
            found = [hide_secrets(self.database, one.known, only=one.url) for one in self.listed.feeds if one.known]
        if any(found):
            wipe(self.database)

    def _read_feeds(self, model: TopicRegistry) -> None:
        """Feeds are stored in the list's order, whichever answers first, so the first listed gives the topic."""
        with transaction(self.database):
            labels = feed_labels(self.database, model, (one.topic for one in self.listed.feeds if one.topic))
            sources = ((source.name, source.topic and labels[source.topic]) for source in self.listed.feeds)
            feeds = stored.list_feeds(self.database, sources, self.listed.settings.max_age_days)
        self.feeds = len(feeds)
        batches = by_host(
            self.client,
            feeds,
            lambda feed: fetch_feed(self.client, self._sources[feed.url], feed.etag, feed.last_modified),
        )
        arrivals = iter(self.progress(chain.from_iterable(batches), "Feeds", len(feeds)))
        arrived: dict[StoredFeed, FetchedFeed | Failure | None] = {}
        for feed in feeds:
            while feed not in arrived:
                arrived.update([next(arrivals)])
            with transaction(self.database):
                self._store_feed(feed, arrived.pop(feed))
                stored.write_pauses(self.database, self.client.pauses)
        next(arrivals, None)

    def _store_feed(self, feed: StoredFeed, outcome: FetchedFeed | Failure | None) -> None:
        newest, failure = None, outcome if isinstance(outcome, Failure) else None
        if isinstance(outcome, FetchedFeed):
            newest, failure = self.listings.store(feed, outcome), outcome.feed.fault
            feed = feed._replace(etag=outcome.etag, last_modified=outcome.last_modified)
            self._real_links |= outcome.links
            for bad_link in outcome.feed.bad_links:
                self._count_page(feed.url, bad_link)
        if failure:
            fault = self._fault("feed", feed.url, failure)
            stored.note_feed_failed(self.database, feed, fault.message)
            self.faults.append(fault)
        else:
            stored.note_feed_read(self.database, feed, newest)

    def _read_pages(self, queued: list[QueuedPage]) -> Iterator[object]:
        def fetch(page: QueuedPage) -> FetchedPage:
            url, hide = self._real_links.get(page.url, page.url), self._secrets.hide_in_article
            try:
                found, moved_to = fetch_page(self.client, url, page.trusted, page.title, page.lead)
            except Failure as failure:
                failure.args = (self._secrets.hide(str(failure)),)
                raise
            found = replace(found, title=hide(found.title), lead=hide(found.lead), body=hide(found.body))
            return FetchedPage(found, moved_to and hide(moved_to))

        for batch in by_host(self.client, queued, fetch, back_off=True):
            with transaction(self.database):
                for page, outcome in batch:
                    if is_queued(self.database, page.article):  # else it has been merged with another meanwhile
                        self._store_page(page, outcome)
                stored.write_pauses(self.database, self.client.pauses)
            yield from batch
        with transaction(self.database):
            stored.write_robots(self.database, self.client.robots)

    def _store_page(self, page: QueuedPage, outcome: FetchedPage | Failure) -> None:
        """An earlier night's page that is postponed or missing again is no news, and is not counted."""
        failure = outcome if isinstance(outcome, Failure) else store_page(self.database, page, outcome)
        if failure:
            store_failure(self.database, self.run, page, failure)
        expected = failure and (isinstance(failure, Postponed) or failure.cause in politeness.MISSING_CAUSES)
        if page.run == self.run or not expected:
            self._count_page(page.url, failure)

    def _count_page(self, url: str, failure: Failure | None) -> None:
        self.pages += 1
        if failure:
            self.faults.append(self._fault("page", url, failure))

    def _fault(self, kind: str, url: str, failure: Failure) -> Fault:
        return Fault(kind, url, failure.cause, self._secrets.hide(str(failure)))
