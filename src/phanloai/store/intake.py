"""What a crawl writes. The caller groups these into transactions, each of which leaves the archive whole.

An article is stored, with the feed's title and summary, as soon as a feed lists it, and its page joins the queue in
the same transaction as the feed's ETag. So neither a crash nor a 304 can lose it.
"""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from phanloai.store.archive import Database
from phanloai.times import stamp


class StoredFeed(NamedTuple):
    id: int
    url: str
    topic: str | None
    etag: str | None
    last_modified: str | None


class FeedItem(NamedTuple):
    """An article as a feed lists it. A `trusted` one is on the private host of its own feed."""

    url: str
    outlet: str
    title: str
    lead: str
    published: str | None
    keys: Sequence[str]
    trusted: bool


class QueuedPage(NamedTuple):
    article: int
    url: str
    trusted: bool
    title: str


def list_feeds(database: Database, feeds: Iterable[tuple[str, str | None]], max_age_days: float) -> list[StoredFeed]:
    """Note which (url, topic) are listed now. A feed whose topic or age limit changed will be read afresh."""
    database.execute("UPDATE feeds SET listed = 0")
    upsert = """
        INSERT INTO feeds (url, topic, max_age_days) VALUES (:url, :topic, :age) ON CONFLICT DO UPDATE SET
            etag = iif(topic IS :topic AND max_age_days IS :age, etag, NULL),
            last_modified = iif(topic IS :topic AND max_age_days IS :age, last_modified, NULL),
            topic = :topic, max_age_days = :age, listed = 1
        RETURNING id, url, topic, etag, last_modified"""
    values = ({"url": url, "topic": topic, "age": float(max_age_days)} for url, topic in feeds)
    return [StoredFeed(*database.execute(upsert, each).fetchall()[0]) for each in values]


def note_feed_read(database: Database, feed: StoredFeed, newest: str | None) -> None:
    database.execute(
        """UPDATE feeds SET checked = :now, succeeded = :now, failures = 0, error = NULL, etag = :etag,
            last_modified = :last_modified, newest = coalesce(:newest, newest) WHERE id = :id""",
        {**feed._asdict(), "now": stamp(), "newest": newest},
    )


def note_feed_failed(database: Database, feed: StoredFeed, error: str) -> None:
    database.execute(
        "UPDATE feeds SET checked = ?, failures = failures + 1, error = ? WHERE id = ?", (stamp(), error, feed.id)
    )


def add_feed_item(database: Database, run: int, feed: StoredFeed, item: FeedItem, recent: bool) -> bool:
    """Note that `feed` lists an article; store and queue it if it is unknown and `recent`. Tells whether it did."""
    known = [row[0] for key in item.keys for row in _find(database, key)]
    if not (known or recent):
        return False
    article = known[0] if known else _insert(database, run, item)
    _add_keys(database, article, item.keys)
    if article is not None:
        database.execute("INSERT OR IGNORE INTO article_feeds VALUES (?, ?)", (article, feed.id))
        _offer_topic(database, article, feed.topic)
    if known and item.trusted:  # a public feed may have listed it first, and may not keep it from being fetched
        granted = database.execute("UPDATE queue SET trusted = 1 WHERE article = ? AND NOT trusted", (article,))
        if granted.rowcount:
            database.execute("UPDATE articles SET url = ? WHERE id = ?", (item.url, article))
    return not known


def queued_pages(database: Database) -> list[QueuedPage]:
    """Those tried least come first, so that pages that keep failing do not hold up the others."""
    rows = database.execute(
        "SELECT article, url, trusted, title FROM queue JOIN articles ON id = article ORDER BY tries, id"
    )
    return [QueuedPage(article, url, bool(trusted), title) for article, url, trusted, title in rows]


def title_and_lead(database: Database, article: int) -> tuple[str, str]:
    return tuple(database.execute("SELECT title, lead FROM articles WHERE id = ?", (article,)).fetchone())


def store_page(database: Database, article: int, title: str, lead: str, body: str) -> None:
    """The article's own text. A label given to its summary on an earlier night is due again."""
    database.execute(
        "UPDATE articles SET title = ?, lead = ?, source = ?, note = ?, model = NULL, compared = 0 WHERE id = ?",
        (title, lead, "page" if body else "feed", None if body else "no body", article),
    )
    database.execute("INSERT INTO bodies VALUES (?, ?) ON CONFLICT DO UPDATE SET text = excluded.text", (article, body))
    dequeue(database, article)


def store_without_page(database: Database, article: int, note: str) -> None:
    """Make do with the feed's title and summary, and record why."""
    database.execute("UPDATE articles SET source = 'feed', note = ? WHERE id = ?", (note, article))
    database.execute("INSERT OR IGNORE INTO bodies VALUES (?, '')", (article,))


def count_try(database: Database, run: int, article: int) -> int:
    """How many runs have now tried this page."""
    update = "UPDATE queue SET tries = tries + (tried_run IS NOT :run), tried_run = :run WHERE article = :article"
    return database.execute(f"{update} RETURNING tries", {"run": run, "article": article}).fetchall()[0][0]


def dequeue(database: Database, article: int) -> None:
    database.execute("DELETE FROM queue WHERE article = ?", (article,))


def move(database: Database, article: int, url: str, outlet: str, key: str) -> bool:
    """Follow a redirect. If it leads to a known article, a new one is merged into that; tells whether it was."""
    other = next((row[0] for row in _find(database, key)), None)
    if other is None or other == article:
        _add_keys(database, article, [key])
        database.execute("UPDATE articles SET url = ?, outlet = ? WHERE id = ?", (url, outlet, article))
        return False
    topic, correction = database.execute(
        "SELECT feed_topic, correction FROM articles WHERE id = ?", (article,)
    ).fetchone()
    if correction is not None:
        return False
    _offer_topic(database, other, topic)
    for table in ("article_keys", "article_feeds"):
        database.execute(f"UPDATE OR IGNORE {table} SET article = ? WHERE article = ?", (other, article))
    database.execute("DELETE FROM articles WHERE id = ?", (article,))
    return True


def read_pauses(database: Database) -> dict[str, float]:
    database.execute("DELETE FROM pauses WHERE until < ?", (time.time(),))
    return dict(map(tuple, database.execute("SELECT address, until FROM pauses")))


def write_pauses(database: Database, pauses: dict[str, float]) -> None:
    database.executemany("INSERT OR REPLACE INTO pauses VALUES (?, ?)", pauses.copy().items())


def _find(database: Database, key: str) -> Iterable[Sequence[int | None]]:
    return database.execute("SELECT article FROM article_keys WHERE key = ?", (key,)).fetchall()


def _insert(database: Database, run: int, item: FeedItem) -> int | None:
    article = database.execute(
        "INSERT INTO articles (url, outlet, title, lead, published, source, run) VALUES (?, ?, ?, ?, ?, 'pending', ?)",
        (item.url, item.outlet, item.title, item.lead, item.published, run),
    ).lastrowid
    database.execute("INSERT INTO queue (article, trusted) VALUES (?, ?)", (article, item.trusted))
    return article


def _add_keys(database: Database, article: int | None, keys: Iterable[str]) -> None:
    database.executemany("INSERT OR IGNORE INTO article_keys VALUES (?, ?)", ((key, article) for key in keys))


def _offer_topic(database: Database, article: int, topic: str | None) -> None:
    if topic:
        database.execute("UPDATE articles SET feed_topic = ? WHERE id = ? AND feed_topic IS NULL", (topic, article))
