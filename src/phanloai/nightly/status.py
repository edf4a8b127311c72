"""How the nightly work is going."""

from dataclasses import dataclass
from typing import Any

from phanloai.store import status as stored
from phanloai.store.archive import Location, archive_path, open_archive, snapshot

STALE_DAYS = 7
"""A feed is stale when its newest item was this old at the last reading. Its own build date keeps moving regardless."""

Row = dict[str, Any]


@dataclass(frozen=True)
class Status:
    """`agreement` is the share of predictions that match the outlet's own topic, where the model has that topic.

    `unlabelled` articles await a model, and `queued` pages a later try.
    """

    archive: str
    articles: int
    unlabelled: int
    queued: int
    runs: list[Row]
    failing_feeds: list[Row]
    stale_feeds: list[Row]
    agreement: float | None
    agreement_by_topic: list[Row]


def status(db: Location = None, runs: int = 7) -> Status:
    """The last `runs` runs, the listed feeds that need a look, and how often the model agrees with the outlets."""
    with open_archive(db) as database, snapshot(database):
        topics = stored.agreement_by_topic(database)
        compared = sum(topic["articles"] for topic in topics)
        return Status(
            str(archive_path(db)),
            *stored.count_articles(database),
            runs=stored.last_runs(database, runs),
            failing_feeds=stored.failing_feeds(database),
            stale_feeds=stored.stale_feeds(database, STALE_DAYS),
            agreement=sum(topic["agreed"] for topic in topics) / compared if compared else None,
            agreement_by_topic=topics,
        )
