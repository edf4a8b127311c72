"""Deleting old articles."""

import sqlite3
from dataclasses import dataclass
from datetime import date

from phanloai.store.archive import ArchiveError, Database, explain, transaction
from phanloai.store.clock import STORED_BEFORE_PUBLISHED, STORED_OUT_OF_ORDER
from phanloai.store.retired_topics import HAS_MOVED_CORRECTION
from phanloai.store.sql import IN_LIST, json_list
from phanloai.times import midnight, stamp

_BATCH = 500
_PEOPLES_WORK = f"""(correction IS NOT NULL OR source = 'pasted' OR {HAS_MOVED_CORRECTION}
    OR EXISTS (SELECT 1 FROM marks WHERE article = articles.id))"""


@dataclass(frozen=True)
class Pruning:
    """`kept` counts the old articles that stay because someone corrected, marked or pasted them."""

    deleted: int
    kept: int


def delete_older(database: Database, before: date, corrected: bool, dry_run: bool) -> Pruning:
    """Articles that only a wrong clock made old are left. An ArchiveError says how many were deleted before it."""
    query = f"""SELECT id, {_PEOPLES_WORK} FROM articles WHERE day < :before
        AND ({STORED_BEFORE_PUBLISHED} AND published >= :since) IS NOT TRUE AND ({STORED_OUT_OF_ORDER}) IS NOT TRUE"""
    since = stamp(midnight(before))
    old = database.execute(query, {"before": str(before), "since": since, "now": stamp()}).fetchall()
    unwanted = [article for article, is_peoples_work in old if corrected or not is_peoples_work]
    if dry_run:
        return Pruning(len(unwanted), len(old) - len(unwanted))
    # One may be corrected meanwhile. A batch is one statement, as FTS5 writes its index out after each.
    delete = f"DELETE FROM articles WHERE id {IN_LIST} AND (? OR NOT {_PEOPLES_WORK})"
    deleted = 0
    try:
        for start in range(0, len(unwanted), _BATCH):
            with transaction(database):
                count = database.execute(delete, (json_list(unwanted[start : start + _BATCH]), corrected)).rowcount
            deleted += count
        _shrink(database, before)
    except sqlite3.OperationalError as error:
        done = f"Deleted {deleted:,} of {len(unwanted):,} old articles, but could not finish and shrink the archive"
        raise ArchiveError(f"{done}: {explain(error)} Then prune again.") from error
    return Pruning(deleted, len(old) - deleted)


def _shrink(database: Database, before: date) -> None:
    """This goes by the free pages, so that it also completes an earlier pruning."""
    from phanloai.store.search import update_index  # numba is slow to import

    update_index(database)
    database.execute("DELETE FROM failures WHERE run IN (SELECT id FROM runs WHERE started < ?)", (str(before),))
    if database.execute("PRAGMA freelist_count").fetchone()[0]:
        database.execute("INSERT INTO search (search) VALUES ('optimize')")
        database.execute("VACUUM")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
