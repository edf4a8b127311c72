"""The listed feeds, and what the crawler keeps between runs about them and their hosts."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from phanloai.store.archive import Database, column, mapping
from phanloai.times import stamp


class StoredFeed(NamedTuple):
    """`failures` counts the runs in a row that could not read it."""

    id: int
    url: str
    topic: str | None
    etag: str | None
    last_modified: str | None
    succeeded: str | None
    failures: int


def list_feeds(database: Database, feeds: Iterable[tuple[str, str | None]], max_age_days: float) -> list[StoredFeed]:
    """Note which (url, topic) are listed now.

    A feed will be read afresh if its topic or age limit changed, or if the clock was ahead at its last reading.
    """
    database.execute("UPDATE feeds SET listed = 0")
    unchanged = "topic IS :topic AND max_age_days IS :age AND succeeded <= :now"
    upsert = f"""
        INSERT INTO feeds (url, topic, max_age_days) VALUES (:url, :topic, :age) ON CONFLICT (url) DO UPDATE SET
            etag = iif({unchanged}, etag, NULL), last_modified = iif({unchanged}, last_modified, NULL),
            topic = :topic, max_age_days = :age, listed = 1"""
    values = [{"url": url, "topic": topic, "age": float(max_age_days), "now": stamp()} for url, topic in feeds]
    database.executemany(upsert, values)
    query = f"SELECT {', '.join(StoredFeed._fields)} FROM feeds WHERE url = :url"
    return [StoredFeed(*database.execute(query, each).fetchone()) for each in values]


def listed_feeds(database: Database) -> list[str]:
    """The addresses in the list that the last run read."""
    return column(database, "SELECT url FROM feeds WHERE listed")


def note_feed_read(database: Database, feed: StoredFeed, newest: str | None) -> None:
    database.execute(
        """UPDATE feeds SET checked = :now, succeeded = :now, failures = 0, error = NULL, etag = :etag,
            last_modified = :last_modified, newest = coalesce(:newest, newest) WHERE id = :id""",
        {**feed._asdict(), "now": stamp(), "newest": newest},
    )


def note_feed_failed(database: Database, feed: StoredFeed, error: str) -> None:
    database.execute(
        "UPDATE feeds SET checked = ?, failures = failures + 1, error = ? WHERE id = ?", (stamp(), error, feed.id)
    )


def read_pauses(database: Database, longest: float) -> dict[str, float]:
    """The pauses that have not ended. One that ends over `longest` seconds from now was set by a wrong clock."""
    database.execute("DELETE FROM pauses WHERE until NOT BETWEEN ? AND ?", (time.time(), time.time() + longest))
    return mapping(database, "SELECT address, until FROM pauses")


def write_pauses(database: Database, pauses: dict[str, float]) -> None:
    database.executemany("INSERT OR REPLACE INTO pauses VALUES (?, ?)", pauses.copy().items())


def read_robots(database: Database) -> dict[str, str]:
    return mapping(database, "SELECT url, text FROM robots")


def write_robots(database: Database, robots: dict[str, str]) -> None:
    database.executemany("INSERT OR REPLACE INTO robots VALUES (?, ?)", robots.copy().items())
