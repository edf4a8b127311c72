"""The record of runs. A run that was killed is taken up again under its own number."""

from collections.abc import Iterable
from typing import NamedTuple

from phanloai.store.archive import Database, column, transaction
from phanloai.times import stamp


class Fault(NamedTuple):
    """One failure of a run. `kind` is "feed" or "page"; `message` is the cause with its particulars."""

    kind: str
    url: str
    cause: str
    message: str


def begin_run(database: Database, command: str) -> int:
    """The caller holds the archive's lock, so an unfinished run is a dead one."""
    resume = "UPDATE runs SET interruptions = interruptions + 1, command = ? WHERE finished IS NULL RETURNING id"
    begin = "INSERT INTO runs (command, started) VALUES (?, ?) RETURNING id"
    rows = database.execute(resume, (command,)).fetchall() or database.execute(begin, (command, stamp())).fetchall()
    return rows[0][0]


def finish_run(database: Database, run: int, feeds: int, pages: int, faults: Iterable[Fault]) -> None:
    with transaction(database):
        database.executemany("INSERT INTO failures VALUES (?, ?, ?, ?, ?)", ((run, *fault) for fault in faults))
        database.execute(
            "UPDATE runs SET finished = ?, feeds = ?, pages = ?, new_articles = ? WHERE id = ?",
            (stamp(), feeds, pages, count_new(database, run)[0], run),
        )


def count_new(database: Database, run: int) -> tuple[int, int, int]:
    """The articles that a run stored; and of those, the reprints and the ones without a body."""
    query = "SELECT count(*), count(copy_of), count(*) FILTER (WHERE source = 'feed') FROM articles WHERE run = ?"
    return tuple(database.execute(query, (run,)).fetchone())


def run_numbers(database: Database) -> list[int]:
    return column(database, "SELECT id FROM runs ORDER BY id")


def topics_of_run(database: Database, run: int, labelled: bool) -> dict[str | None, int]:
    """Articles per topic, most first: those that the run first labelled, or those it stored, by the outlets' topics."""
    topic, column = ("topic", "labelled_run") if labelled else ("feed_topic", "run")
    query = f"SELECT {topic}, count(*) FROM articles WHERE {column} = ? GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(map(tuple, database.execute(query, (run,))))
