"""The record of runs. A run that was killed is resumed under its own number."""

from collections.abc import Iterable
from typing import NamedTuple

from phanloai.store.archive import Database, column, first_value, mapping, transaction
from phanloai.store.feeds import listed_feeds
from phanloai.times import stamp


class Fault(NamedTuple):
    """One failure of a run. `kind` is "feed", "page" or "sitemap"; `message` is the cause with its particulars."""

    kind: str
    url: str
    cause: str
    message: str


def begin_run(database: Database, command: str, for_corpus: bool = False) -> int:
    """The caller holds the archive's lock, so an unfinished run is a dead one.

    One that fetched older articles is resumed only `for_corpus`. Otherwise it is ended, so they are not shown as news.
    """
    dead = """SELECT id FROM runs
        WHERE finished IS NULL AND EXISTS (SELECT 1 FROM articles WHERE run = runs.id AND backfilled)"""
    for run in () if for_corpus else column(database, dead):
        finish_run(database, run, len(listed_feeds(database)), count_new(database, run)[0], ())
    resume = "UPDATE runs SET interruptions = interruptions + 1, command = ? WHERE finished IS NULL"
    if not database.execute(resume, (command,)).rowcount:
        database.execute("INSERT INTO runs (command, started) VALUES (?, ?)", (command, stamp()))
    return database.execute("SELECT id FROM runs WHERE finished IS NULL").fetchone()[0]


def unfinished_since(database: Database) -> str | None:
    """When the run started that is in progress, or was killed."""
    return first_value(database, "SELECT started FROM runs WHERE finished IS NULL")


def start_of_earlier_run(database: Database, count: int) -> str:
    """When the earliest of this run and the `count` before it started. Runs dated in the future are skipped."""
    latest = "SELECT started FROM runs WHERE started <= :now AND finished IS NOT NULL ORDER BY id DESC LIMIT :count"
    query = f"SELECT min(started, :now) FROM runs WHERE finished IS NULL OR started IN ({latest}) ORDER BY 1 LIMIT 1"
    return database.execute(query, {"now": stamp(), "count": count}).fetchone()[0]


def finish_run(database: Database, run: int, feeds: int, pages: int, faults: Iterable[Fault]) -> None:
    with transaction(database):
        database.executemany("INSERT INTO failures VALUES (?, ?, ?, ?, ?)", ((run, *fault) for fault in faults))
        database.execute(
            "UPDATE runs SET finished = ?, feeds = ?, pages = ?, new_articles = ? WHERE id = ?",
            (stamp(), feeds, pages, count_new(database, run)[0], run),
        )


def count_new(database: Database, run: int) -> tuple[int, int, int]:
    """The articles that a run stored; and of those, the reprints and the ones without a body."""
    query = """SELECT count(*), count(copy_of), count(*) FILTER (WHERE source = 'feed' AND text = '')
        FROM articles LEFT JOIN bodies ON article = id WHERE run = ?"""
    return tuple(database.execute(query, (run,)).fetchone())


def run_numbers(database: Database) -> list[int]:
    return column(database, "SELECT id FROM runs ORDER BY id")


def topics_of_run(database: Database, run: int, labelled: bool) -> dict[str | None, int]:
    """Articles per topic, most first: those that the run first labelled, or those it stored, by the outlets' topics."""
    topic, of_run = ("topic", "labelled_run") if labelled else ("feed_topic", "run")
    query = f"SELECT {topic}, count(*) FROM articles WHERE {of_run} = ? GROUP BY 1 ORDER BY 2 DESC, 1"
    return mapping(database, query, run)
