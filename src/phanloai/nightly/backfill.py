"""`crawl --since`: the older articles that the outlets' sitemaps and feeds list.

An address becomes an article only once its page has shown its date and section, so the nightly queue never holds
these pages. A crawl that was stopped reads the sitemaps again, and skips what is stored or was found to be of no use.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from itertools import chain
from typing import NamedTuple

from phanloai.crawl import politeness
from phanloai.crawl.config import FeedList
from phanloai.crawl.failure import Failure, Postponed, replaced
from phanloai.crawl.page import FetchedPage, is_notice
from phanloai.crawl.parallel import by_host
from phanloai.crawl.sitemap_walk import Site, SitemapWalk, has_number
from phanloai.crawl.urls import (
    KeyKind,
    article_key,
    distinct_key,
    has_variable,
    home_of,
    host_of,
    kind_of_key,
    outlet_of,
)
from phanloai.errors import InputError
from phanloai.nightly.bodies import store_unlisted_page
from phanloai.nightly.crawling import Crawl
from phanloai.nightly.quota import Quota
from phanloai.progress import log
from phanloai.store import backfill as stored
from phanloai.store.archive import Database, transaction
from phanloai.store.backfill import NEVER, SkippedPage
from phanloai.store.queue import HALF_A_DAY
from phanloai.store.reprints import mark_reprints
from phanloai.store.topics import feed_labels
from phanloai.strings import some_of
from phanloai.times import VIETNAM, midnight, stamp, stamp_in
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry

TOO_OLD, NO_ARTICLE, NO_TOPIC, NOT_WANTED = "too old", "no article", "no topic", "topic full or not wanted"
FAILED_BEFORE, UNLIKELY = "failed before", "not fetched, as no topic with room is likely"

_SAMPLE = 20
_LOG_EVERY = 1000


@dataclass(frozen=True)
class CorpusRequest:
    """The articles from the day `since` on: at most `per_topic` of each topic, and only these `topics`, if any."""

    since: date
    per_topic: int | None = None
    topics: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.since > datetime.now(VIETNAM).date():
            raise InputError(f"{self.since} is in the future. Give an earlier day, such as 90d for 90 days ago.")


@dataclass(frozen=True)
class BackfillSummary:
    """`articles` were stored by this run. `skipped` counts the other addresses by the reason.

    `left` pages were not asked for, as their host needs a rest. `topics` counts all that the archive has of those days.
    """

    request: CorpusRequest
    sitemaps: int
    articles: int
    skipped: dict[str, int]
    left: int
    topics: dict[str | None, int]


class _Job(NamedTuple):
    """`published` is certain; `guessed` is used if the page has no date. `topic` is the likely one, or its feed's.

    A page that failed in an earlier crawl has the time since which it is `due` again.
    """

    url: str
    trusted: bool
    published: datetime | None
    guessed: datetime | None = None
    topic: str | None = None
    has_feed_topic: bool = False
    due: str = ""


class _Read(NamedTuple):
    """A page that was fetched. It is kept unless there is a `reason` to skip it."""

    fetched: FetchedPage | None
    reason: str | None
    published: str | None = None
    topic: str | None = None


class _NotNeeded(Postponed):
    """The page was not asked for, as there is no room for its topic."""


def wanted_labels(database: Database, model: TopicRegistry, listed: FeedList, typed: Sequence[str]) -> set[str]:
    """The labels of the topics that were `typed`. Raises InputError for one that no article could have."""
    known = [*BUNDLED_TOPICS, *(feed.topic for feed in listed.feeds if feed.topic)]
    labels = feed_labels(database, model, known)
    possible = TopicRegistry(labels.values(), aliases=labels)
    if unknown := [topic for topic in typed if not possible.find(topic)]:
        raise InputError(f"No section has the topic {unknown[0]!r}. Choose from: {some_of(possible, 40)}.")
    return set(map(possible.add, typed))


class Backfill:
    """Follows a `Crawl` of the feeds, and uses its client. Threads fetch and parse; the calling thread alone writes."""

    def __init__(self, crawl: Crawl, request: CorpusRequest, wanted: set[str]) -> None:
        self.crawl, self.database, self.request, self._wanted = crawl, crawl.database, request, wanted
        self._start = stamp(midnight(request.since))
        self._skipped: Counter[str] = Counter()
        self._sitemaps = self._left = 0

    def fetch_all(self) -> BackfillSummary:
        since, listed = self.request.since, defaultdict(set)
        of_feeds = ((outlet_of(feed.url), feed.topic) for feed in self.crawl.stored_feeds if feed.topic)
        for outlet, topic in chain(of_feeds, stored.topics_of_outlets(self.database)):
            listed[outlet].add(topic)
        quota = Quota(self.request.per_topic, self._wanted, stored.corpus_topics(self.database, since), listed)
        jobs = self._plan(chain(self._from_feeds(), self._from_sitemaps()), quota)
        self._announce(jobs)
        pages = self.crawl.read_pages(jobs, partial(self._read, quota), partial(self._store, quota))
        for done, _ in enumerate(self.crawl.progress(pages, "Older pages", len(jobs)), 1):
            if done % _LOG_EVERY == 0 and not self._left:
                log.info(f"{done:,} of {len(jobs):,} addresses done.")
        mark_reprints(self.database)
        articles = stored.count_backfilled(self.database, self.crawl.run)
        topics = stored.corpus_topics(self.database, since)
        return BackfillSummary(self.request, self._sitemaps, articles, dict(+self._skipped), self._left, topics)

    def _from_feeds(self) -> Iterator[_Job]:
        for url, (feed, published, trusted) in self.crawl.listings.too_old.items():
            if published and stamp(published) >= self._start:
                yield _Job(url, trusted, published, topic=feed.topic, has_feed_topic=bool(feed.topic))

    def _from_sitemaps(self) -> Iterator[_Job]:
        sites, client = self._sites(), self.crawl.client
        batches = by_host(client, sites, lambda site: SitemapWalk(client, site, self.request.since).walk())
        for site, walk in self.crawl.progress(chain.from_iterable(batches), "Sitemaps", len(sites)):
            if isinstance(walk, Failure):
                self.crawl.note_fault("sitemap", site.url, walk)
                continue
            self._sitemaps += walk.read
            for url, failure in walk.failures:
                self.crawl.note_fault("sitemap", url, failure)
            for url, published, guessed in walk.articles.values():
                yield _Job(url, site.trusts(url), published, guessed)
        with transaction(self.database):
            self.crawl.store_politeness()

    def _sites(self) -> list[Site]:
        """Where each feed's articles are, which may not be where the feed is. Only a listed host may be private."""
        trusted: dict[str, bool] = defaultdict(bool, dict.fromkeys(self.crawl.listed.sites, True))
        for feed in (one for one in self.crawl.stored_feeds if not has_variable(one.url)):
            old = (url for url, entry in self.crawl.listings.too_old.items() if entry.feed.id == feed.id)
            homes = Counter(map(home_of, stored.latest_addresses(self.database, feed, _SAMPLE) or old))
            home = next((one for one, count in homes.items() if count > 0.8 * homes.total()), home_of(feed.url))
            trusted[home] |= host_of(home) == host_of(feed.url)
        return [Site(*one) for one in trusted.items()]

    def _plan(self, listed: Iterator[_Job], quota: Quota) -> list[_Job]:
        """Each article once, and shuffled, so that a limit or a stop leaves a sample of the whole time.

        Those that failed before come last. If they came first, their failures would look like a ban and stop the crawl.
        """
        jobs: dict[str, _Job] = {}
        for job in listed:
            jobs.setdefault(distinct_key(job.url), job)
        planned, now = [], stamp()
        for key, job in sorted(jobs.items(), key=lambda one: zlib.crc32(one[0].partition("/")[2].encode())):
            before = stored.skipped_page(self.database, key)
            if self._is_stored(job.url, key) or (before.not_before or now) > now:
                continue
            topic = job.topic or self.crawl.sections.find(job.url, before.sections or ())
            if (before.published or self._start) < self._start:
                self._skipped[TOO_OLD] += 1
            elif (topic or before.sections is not None) and not quota.has_room(topic):
                self._skipped[NOT_WANTED if topic else NO_TOPIC] += 1
            else:
                planned.append(job._replace(topic=topic, due=before.not_before or ""))
        return sorted(planned, key=lambda job: (job.due, not (job.published or job.guessed)))

    def _is_stored(self, url: str, key: str) -> bool:
        if stored.addresses_with_key(self.database, key):
            return True
        return key in map(distinct_key, stored.addresses_with_key(self.database, article_key(url)))

    def _announce(self, jobs: list[_Job]) -> None:
        hosts = Counter(home_of(job.url) for job in jobs)
        hours = max((count * self.crawl.client.delay(home) for home, count in hosts.items()), default=0) / 3600
        wait = f" The waits between them add up to {hours:.1f} hours." if hours >= 0.1 else ""
        if jobs:
            log.info(
                f"Up to {len(jobs):,} older pages to fetch.{wait} If you stop, the same command goes on from there."
            )

    def _read(self, quota: Quota, job: _Job) -> _Read:
        if not quota.is_worth_fetching(job.url, job.topic):
            raise _NotNeeded("no room for its topic")
        try:
            fetched = self.crawl.fetch_page(job.url, job.trusted)
        except Failure as failure:
            if failure.cause != "section page" or kind_of_key(article_key(job.url)) is KeyKind.NUMBERED:
                raise  # sitemaps list sections too, but one at an article's address may be a ban
            return _Read(None, NO_ARTICLE)
        dated = fetched.metadata.published or job.published
        if not (dated or fetched.page.declared or has_number(job.url)):
            return _Read(None, NO_ARTICLE)
        if is_notice(fetched, job.url):
            raise replaced()
        published = stamp(moment) if (moment := dated or job.guessed) else None
        if (published or self._start) < self._start:
            return _Read(fetched, TOO_OLD, published)
        own = self.crawl.sections.find(fetched.moved_to or job.url, fetched.metadata.sections)
        topic = job.topic if job.has_feed_topic else own or job.topic
        reason = None if quota.take(job.url, topic) else NOT_WANTED if topic else NO_TOPIC
        return _Read(fetched, reason, published, topic)

    def _store(self, quota: Quota, job: _Job, read: _Read | Failure) -> None:
        if isinstance(read, Failure):
            self._store_failure(job, read)
            return
        self.crawl.count_page(job.url, None)
        if read.fetched and not read.reason:
            article = store_unlisted_page(
                self.database, self.crawl.run, job.url, read.fetched, read.published, read.topic
            )
            if not stored.is_stored(self.database, article):
                quota.give_back(read.topic)
            return
        self._skipped[str(read.reason)] += 1
        if read.fetched:
            page = SkippedPage(read.published, read.fetched.metadata.sections)
        else:
            page = SkippedPage(not_before=stamp_in(HALF_A_DAY))
        stored.note_skipped(self.database, distinct_key(job.url), page)

    def _store_failure(self, job: _Job, failure: Failure) -> None:
        if isinstance(failure, _NotNeeded):
            self._skipped[NOT_WANTED if job.topic else UNLIKELY] += 1
        elif isinstance(failure, Postponed) and job.due:
            self._skipped[FAILED_BEFORE] += 1
        elif isinstance(failure, Postponed):
            self._left += 1
        else:
            if job.due and failure.cause in politeness.MISSING_CAUSES:
                self._skipped[FAILED_BEFORE] += 1
            else:
                self.crawl.count_page(job.url, failure)
            stored.note_skipped(self.database, distinct_key(job.url), SkippedPage(not_before=_next_try(failure)))


def _next_try(failure: Failure) -> str:
    if failure.cause not in (*politeness.MISSING_CAUSES, "not a web page", "too large"):
        return stamp()
    return NEVER if politeness.is_final(failure) else stamp_in(HALF_A_DAY)
