"""The figures that show how the nightly work is going."""

from typing import Any

from phanloai.store.archive import Database
from phanloai.store.topics import outlet_labels

Row = dict[str, Any]


def count_articles(database: Database) -> tuple[int, int, int]:
    """All articles, those that await a model, and the pages in the queue."""
    query = """SELECT (SELECT count(*) FROM articles), (SELECT count(*) FROM articles WHERE model IS NULL),
        (SELECT count(*) FROM queue)"""
    return tuple(database.execute(query).fetchone())


def last_runs(database: Database, count: int) -> list[Row]:
    """Each with its `failures` by cause."""
    causes = "SELECT cause, count(*) FROM failures WHERE run = ? GROUP BY 1 ORDER BY 2 DESC, 1"
    runs = _rows(database, "SELECT * FROM runs ORDER BY id DESC LIMIT ?", count)
    return [run | {"failures": dict(map(tuple, database.execute(causes, (run["id"],))))} for run in runs]


def failing_feeds(database: Database) -> list[Row]:
    query = "SELECT url, failures, succeeded, error FROM feeds WHERE listed AND failures ORDER BY 2 DESC, 1"
    return _rows(database, query)


def stale_feeds(database: Database, days: int) -> list[Row]:
    query = """SELECT url, newest FROM feeds WHERE listed AND NOT failures AND succeeded IS NOT NULL
        AND (newest IS NULL OR julianday(succeeded) - julianday(newest) > ?) ORDER BY 2, 1"""
    return _rows(database, query, days)


def agreement_by_topic(database: Database) -> list[Row]:
    """For each outlet's topic that the model had, its `articles`, and on how many the model `agreed`."""
    database.create_function("outlet_label", 2, outlet_labels(database))
    query = """SELECT outlet_label(feed_topic, model) AS topic, sum(articles) AS articles,
            sum(articles * (predicted = outlet_label(feed_topic, model))) AS agreed
        FROM (SELECT feed_topic, model, predicted, count(*) AS articles FROM articles
            WHERE predicted IS NOT NULL AND feed_topic IS NOT NULL AND model IS NOT NULL GROUP BY 1, 2, 3)
        WHERE topic IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"""
    return _rows(database, query)


def _rows(database: Database, query: str, *values: object) -> list[Row]:
    return [dict(row) for row in database.execute(query, values)]
