"""Removing the secrets of feeds' addresses from an archive that holds them, as one of version 0.1 may."""

import sqlite3
from collections.abc import Collection

from phanloai.masking import Secrets, mask
from phanloai.progress import log

_COLUMNS = {
    Secrets.hide: ("articles.note", "failures.url", "failures.message", "feeds.error"),
    Secrets.hide_in_key: ("article_keys.key",),
    Secrets.hide_in_article: (
        *(f"articles.{name}" for name in ("url", "entry_id", "title", "lead")),
        "bodies.text",
        "queue.content",
    ),
}


def hide_secrets(database: sqlite3.Connection, known: Collection[str] = (), only: str | None = None) -> bool:
    """Hide the secrets of all feeds, or of `only` one. Tells whether there were any.

    The caller holds a transaction, and after it calls `wipe` if so.
    """
    stored = database.execute("SELECT id, url FROM feeds WHERE url = coalesce(?, url)", (only,))
    feeds = [(feed, url) for feed, url in stored if mask(url, known) != url]
    if not feeds:
        return False
    secrets = Secrets((url for _, url in feeds), known)
    for hide, columns in _COLUMNS.items():
        database.create_function("hide", 1, lambda text, hide=hide: text and hide(secrets, text))
        for table, name in (column.split(".") for column in columns):
            database.execute(f"UPDATE OR REPLACE {table} SET {name} = hide({name}) WHERE {name} <> hide({name})")
    for feed, url in feeds:
        _rename(database, feed, mask(url, known))
    database.execute("INSERT INTO search (search) VALUES ('optimize')")
    return True


def wipe(database: sqlite3.Connection) -> None:
    """Rewrite the file, as deleted text stays in its free pages."""
    try:
        database.execute("VACUUM")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.OperationalError as error:
        log.warning(f"The archive's free space may still hold a feed's token: {error}. Run `sqlite3 FILE VACUUM`.")


def _rename(database: sqlite3.Connection, feed: int, url: str) -> None:
    """The feed will be read afresh. If another has that address already, it takes over this one's articles."""
    database.execute("UPDATE OR IGNORE feeds SET url = ?, etag = NULL, last_modified = NULL WHERE id = ?", (url, feed))
    (kept,) = database.execute("SELECT id FROM feeds WHERE url = ?", (url,)).fetchone()
    if kept != feed:
        database.execute("UPDATE OR REPLACE article_feeds SET feed = ? WHERE feed = ?", (kept, feed))
        database.execute("DELETE FROM feeds WHERE id = ?", (feed,))
