"""The addresses and guids by which feeds have listed articles, and the articles that share one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from phanloai.json_text import parse_json
from phanloai.store.archive import Database, column

UNKNOWN_WORDING = 0
_NEIGHBOURS = 10
"""Of the many articles that may share a key, only this many on each side of an article are compared with it."""


class Listing(NamedTuple):
    """One way in which a feed listed an article: its date or "", and a hash of its title and summary."""

    published: str
    wording: int


class Candidate(NamedTuple):
    """A stored article with a `key` that something else has too. `dated` is its date, or else when it was stored."""

    key: str
    id: int
    url: str
    title: str
    dated: str
    run: int
    has_page: bool
    awaits_page: bool
    wordings: list[int]


def add_keys(database: Database, article: int | None, keys: Iterable[str], listing: Listing) -> None:
    rows = ((key, *listing, article) for key in keys)
    database.executemany("INSERT OR IGNORE INTO article_keys VALUES (?, ?, ?, ?)", rows)


def add_redirect(database: Database, article: int, key: str) -> None:
    """Also give an article the key of the address to which it was redirected."""
    copy = (
        "INSERT OR IGNORE INTO article_keys SELECT ?, published, wording, article FROM article_keys WHERE article = ?"
    )
    database.execute(copy, (key, article))


def listed_before(database: Database, keys: Sequence[str], listing: Listing) -> list[int | None]:
    """The articles that were listed in just this way. None stands for a pruned one."""
    query = "SELECT article FROM article_keys WHERE (key, published, wording) = (?, ?, ?)"
    return [row[0] for key in keys for row in database.execute(query, (key, *listing))]


def pruned_listings(database: Database, key: str) -> list[Listing]:
    query = "SELECT published, wording FROM article_keys WHERE key = ? AND article IS NULL"
    return [Listing(*row) for row in database.execute(query, (key,))]


def forget_unknown(database: Database, keys: Iterable[str]) -> None:
    """Delete the keys of pruned articles with unknown wording, so that each of them matches only one feed item."""
    delete = f"DELETE FROM article_keys WHERE key = ? AND article IS NULL AND wording = {UNKNOWN_WORDING}"
    database.executemany(delete, ((key,) for key in keys))


def candidates(database: Database, keys: Iterable[str], near: int = 2**63 - 1) -> list[Candidate]:
    """The articles with any of the `keys` that were stored just before or after `near`; by default, the latest."""
    side = "SELECT DISTINCT article FROM article_keys WHERE key = :key AND article {} :near ORDER BY 1 {} LIMIT {}"
    query = f"""SELECT :key, id, url, title, coalesce(published, added), run, source = 'page',
            id IN (SELECT article FROM queue WHERE not_before IS NULL),
            (SELECT json_group_array(wording) FROM article_keys WHERE article = id)
        FROM articles WHERE id IN ({side.format("<", "DESC", _NEIGHBOURS)})
            OR id IN ({side.format(">", "ASC", _NEIGHBOURS)}) ORDER BY id DESC"""
    found = (row for key in keys for row in database.execute(query, {"key": key, "near": near}))
    return [Candidate._make([*row[:-1], parse_json(row[-1])]) for row in found]


def keys_of(database: Database, article: int) -> list[str]:
    return column(database, "SELECT DISTINCT key FROM article_keys WHERE article = ?", article)
