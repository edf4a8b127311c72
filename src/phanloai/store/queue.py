"""The pages that are still to be fetched."""

from datetime import timedelta
from typing import NamedTuple

from phanloai.store.archive import Database
from phanloai.store.sql import SHUFFLED
from phanloai.times import stamp, stamp_in

NO_BODY = "no body"
"""The note of an article whose page was fetched, and holds only a video or pictures."""

HALF_A_DAY = timedelta(hours=12)
"""How long a page that is most likely gone is not asked for."""


class QueuedPage(NamedTuple):
    """`run` stored the article at the time `added`. `tries` earlier runs have asked for its page."""

    article: int
    url: str
    trusted: bool
    title: str
    lead: str
    run: int
    added: str
    tries: int


def enqueue(database: Database, article: int) -> None:
    """A page that is already queued starts afresh."""
    upsert = "ON CONFLICT (article) DO UPDATE SET trusted = 0, tries = 0, tried_run = NULL, not_before = NULL"
    database.execute(f"INSERT INTO queue (article, trusted) VALUES (?, 0) {upsert}", (article,))


def dequeue(database: Database, article: int) -> None:
    database.execute("DELETE FROM queue WHERE article = ?", (article,))


def is_queued(database: Database, article: int) -> bool:
    return database.execute("SELECT 1 FROM queue WHERE article = ?", (article,)).fetchone() is not None


def queued_pages(database: Database, run: int) -> list[QueuedPage]:
    """Those that are due: the least tried first, and shuffled, so that no old failure or bad feed blocks the rest."""
    query = f"""SELECT article, url, trusted, title, lead, run, added, tries - (tried_run IS ?)
        FROM queue JOIN articles ON id = article WHERE (not_before BETWEEN ? AND ?) IS NOT TRUE
        ORDER BY tries, {SHUFFLED}"""
    return [QueuedPage(*row) for row in database.execute(query, (run, stamp(), stamp_in(HALF_A_DAY)))]


def count_try(database: Database, run: int, page: QueuedPage, wait: bool) -> None:
    """With `wait`, the page is most likely gone: it is next due in half a day, and nothing waits for its text."""
    update = "UPDATE queue SET tries = ?, tried_run = ?, not_before = ? WHERE article = ?"
    database.execute(update, (page.tries + 1, run, stamp_in(HALF_A_DAY) if wait else None, page.article))


def feed_content(database: Database, article: int) -> str:
    """The body that the feed gave for a queued article, as HTML, if any."""
    return database.execute("SELECT content FROM queue WHERE article = ?", (article,)).fetchone()[0]


def offer_content(database: Database, article: int, content: str) -> None:
    """Keep a feed's copy of the body, if the article is queued without one."""
    database.execute("UPDATE queue SET content = ? WHERE article = ? AND content = ''", (content, article))


def trust(database: Database, article: int, url: str) -> None:
    """Let a queued page be fetched from a private host. A public feed that listed it first may not prevent that."""
    if database.execute("UPDATE queue SET trusted = 1 WHERE article = ? AND NOT trusted", (article,)).rowcount:
        database.execute("UPDATE articles SET url = ? WHERE id = ?", (url, article))
