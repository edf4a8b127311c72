"""One night's work."""

import os
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from phanloai.crawl.config import FeedList, read_feed_list
from phanloai.crawl.failure import MISSING_VARIABLE
from phanloai.errors import InputError, OutputError
from phanloai.nightly.backfill import Backfill, BackfillSummary, CorpusRequest, wanted_labels
from phanloai.nightly.crawling import Crawl
from phanloai.nightly.delivery import Delivery, deliver
from phanloai.nightly.digest import digest_folder, write_digest
from phanloai.nightly.labelling import ModelChoice, label, labeller
from phanloai.progress import Progress, no_progress
from phanloai.store import models, runs
from phanloai.store.archive import Location, archive_path, working_on
from phanloai.store.digest import note_folder
from phanloai.store.runs import Fault

Feeds = FeedList | str | os.PathLike[str] | None


@dataclass(frozen=True)
class Summary:
    """What a run did. `topics` counts the newly labelled articles; after `crawl`, the new ones by the outlets' topics.

    Of the `new_articles`, `copies` are reprints and `without_body` have only a title and a summary.
    `too_old` counts the items skipped for their age. `backfill` describes the older articles, if any were asked for.
    """

    run: int
    archive: Path
    digest: Path | None
    feeds: int
    pages: int
    new_articles: int
    copies: int
    without_body: int
    too_old: int
    topics: dict[str | None, int]
    failures: tuple[Fault, ...]
    max_failure_share: float
    deliveries: tuple[Delivery, ...] = ()
    backfill: BackfillSummary | None = None

    @property
    def causes(self) -> dict[str, int]:
        """Failures per cause, most first."""
        return dict(Counter(failure.cause for failure in self.failures).most_common())

    def failed(self, kind: Literal["feed", "page", "sitemap"]) -> int:
        return sum(failure.kind == kind for failure in self.failures)

    @property
    def failure_share(self) -> float:
        """Of the feeds or of the pages, whichever is larger. A night's only page counts as one of two."""
        return max(self.failed("feed") / max(1, self.feeds), self.failed("page") / max(2, self.pages))

    @property
    def missing_variables(self) -> list[Fault]:
        """The feeds whose addresses need an environment variable that is not set."""
        return [failure for failure in self.failures if failure.cause == MISSING_VARIABLE]

    @property
    def ok(self) -> bool:
        undelivered = any(delivery.error for delivery in self.deliveries)
        unfinished = self.backfill and (self.backfill.left or self.backfill.sitemaps <= self.failed("sitemap"))
        return self.failure_share <= self.max_failure_share and not (
            undelivered or unfinished or self.missing_variables
        )


def run(
    feeds: Feeds = None,
    db: Location = None,
    model: ModelChoice = None,
    digest: Location = None,
    progress: Progress = no_progress,
) -> Summary:
    """Crawl, label what is unlabelled, write the digest and send it. Raises ArchiveBusyError during another run."""
    listed = _feed_list(feeds)
    with working_on(db, create=True) as database:
        chosen = labeller(model, database)
        crawled = Crawl(database, runs.begin_run(database, "run"), listed, progress)
        with closing(crawled):
            crawled.fetch_all(chosen.registry())
        label(database, chosen, crawled.run)
        folder = digest_folder(db, digest)
        try:
            page = write_digest(database, folder, chosen.registry(), language=listed.language)
        except OutputError:
            _finish(crawled, db, None)
            deliver(database, listed.delivery, listed.language, chosen.registry())
            raise
        note_folder(database, archive_path(db), folder if digest else None)
        summary = _finish(crawled, db, page)
        return replace(summary, deliveries=deliver(database, listed.delivery, listed.language, chosen.registry()))


def crawl(
    feeds: Feeds = None, db: Location = None, progress: Progress = no_progress, corpus: CorpusRequest | None = None
) -> Summary:
    """Fetch and store new articles, without labelling them. Then the older ones that the `corpus` asks for."""
    listed = _feed_list(feeds, bool(corpus))
    with working_on(db, create=True) as database:
        model = models.topics_in_use(database)
        wanted = wanted_labels(database, model, listed, corpus.topics) if corpus else set()
        number = runs.begin_run(database, "crawl", bool(corpus))
        with closing(Crawl(database, number, listed, progress, bool(corpus))) as crawled:
            crawled.fetch_all(model)
            backfill = Backfill(crawled, corpus, wanted).fetch_all() if corpus else None
        summary = _finish(crawled, db, None)
        return replace(summary, backfill=backfill, too_old=0) if backfill else summary


def _feed_list(feeds: Feeds, for_corpus: bool = False) -> FeedList:
    listed = feeds if isinstance(feeds, FeedList) else read_feed_list(feeds)
    if listed.sites and not (listed.feeds or for_corpus):
        raise InputError(f"{listed.path} lists no feed, and only `crawl --since` reads its sites. Add a feed to it.")
    return listed


def _finish(crawled: Crawl, db: Location, digest: Path | None) -> Summary:
    from phanloai.store.search import update_index  # numba is slow to import

    database, number = crawled.database, crawled.run
    update_index(database)
    runs.finish_run(database, number, len(crawled.stored_feeds), crawled.pages, crawled.faults)
    new_articles, copies, without_body = runs.count_new(database, number)
    return Summary(
        run=number,
        archive=archive_path(db),
        digest=digest,
        feeds=len(crawled.stored_feeds),
        pages=crawled.pages,
        new_articles=new_articles,
        copies=copies,
        without_body=without_body,
        too_old=len(crawled.listings.too_old),
        topics=runs.topics_of_run(database, number, labelled=digest is not None),
        failures=tuple(crawled.faults),
        max_failure_share=crawled.listed.settings.max_failure_share,
    )
