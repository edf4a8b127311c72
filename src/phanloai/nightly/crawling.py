"""The crawl of one run: feeds into the archive, then the pages in its queue."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from phanloai.crawl import politeness
from phanloai.crawl.client import Client
from phanloai.crawl.config import DEFAULT_LIST, FeedList, own_list_path, read_feed_list
from phanloai.crawl.failure import Failure, Postponed
from phanloai.crawl.fetch import FetchedFeed, fetch_feed
from phanloai.crawl.page import FetchedPage, fetch_page
from phanloai.crawl.parallel import Job, Result, by_host
from phanloai.crawl.sections import SectionTopics
from phanloai.crawl.urls import has_variable
from phanloai.masking import Secrets
from phanloai.nightly.bodies import store_failure, store_page
from phanloai.nightly.listings import Listings
from phanloai.progress import Progress, log
from phanloai.store import feeds as stored
from phanloai.store.archive import Database, transaction
from phanloai.store.clock import repair_times
from phanloai.store.feeds import StoredFeed
from phanloai.store.queue import QueuedPage, is_queued, queued_pages
from phanloai.store.reprints import mark_reprints
from phanloai.store.runs import Fault
from phanloai.store.secrets import hide_secrets, wipe
from phanloai.store.topics import feed_labels
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry


class Crawl:
    """Threads fetch and parse; the calling thread alone writes. `stored_feeds`, `pages` and `faults` tell how it went.

    With `for_corpus`, feeds are read even if they are unchanged, and an article with no topic takes its section's.
    """

    sections: SectionTopics

    def __init__(
        self, database: Database, run: int, listed: FeedList, progress: Progress, for_corpus: bool = False
    ) -> None:
        self._for_corpus = for_corpus
        self.database, self.run, self.listed, self.progress = database, run, listed, progress
        pauses = stored.read_pauses(database, politeness.LONGEST_PAUSE)
        self.client = Client(listed.settings, pauses, stored.read_robots(database))
        self.listings = Listings(database, run, listed.settings.max_age_days)
        self.stored_feeds: list[StoredFeed] = []
        self.pages = 0
        self.faults: list[Fault] = []
        self._sources = {source.name: source for source in listed.feeds}
        known = [value for source in listed.feeds for value in source.known]
        self._secrets = Secrets((source.url for source in listed.feeds), known)
        self._real_links: dict[str, str] = {}

    def fetch_all(self, model: TopicRegistry) -> None:
        """The feeds' topics are stored as the `model` spells them."""
        self._hide_stored_secrets()
        self._warn_if_default_list_is_dropped()
        self._read_feeds(model)
        with transaction(self.database):
            repair_times(self.database, self.run)
            self.store_politeness()
        queued = queued_pages(self.database, self.run)
        for _ in self.progress(self.read_pages(queued, self._fetch_queued, self._store_page), "Pages", len(queued)):
            pass
        mark_reprints(self.database)

    def close(self) -> None:
        self.client.close()

    def fetch_page(self, url: str, trusted: bool, title: str = "", lead: str = "") -> FetchedPage:
        """The page, with the secrets of the feeds' addresses hidden. Any thread may call it."""
        real, hide = self._real_links.get(url, url), self._secrets.hide_in_article
        try:
            found, moved_to, metadata = fetch_page(
                self.client, real, trusted, title, lead, with_metadata=self._for_corpus
            )
        except Failure as failure:
            failure.args = (self._secrets.hide(str(failure)),)
            raise
        found = replace(found, title=hide(found.title), lead=hide(found.lead), body=hide(found.body))
        return FetchedPage(found, moved_to and hide(moved_to), metadata)

    def read_pages(
        self, jobs: Iterable[Job], fetch: Callable[[Job], Result], store: Callable[[Job, Result | Failure], None]
    ) -> Iterator[Job]:
        """Call `fetch` on the hosts' threads and `store` on this one. Each job is yielded once it is committed."""
        for batch in by_host(self.client, jobs, fetch, back_off=True):
            with transaction(self.database):
                for job, outcome in batch:
                    store(job, outcome)
                self._store_pauses()
            yield from (job for job, _ in batch)
        with transaction(self.database):
            self.store_politeness()

    def count_page(self, url: str, failure: Failure | None) -> None:
        self.pages += 1
        if failure:
            self.note_fault("page", url, failure)

    def note_fault(self, kind: str, url: str, failure: Failure) -> Fault:
        self.faults.append(Fault(kind, url, failure.cause, self._secrets.hide(str(failure))))
        return self.faults[-1]

    def store_politeness(self) -> None:
        """Store the hosts' pauses, and the copies of robots.txt."""
        self._store_pauses()
        stored.write_robots(self.database, self.client.robots)

    def _store_pauses(self) -> None:
        stored.write_pauses(self.database, self.client.pauses)

    def _hide_stored_secrets(self) -> None:
        """An earlier run may have stored a token that did not look like one. It is hidden once it is in a variable."""
        with transaction(self.database):
            found = [hide_secrets(self.database, one.known, only=one.url) for one in self.listed.feeds if one.known]
        if any(found):
            wipe(self.database)

    def _warn_if_default_list_is_dropped(self) -> None:
        """`feeds add` makes the user's own list, which then also replaces the default one in a scheduled run."""
        if self.listed.path != own_list_path():
            return
        default = {source.name for source in read_feed_list(DEFAULT_LIST).feeds}
        if default == set(stored.listed_feeds(self.database)) and (dropped := default - self._sources.keys()):
            log.warning(
                f"The last run read {len(dropped):,} feeds of the default list that your own list, {self.listed.path}, "
                "lacks. To go on reading them, type: phanloai feeds add default"
            )

    def _read_feeds(self, model: TopicRegistry) -> None:
        """Feeds are stored in the list's order, whichever answers first, so the first listed gives the topic."""
        with transaction(self.database):
            labels = feed_labels(self.database, model, (one.topic for one in self.listed.feeds if one.topic))
            sources = ((source.name, source.topic and labels[source.topic]) for source in self.listed.feeds)
            feeds = stored.list_feeds(self.database, sources, self.listed.settings.max_age_days)
            bundled = feed_labels(self.database, model, BUNDLED_TOPICS)
        self.stored_feeds = feeds
        if self._for_corpus:
            feeds = [feed._replace(etag=None, last_modified=None) for feed in feeds]
        self.sections = SectionTopics(
            ((one.url, one.topic) for one in feeds if one.topic and not has_variable(one.url)), bundled
        )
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
                self._store_pauses()
        next(arrivals, None)

    def _store_feed(self, feed: StoredFeed, outcome: FetchedFeed | Failure | None) -> None:
        newest, failure = None, outcome if isinstance(outcome, Failure) else None
        if isinstance(outcome, FetchedFeed):
            newest, failure = self.listings.store(feed, outcome), outcome.feed.fault
            feed = feed._replace(etag=outcome.etag, last_modified=outcome.last_modified)
            self._real_links |= outcome.links
            for bad_link in outcome.feed.bad_links:
                self.count_page(feed.url, bad_link)
        if failure:
            stored.note_feed_failed(self.database, feed, self.note_fault("feed", feed.url, failure).message)
        else:
            stored.note_feed_read(self.database, feed, newest)

    def _fetch_queued(self, page: QueuedPage) -> FetchedPage:
        return self.fetch_page(page.url, page.trusted, page.title, page.lead)

    def _store_page(self, page: QueuedPage, outcome: FetchedPage | Failure) -> None:
        """An earlier night's page that is postponed or missing again is expected, and is not counted."""
        if not is_queued(self.database, page.article):  # it has been merged with another meanwhile
            return
        if isinstance(outcome, FetchedPage):
            topic = self.sections.find(page.url, outcome.metadata.sections) if self._for_corpus else None
            failure = store_page(self.database, page, outcome, topic)
        else:
            failure = outcome
        if failure:
            store_failure(self.database, self.run, page, failure)
        expected = failure and (isinstance(failure, Postponed) or failure.cause in politeness.MISSING_CAUSES)
        if page.run == self.run or not expected:
            self.count_page(page.url, failure)
