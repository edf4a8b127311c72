"""The articles that a crawl writes. The caller groups these into transactions, each of which leaves the archive whole.

An article is stored, with the feed's title and summary, as soon as a feed lists it, and its page joins the queue in
the same transaction as the feed's ETag. So neither a crash nor a 304 can lose it.
"""

import uuid
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from phanloai.store.archive import Database, first_value
from phanloai.store.article_subjects import share_marks
from phanloai.store.feeds import StoredFeed
from phanloai.store.labels import correct
from phanloai.store.queue import NO_BODY, dequeue
from phanloai.store.reprints import with_reprints
from phanloai.store.retired_topics import share_moved_corrections
from phanloai.times import stamp


class StoredText(NamedTuple):
    """`dated` is the article's date, or else when it was stored."""

    title: str
    lead: str
    body: str
    dated: str


def add_article(database: Database, run: int, url: str, outlet: str, title: str, lead: str, published: str) -> int:
    insert = """INSERT INTO articles (url, outlet, title, lead, published, added, source, run, entry_id)
        VALUES (?, ?, ?, ?, nullif(?, ''), ?, 'pending', ?, ?)"""
    values = (url, outlet, title, lead, published, stamp(), run, uuid.uuid4().hex)
    return cast(int, database.execute(insert, values).lastrowid)


def add_to_feed(database: Database, article: int, feed: StoredFeed) -> None:
    database.execute("INSERT OR IGNORE INTO article_feeds VALUES (?, ?)", (article, feed.id))
    offer_topic(database, article, feed.topic)


def mark_backfilled(database: Database, article: int) -> None:
    """Keep an article that was fetched for a corpus out of the briefings and the Atom feeds."""
    database.execute("UPDATE articles SET backfilled = 1 WHERE id = ?", (article,))


def mark_news(database: Database, article: int) -> None:
    """Undo `mark_backfilled`. The next run labels the article, and so has it in its briefing."""
    database.execute("UPDATE articles SET backfilled = 0, model = NULL WHERE id = ? AND backfilled", (article,))


def stored_text(database: Database, article: int) -> StoredText:
    query = """SELECT title, lead, coalesce(text, ''), coalesce(published, added)
        FROM articles LEFT JOIN bodies ON article = id WHERE id = ?"""
    return StoredText(*database.execute(query, (article,)).fetchone())


def address_without_page(database: Database, article: int) -> str | None:
    """An article's address, if its page has not been fetched."""
    query = "SELECT url FROM articles WHERE id = ? AND source <> 'page' AND note IS NOT ?"
    return first_value(database, query, article, NO_BODY)


def store_text(database: Database, article: int, title: str, lead: str, body: str, note: str | None) -> None:
    """A `note` says why the body is not the page's. If the text has changed, a new label is due."""
    source = "feed" if note else "page"
    database.execute("UPDATE articles SET source = ?, note = ? WHERE id = ?", (source, note, article))
    if stored_text(database, article)[:3] != (title, lead, body):
        update = "UPDATE articles SET title = ?, lead = ?, model = NULL, compared = 0 WHERE id = ?"
        database.execute(update, (title, lead, article))
    upsert = "INSERT INTO bodies VALUES (?, ?) ON CONFLICT (article) DO UPDATE SET text = excluded.text"
    database.execute(f"{upsert} WHERE text <> excluded.text", (article, body))


def move(database: Database, article: int, url: str, outlet: str) -> None:
    database.execute("UPDATE articles SET url = ?, outlet = ? WHERE id = ?", (url, outlet, article))


def merge(database: Database, kept: int, duplicate: int) -> None:
    """Delete `duplicate`, which is `kept` under another address or headline. `kept` gets the fuller text."""
    query = "SELECT * FROM articles JOIN bodies ON article = id WHERE id = ?"
    own, other = (database.execute(query, (article,)).fetchone() for article in (kept, duplicate))
    if _completeness(other) > _completeness(own):
        store_text(database, kept, other["title"] or own["title"], other["lead"], other["text"], other["note"])
        move(database, kept, other["url"], other["outlet"])
        dequeue(database, kept)
    if other["correction"] and (other["corrected"] or "") >= (own["corrected"] or ""):
        correct(database, kept, other["correction"])
    if not other["backfilled"]:
        mark_news(database, kept)
    copies = [*with_reprints(database, kept), duplicate]
    share_marks(database, copies)
    share_moved_corrections(database, copies)
    database.execute("DELETE FROM marks WHERE article = ?", (duplicate,))
    offer_topic(database, kept, other["feed_topic"])
    for table in ("article_keys", "article_feeds", "lessons"):
        database.execute(f"UPDATE OR IGNORE {table} SET article = ? WHERE article = ?", (kept, duplicate))
    database.execute("DELETE FROM articles WHERE id = ?", (duplicate,))


def _completeness(article: Mapping[str, Any]) -> tuple[bool, int]:
    return article["source"] == "page", len(article["text"])


def offer_topic(database: Database, article: int, topic: str | None) -> None:
    """The first topic that an outlet gives an article stays."""
    if topic:
        database.execute("UPDATE articles SET feed_topic = ? WHERE id = ? AND feed_topic IS NULL", (topic, article))
