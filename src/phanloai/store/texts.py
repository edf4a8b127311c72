"""Stored articles with their texts, to score or to learn from. Each function reads a bounded number."""

from collections.abc import Iterable

from phanloai.sources.article import Article
from phanloai.store.archive import Database
from phanloai.store.sql import IN_LIST, json_list

BATCH = 500


def articles_where(database: Database, condition: str, *values: object) -> list[Article]:
    """Only articles that have a body. The `condition` may end with an order and a limit."""
    query = f"SELECT id, text, title, lead FROM articles JOIN bodies ON article = id WHERE {condition}"
    return [Article(*row) for row in database.execute(query, values)]


def articles_numbered(database: Database, numbers: Iterable[int]) -> list[Article]:
    """The articles with these ids, even those with no body yet. The most recently stored comes first."""
    query = f"""SELECT id, coalesce(text, ''), title, lead FROM articles LEFT JOIN bodies ON article = id
        WHERE id {IN_LIST} ORDER BY id DESC"""
    return [Article(*row) for row in database.execute(query, (json_list(numbers),))]


def articles_up_to(database: Database, last: int) -> list[Article]:
    """One batch, from that article backwards."""
    return articles_where(database, f"id <= ? ORDER BY id DESC LIMIT {BATCH}", last)


def latest_originals(database: Database, count: int) -> list[Article]:
    return articles_where(database, "+copy_of IS NULL ORDER BY id DESC LIMIT ?", count)


def newest_article(database: Database) -> int:
    """Its id, or 0 in an empty archive."""
    return database.execute("SELECT coalesce(max(id), 0) FROM articles").fetchone()[0]


def count_originals(database: Database) -> int:
    return database.execute("SELECT count(*) FROM articles WHERE copy_of IS NULL").fetchone()[0]


def batches_up_to(last: int) -> int:
    """At most this many batches hold the articles up to that one."""
    return -(-last // BATCH)
