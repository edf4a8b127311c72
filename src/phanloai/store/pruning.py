"""Deleting old articles."""

from collections.abc import Sequence
from datetime import date

from phanloai.store.archive import Database, transaction

_BATCH = 500
_PEOPLES_WORK = "(correction IS NOT NULL OR source = 'pasted')"


def older_than(database: Database, day: date) -> list[tuple[int, bool]]:
    """Each article of an earlier day, and whether someone corrected or pasted it."""
    return database.execute(f"SELECT id, {_PEOPLES_WORK} FROM articles WHERE day < ?", (str(day),)).fetchall()


def delete(database: Database, articles: Sequence[int], before: date, corrected: bool) -> None:
    """Delete these articles and the failures of runs `before` a day, then shrink the file.

    Without `corrected`, an article that someone has corrected meanwhile stays.
    """
    query = f"DELETE FROM articles WHERE id = ? AND (? OR NOT {_PEOPLES_WORK})"
    for start in range(0, len(articles), _BATCH):
        with transaction(database):
            database.executemany(query, ((article, corrected) for article in articles[start : start + _BATCH]))
    database.execute("DELETE FROM failures WHERE run IN (SELECT id FROM runs WHERE started < ?)", (str(before),))
    database.execute("INSERT INTO search (search) VALUES ('optimize')")
    database.execute("VACUUM")
