"""Deleting old articles."""

from dataclasses import dataclass
from datetime import date

from phanloai.store.archive import Database, transaction

_BATCH = 500
_PEOPLES_WORK = "(correction IS NOT NULL OR source = 'pasted')"


@dataclass(frozen=True)
class Pruning:
    """`kept` counts the old articles that stay because someone corrected or pasted them."""

    deleted: int
    kept: int


def delete_older(database: Database, before: date, corrected: bool, dry_run: bool) -> Pruning:
    old = database.execute(f"SELECT id, {_PEOPLES_WORK} FROM articles WHERE day < ?", (before.isoformat(),)).fetchall()
    unwanted = [(article, corrected) for article, is_peoples_work in old if corrected or not is_peoples_work]
    if unwanted and not dry_run:
        delete = f"DELETE FROM articles WHERE id = ? AND (? OR NOT {_PEOPLES_WORK})"  # one may be corrected meanwhile
        for start in range(0, len(unwanted), _BATCH):
            with transaction(database):
                database.executemany(delete, unwanted[start : start + _BATCH])
        database.execute("DELETE FROM failures WHERE run IN (SELECT id FROM runs WHERE started < ?)", (str(before),))
        database.execute("INSERT INTO search (search) VALUES ('optimize')")
        database.execute("VACUUM")
    return Pruning(len(unwanted), len(old) - len(unwanted))
