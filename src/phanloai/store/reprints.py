"""Finding the articles that one outlet reprints from another.

A body is the set of its runs of three syllables. Two bodies are near-identical when their Jaccard similarity reaches
`SIMILARITY`. Such bodies almost surely share one of their few smallest hashes (Broder, 1997), which are indexed.
"""

import re
import zlib

import numpy as np
from numpy.typing import NDArray

from phanloai.store.archive import Database, transaction
from phanloai.store.article_subjects import share_marks
from phanloai.store.retired_topics import share_moved_corrections

SIMILARITY = 0.6
WINDOW_DAYS = 3
"""Further apart than this, similar texts are more likely two issues of a recurring bulletin."""

LEAST_SHINGLES = 40
"""A shorter text says too little to be compared."""

_ORIGINAL = "(SELECT coalesce(copy_of, id) FROM articles WHERE id = :article)"
WITH_REPRINTS = f"(id = {_ORIGINAL} OR copy_of = {_ORIGINAL})"
"""The condition that selects an `:article`, its original and all their reprints."""

_SKETCH_SIZE = 6
_BATCH = 200
_PUNCTUATION = re.compile(rb"[!-/:-@]")
_CANDIDATES = f"""
    SELECT id FROM articles
    WHERE id IN (
        SELECT article FROM sketches WHERE hash IN ({", ".join("?" * _SKETCH_SIZE)}) ORDER BY article DESC LIMIT 300
    ) AND copy_of IS NULL AND outlet <> ? AND abs(julianday(dated) - julianday(?)) <= {WINDOW_DAYS}
    ORDER BY id LIMIT 10"""


def shingles(text: str) -> NDArray[np.int64]:
    """The sorted, distinct hashes of a text's runs of three syllables. Stored sketches depend on this function."""
    syllables = _PUNCTUATION.sub(b" ", text.lower().encode()).split()
    hashes = np.fromiter(map(zlib.crc32, syllables), np.uint64, len(syllables))
    mixed = hashes[:-2]
    for following in (hashes[1:-1], hashes[2:]):
        mixed = (mixed * np.uint64(0x9E3779B97F4A7C15) + following) * np.uint64(0xBF58476D1CE4E5B9)
    return np.unique((mixed >> np.uint64(17)).astype(np.int64))


def similarity(first: NDArray[np.int64], second: NDArray[np.int64]) -> float:
    shared = len(np.intersect1d(first, second, assume_unique=True))
    return shared / (len(first) + len(second) - shared)


def containment(first: NDArray[np.int64], second: NDArray[np.int64]) -> float:
    """The share of the shorter text that the other holds."""
    return len(np.intersect1d(first, second, assume_unique=True)) / min(len(first), len(second))


def with_reprints(database: Database, article: int) -> list[int]:
    """An article, its original and all their reprints."""
    return [row[0] for row in database.execute(f"SELECT id FROM articles WHERE {WITH_REPRINTS}", {"article": article})]


def mark_reprints(database: Database) -> None:
    """Compare each new body with the earlier ones, in the order of storing, so that timing changes nothing."""
    due = f"""SELECT id, outlet, dated, text FROM articles JOIN bodies ON article = id
        WHERE compared = 0 ORDER BY id LIMIT {_BATCH}"""
    while batch := database.execute(due).fetchall():
        with transaction(database):
            for row in batch:
                _compare(database, *row)


def _compare(database: Database, article: int, outlet: str, dated: str, text: str) -> None:
    database.execute("UPDATE articles SET compared = 1 WHERE id = ?", (article,))
    own = shingles(text)
    if len(own) < LEAST_SHINGLES or not outlet:
        return
    sketch = own[:_SKETCH_SIZE].tolist()
    for (other,) in database.execute(_CANDIDATES, (*sketch, outlet, dated)).fetchall():
        (body,) = database.execute("SELECT text FROM bodies WHERE article = ?", (other,)).fetchone()
        if similarity(own, shingles(body)) >= SIMILARITY:
            _join(database, article, other)
            break
    database.executemany("INSERT OR IGNORE INTO sketches VALUES (?, ?)", ((value, article) for value in sketch))


def _join(database: Database, article: int, other: int) -> None:
    """Make one group of two articles and their reprints, with the latest correction and marks of any of them.

    The one published first is the original, but news comes before an article for a corpus, which no digest shows.
    If no digest has shown the original yet, it takes over the Atom entry of `other`.
    All join the largest story that any of them has.
    """

    def size_of_story(story: int) -> int:
        return database.execute("SELECT count(*) FROM articles WHERE story = ?", (story,)).fetchone()[0]

    query = f"""SELECT id, dated, backfilled, labelled_run, entry_id, correction, corrected, story
        FROM articles WHERE {WITH_REPRINTS}"""
    members = {row["id"]: row for one in (article, other) for row in database.execute(query, {"article": one})}
    original = min(members.values(), key=lambda row: (row["backfilled"], row["dated"], row["id"]))
    corrected = max(members.values(), key=lambda row: (bool(row["correction"]), row["corrected"] or ""))
    story = max(filter(None, (members[one]["story"] for one in sorted(members))), key=size_of_story, default=None)
    database.executemany(
        "UPDATE articles SET copy_of = nullif(?, id), correction = ?, corrected = ?, story = ? WHERE id = ?",
        ((original["id"], corrected["correction"], corrected["corrected"], story, one) for one in members),
    )
    share_marks(database, members)
    share_moved_corrections(database, members)
    if original["labelled_run"] is None:
        swapped = [(members[other]["entry_id"], original["id"]), (original["entry_id"], other)]
        database.executemany("UPDATE articles SET entry_id = ? WHERE id = ?", swapped)
