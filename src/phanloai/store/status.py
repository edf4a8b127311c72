"""The figures that show how the nightly work is going."""

from dataclasses import dataclass

from phanloai.store.archive import Database, Row, rows
from phanloai.store.topics import outlet_labels

STALE_DAYS = 7
"""A feed is stale when its newest item was this old at the last reading. Its own build date keeps moving regardless."""

_COUNTS = """SELECT (SELECT count(*) FROM articles) AS articles, (SELECT count(*) FROM queue) AS queued,
    (SELECT count(*) FROM articles WHERE model IS NULL) AS unlabelled"""
_CAUSES = "SELECT cause, count(*) FROM failures WHERE run = ? GROUP BY 1 ORDER BY 2 DESC, 1"
_FAILING = "SELECT url, failures, succeeded, error FROM feeds WHERE listed AND failures ORDER BY 2 DESC, 1"
_STALE = """SELECT url, newest FROM feeds WHERE listed AND NOT failures AND succeeded IS NOT NULL
    AND (newest IS NULL OR julianday(succeeded) - julianday(newest) > ?) ORDER BY 2, 1"""
_AGREEMENT = """SELECT outlet_label(feed_topic, model) AS topic, sum(articles) AS articles,
        sum(articles * (predicted = outlet_label(feed_topic, model))) AS agreed
    FROM (SELECT feed_topic, model, predicted, count(*) AS articles FROM articles
        WHERE predicted IS NOT NULL AND feed_topic IS NOT NULL AND model IS NOT NULL GROUP BY 1, 2, 3)
    WHERE topic IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"""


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


def read_status(database: Database, archive: str, runs: int) -> Status:
    database.create_function("outlet_label", 2, outlet_labels(database))
    topics, last_runs = rows(database, _AGREEMENT), rows(database, "SELECT * FROM runs ORDER BY id DESC LIMIT ?", runs)
    return Status(
        archive,
        **rows(database, _COUNTS)[0],
        runs=[run | {"failures": dict(map(tuple, database.execute(_CAUSES, (run["id"],))))} for run in last_runs],
        failing_feeds=rows(database, _FAILING),
        stale_feeds=rows(database, _STALE, STALE_DAYS),
        agreement=sum(one["agreed"] for one in topics) / sum(one["articles"] for one in topics) if topics else None,
        agreement_by_topic=topics,
    )
