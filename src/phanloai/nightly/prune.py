"""Deleting old articles, which happens only on request."""

from dataclasses import dataclass
from datetime import date

from phanloai.store.archive import Location, transaction, working_on

_BATCH = 500
_PEOPLES_WORK = "(correction IS NOT NULL OR source = 'pasted')"


@dataclass(frozen=True)
class Pruning:
    """`kept` counts the old articles that stay because someone corrected or pasted them."""

    deleted: int
    kept: int


def prune(before: date, db: Location = None, *, corrected: bool = False, dry_run: bool = False) -> Pruning:
    """Delete the articles of the days before `before`, and shrink the file. Feeds will not bring them back."""
    with working_on(db) as database:
        old = database.execute(
            f"SELECT id, {_PEOPLES_WORK} FROM articles WHERE day < ?", (before.isoformat(),)
        ).fetchall()
        doomed = [(article,) for article, precious in old if corrected or not precious]
        if doomed and not dry_run:
            delete = f"DELETE FROM articles WHERE id = ? AND ({int(corrected)} OR NOT {_PEOPLES_WORK})"
            for start in range(0, len(doomed), _BATCH):
                with transaction(database):
                    database.executemany(delete, doomed[start : start + _BATCH])
            database.execute(
                "DELETE FROM failures WHERE run IN (SELECT id FROM runs WHERE started < ?)", (str(before),)
            )
            database.execute("INSERT INTO search (search) VALUES ('optimize')")
            database.execute("VACUUM")
        return Pruning(len(doomed), len(old) - len(doomed))
