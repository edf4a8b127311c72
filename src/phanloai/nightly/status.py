"""How the nightly work is going."""

from dataclasses import dataclass
from typing import Any

from phanloai.store.archive import Database, Location, archive_path, open_archive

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
    with open_archive(db) as database:
        database.execute("BEGIN")
        topics = _rows(
            database,
            """SELECT feed_topic AS topic, count(*) AS articles, sum(predicted = feed_topic) AS agreed FROM articles
            WHERE predicted IS NOT NULL
                AND (model, feed_topic) IN (SELECT fingerprint, value FROM models, json_each(topics))
            GROUP BY 1 ORDER BY 2 DESC, 1""",
        )
        compared = sum(topic["articles"] for topic in topics)
        return Status(
            archive=str(archive_path(db)),
            articles=_count(database, "articles"),
            unlabelled=_count(database, "articles WHERE model IS NULL"),
            queued=_count(database, "queue"),
            runs=[
                _with_causes(database, run)
                for run in _rows(database, "SELECT * FROM runs ORDER BY id DESC LIMIT ?", runs)
            ],
            failing_feeds=_rows(
                database,
                "SELECT url, failures, succeeded, error FROM feeds WHERE listed AND failures ORDER BY 2 DESC, 1",
            ),
            stale_feeds=_rows(
                database,
                """SELECT url, newest FROM feeds WHERE listed AND NOT failures AND succeeded IS NOT NULL
                AND (newest IS NULL OR julianday(succeeded) - julianday(newest) > ?) ORDER BY 2, 1""",
                STALE_DAYS,
            ),
            agreement=sum(topic["agreed"] for topic in topics) / compared if compared else None,
            agreement_by_topic=topics,
        )


def _with_causes(database: Database, run: Row) -> Row:
    query = "SELECT cause, count(*) FROM failures WHERE run = ? GROUP BY 1 ORDER BY 2 DESC, 1"
    return {**run, "failures": dict(map(tuple, database.execute(query, (run["id"],))))}


def _rows(database: Database, query: str, *values: object) -> list[Row]:
    return [dict(row) for row in database.execute(query, values)]


def _count(database: Database, rows: str) -> int:
    return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
