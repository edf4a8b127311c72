"""One night's work."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from phanloai.crawl.config import FeedList, read_feed_list
from phanloai.nightly.digest import digest_folder, write_digest_of
from phanloai.nightly.gather import Gathering, Progress, quietly
from phanloai.nightly.labelling import ModelChoice, label, labeller
from phanloai.store import runs
from phanloai.store.archive import Location, archive_path, working_on
from phanloai.store.runs import Fault

Feeds = FeedList | str | os.PathLike[str] | None


@dataclass(frozen=True)
class Summary:
    """What a run did. `topics` counts the newly labelled articles; after `crawl`, the new ones by the outlets' topics.

    Of the `new_articles`, `copies` are reprints and `without_body` have only a title and a summary.
    """

    run: int
    archive: Path
    digest: Path | None
    feeds: int
    pages: int
    new_articles: int
    copies: int
    without_body: int
    topics: dict[str | None, int]
    failures: tuple[Fault, ...]
    max_failure_share: float

    @property
    def causes(self) -> dict[str, int]:
        """Failures per cause, most first."""
        return dict(Counter(failure.cause for failure in self.failures).most_common())

    @property
    def failure_share(self) -> float:
        return len(self.failures) / max(1, self.feeds + self.pages)

    @property
    def ok(self) -> bool:
        return self.failure_share <= self.max_failure_share


def run(
    feeds: Feeds = None,
    db: Location = None,
    model: ModelChoice = None,
    digest: Location = None,
    progress: Progress = quietly,
) -> Summary:
    """Crawl, label whatever is unlabelled, and write the digest. Raises ArchiveBusyError during another run."""
    listed = _feed_list(feeds)
    with working_on(db, create=True) as database:
        chosen = labeller(model, database)
        gathering = Gathering(database, runs.begin_run(database, "run"), listed, progress)
        gathering.gather()
        label(database, chosen, gathering.run)
        return _finish(gathering, db, write_digest_of(database, digest_folder(db, digest)))


def crawl(feeds: Feeds = None, db: Location = None, progress: Progress = quietly) -> Summary:
    """Fetch and store new articles, without labelling them."""
    listed = _feed_list(feeds)
    with working_on(db, create=True) as database:
        gathering = Gathering(database, runs.begin_run(database, "crawl"), listed, progress)
        gathering.gather()
        return _finish(gathering, db, None)


def _feed_list(feeds: Feeds) -> FeedList:
    return feeds if isinstance(feeds, FeedList) else read_feed_list(feeds)


def _finish(gathering: Gathering, db: Location, digest: Path | None) -> Summary:
    database, number = gathering.database, gathering.run
    runs.finish_run(database, number, gathering.feeds, gathering.pages, gathering.faults)
    return Summary(
        run=number,
        archive=archive_path(db),
        digest=digest,
        feeds=gathering.feeds,
        pages=gathering.pages,
        new_articles=runs.count_new(database, number),
        copies=runs.count_new(database, number, "copy_of IS NOT NULL"),
        without_body=runs.count_new(database, number, "source = 'feed'"),
        topics=runs.topics_of_run(database, number, labelled=digest is not None),
        failures=tuple(gathering.faults),
        max_failure_share=gathering.listed.settings.max_failure_share,
    )
