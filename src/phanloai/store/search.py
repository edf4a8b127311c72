"""Finding the articles that match a query. The answer is exact, even if the index is behind or damaged."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np

from phanloai.features.query_matching import QueryMatcher
from phanloai.query import Query
from phanloai.store import search_facets, search_index, texts
from phanloai.store.archive import Database, if_writable, snapshot, transaction
from phanloai.store.sql import IN_LIST, json_list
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
    if database.in_transaction:
        yield
        return
    with if_writable(database):
        update_index(database, _FEW_UNINDEXED)
    with snapshot(database):
        yield


def matching(database: Database, query: Query) -> Array:
    """The ids, in order. An article whose page is still to be fetched is not searched."""
    index = search_index.Index(database)
    found = index.matching(query)
    unindexed = [article for (article,) in database.execute("SELECT article FROM unindexed ORDER BY 1")]
    for block in index.damaged:
        unindexed = sorted({*unindexed, *range(block * search_index.BLOCK, (block + 1) * search_index.BLOCK)})
        with if_writable(database):  # a trigger lists its articles to be indexed again
            database.execute("DELETE FROM search_blocks WHERE block = ?", (block,))
    if not unindexed:
        return found
    matcher, read = QueryMatcher([query]), []
    for start in range(0, len(unindexed), texts.BATCH):
        batch = unindexed[start : start + texts.BATCH]
        articles = texts.articles_where(database, f"id {IN_LIST}", json_list(batch))
        read += [articles[place].id for place in matcher.matches([one.full_text for one in articles])]
    return np.sort(np.concatenate([found[~np.isin(found, unindexed)], np.array(read, np.int64)]), kind="stable")


def latest_matching(database: Database, query: Query, count: int) -> list[int]:
    """The most recently stored matches that are not reprints."""
    is_original = "SELECT 1 FROM articles WHERE id = ? AND copy_of IS NULL"
    latest_first = map(int, matching(database, query)[::-1])
    return list(islice((one for one in latest_first if database.execute(is_original, (one,)).fetchone()), count))
