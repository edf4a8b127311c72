"""The pages that are still to be fetched."""

from typing import NamedTuple

from phanloai.store.archive import Database


class QueuedPage(NamedTuple):
    """`run` stored the article at the time `added`. `tries` earlier runs have asked for its page."""

    article: int
    url: str
    trusted: bool
    title: str
    run: int
    added: str
    tries: int


def enqueue(database: Database, article: int, trusted: bool, content: str) -> None:
    database.execute("INSERT INTO queue (article, trusted, content) VALUES (?, ?, ?)", (article, trusted, content))


def dequeue(database: Database, article: int) -> None:
    database.execute("DELETE FROM queue WHERE article = ?", (article,))


def queued_pages(database: Database, run: int) -> list[QueuedPage]:
    """Those tried least come first, shuffled, so that neither old failures nor one bad feed hold up the others."""
    query = """SELECT article, url, trusted, title, run, added, tries - (tried_run IS ?)
        FROM queue JOIN articles ON id = article ORDER BY tries, id * 2654435761 % 4294967296"""
    return [QueuedPage(*row) for row in database.execute(query, (run,))]


def count_try(database: Database, run: int, page: QueuedPage) -> None:
    database.execute("UPDATE queue SET tries = ?, tried_run = ? WHERE article = ?", (page.tries + 1, run, page.article))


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
