"""Which day's briefing has gone to which address. Writers hold the archive's lock."""

from collections.abc import Collection
from datetime import date

from phanloai.store.archive import Database, Row, first_value, rows, transaction
from phanloai.store.sql import IN_LIST, json_list
from phanloai.times import stamp


def list_addresses(database: Database, addresses: Collection[str]) -> None:
    """Note which addresses are in use, so that a failure at one that was removed is no longer reported."""
    update = f"UPDATE deliveries SET listed = NOT listed WHERE listed <> (address {IN_LIST})"
    database.execute(update, (json_list(addresses),))


def articles_sent(database: Database, day: date, address: str) -> int | None:
    """How many articles the briefing had that arrived there; None if none did."""
    query = "SELECT max(articles) FROM deliveries WHERE (day, address) = (?, ?)"
    return database.execute(query, (day.isoformat(), address)).fetchone()[0]


def last_run_sent(database: Database, day: date, address: str) -> int | None:
    """The last run of the briefing that went there before this day's; None if there was none, or it failed."""
    query = """SELECT last_run FROM deliveries WHERE address = ? AND day < ? AND coalesce(last_run, error) IS NOT NULL
        ORDER BY day DESC LIMIT 1"""
    return first_value(database, query, address, day.isoformat())


def has_failed(database: Database, day: date, address: str) -> bool:
    query = "SELECT 1 FROM deliveries WHERE (day, address) = (?, ?) AND error IS NOT NULL"
    return database.execute(query, (day.isoformat(), address)).fetchone() is not None


def note_tries(database: Database, tries: Collection[tuple[date, str, str]]) -> None:
    """Each is a day, an address and its name. It counts as failed until its outcome is noted, in case of a crash."""
    upsert = """INSERT INTO deliveries (day, address, name, tried, error) VALUES (?, ?, ?, ?, 'interrupted')
        ON CONFLICT (address, day) DO UPDATE
        SET name = excluded.name, tried = excluded.tried, error = excluded.error, tries = tries + 1"""
    with transaction(database):
        database.executemany(upsert, ((day.isoformat(), address, name, stamp()) for day, address, name in tries))


def note_sent(database: Database, day: date, address: str, articles: int, last_run: int | None) -> None:
    update = "UPDATE deliveries SET error = NULL, sent = ?, articles = ?, last_run = ? WHERE (day, address) = (?, ?)"
    database.execute(update, (stamp(), articles, last_run, day.isoformat(), address))


def note_failed(database: Database, day: date, address: str, error: str) -> None:
    database.execute("UPDATE deliveries SET error = ? WHERE (day, address) = (?, ?)", (error, day.isoformat(), address))


def latest_deliveries(database: Database) -> list[Row]:
    """The latest delivery to each address in use, failures first."""
    query = """SELECT name, max(day) AS day, tries, tried, sent, error FROM deliveries WHERE listed
        GROUP BY address ORDER BY error IS NULL, name"""
    return rows(database, query)
