"""What `crawl --since` asks of the archive, and what it remembers of the pages that it did not keep."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from phanloai.json_text import parse_json, to_json
from phanloai.store.archive import Database, column, mapping
from phanloai.store.feeds import StoredFeed

NEVER = "9999"
"""The `not_before` of a page that is not to be asked for again."""


class SkippedPage(NamedTuple):
    published: str | None = None
    sections: Sequence[str] | None = None
    not_before: str | None = None


def skipped_page(database: Database, key: str) -> SkippedPage:
    """An empty one for a page that was never asked for."""
    row = database.execute("SELECT published, sections, not_before FROM skipped_pages WHERE key = ?", (key,)).fetchone()
    return SkippedPage(row[0], parse_json(row[1]), row[2]) if row else SkippedPage()


def note_skipped(database: Database, key: str, page: SkippedPage) -> None:
    values = (key, page.published, to_json(page.sections).decode(), page.not_before)
    database.execute("INSERT OR REPLACE INTO skipped_pages VALUES (?, ?, ?, ?)", values)


def addresses_with_key(database: Database, key: str) -> list[str]:
    """The addresses of the stored articles with this key. A pruned article is left out, so it can be fetched again."""
    return column(database, "SELECT url FROM article_keys JOIN articles ON id = article WHERE key = ?", key)


def latest_addresses(database: Database, feed: StoredFeed, count: int) -> list[str]:
    query = "SELECT url FROM article_feeds JOIN articles ON id = article WHERE feed = ? ORDER BY article DESC LIMIT ?"
    return column(database, query, feed.id, count)


def is_stored(database: Database, article: int) -> bool:
    return bool(column(database, "SELECT id FROM articles WHERE id = ?", article))


def count_backfilled(database: Database, run: int) -> int:
    return database.execute("SELECT count(*) FROM articles WHERE run = ? AND backfilled", (run,)).fetchone()[0]


def topics_of_outlets(database: Database) -> list[tuple[str, str]]:
    """Each outlet with each topic that it has given to an article."""
    query = "SELECT DISTINCT outlet, feed_topic FROM articles WHERE feed_topic IS NOT NULL"
    return list(map(tuple, database.execute(query)))


def corpus_topics(database: Database, since: date) -> dict[str | None, int]:
    """The articles from that day on, without reprints, by the outlets' topics and corrections; most first."""
    query = """SELECT coalesce(correction, feed_topic), count(*) FROM articles JOIN bodies ON article = id
        WHERE day >= ? AND copy_of IS NULL GROUP BY 1 ORDER BY 2 DESC, 1"""
    return mapping(database, query, since.isoformat())
