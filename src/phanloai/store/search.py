"""Finding the articles that match a query. The answer is exact, however far the index is behind."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice

import numpy as np

from phanloai.features.query_matching import QueryMatcher
from phanloai.json_text import to_json
from phanloai.query import Query
from phanloai.store import search_facets, search_index, texts
from phanloai.store.archive import Database, snapshot, transaction
from phanloai.text.jit import Array

_FEW_UNINDEXED = 100
"""Reading this many articles takes about as long as the rest of a search."""


def update_index(database: Database, unless_fewer_than: int = 1) -> None:
    """Index the articles that have changed. Each block is committed."""
    (unindexed,) = database.execute("SELECT count(*) FROM unindexed").fetchone()
    for block in search_index.stale_blocks(database) if unindexed >= unless_fewer_than else ():
        with transaction(database):
            search_index.write_block(database, block)
    for block in search_facets.blocks_without_facets(database):
        with transaction(database):
            search_facets.write_facets(database, block)


@contextmanager
def searching(database: Database) -> Iterator[None]:
    """A snapshot for `matching`. An index that is far behind is first updated, if the archive can be written now."""
    if not database.in_transaction:
        (timeout,) = database.execute("PRAGMA busy_timeout").fetchone()
        database.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):  # busy, read-only or full
            update_index(database, _FEW_UNINDEXED)
        database.execute(f"PRAGMA busy_timeout = {timeout}")
    with nullcontext() if database.in_transaction else snapshot(database):
        yield


def matching(database: Database, query: Query) -> Array:
    """The ids, in order. An article whose page is still to be fetched is not searched."""
    found = search_index.Index(database).matching(query)
    unindexed = [article for (article,) in database.execute("SELECT article FROM unindexed ORDER BY 1")]
    if not unindexed:
        return found
    matcher, read = QueryMatcher([query]), []
    for start in range(0, len(unindexed), texts.BATCH):
        batch = unindexed[start : start + texts.BATCH]
        articles = texts.articles_where(database, "id IN (SELECT value FROM json_each(?))", to_json(batch).decode())
        read += [articles[place].id for place in matcher.matches([one.full_text for one in articles])]
    return np.sort(np.concatenate([found[~np.isin(found, unindexed)], np.array(read, np.int64)]), kind="stable")


def latest_matching(database: Database, query: Query, count: int) -> list[int]:
    """The most recently stored originals."""
    is_original = "SELECT 1 FROM articles WHERE id = ? AND copy_of IS NULL"
    latest_first = map(int, matching(database, query)[::-1])
    return list(islice((one for one in latest_first if database.execute(is_original, (one,)).fetchone()), count))
