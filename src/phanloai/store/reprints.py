"""Finding the articles that one outlet reprints from another.

A body is the set of its runs of three syllables. Two bodies are near-identical when their Jaccard similarity reaches
`SIMILARITY`. Such bodies almost surely share one of their few smallest hashes (Broder, 1997), which are indexed.
"""

import re
import zlib

import numpy as np
from numpy.typing import NDArray

from phanloai.store.archive import Database, transaction

SIMILARITY = 0.6
WINDOW_DAYS = 3
"""Further apart than this, similar texts are more likely two issues of a recurring bulletin."""

_LEAST_SHINGLES = 40
_SKETCH_SIZE = 6
_BATCH = 200
_PUNCTUATION = re.compile(rb"[!-/:-@]")
_CANDIDATES = f"""
    SELECT id FROM articles
    WHERE id IN (
        SELECT article FROM sketches WHERE hash IN ({", ".join("?" * _SKETCH_SIZE)}) ORDER BY article DESC LIMIT 300
    ) AND outlet <> ? AND abs(julianday(dated) - julianday(?)) <= {WINDOW_DAYS}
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
    if len(own) < _LEAST_SHINGLES or not outlet:
        return
    sketch = own[:_SKETCH_SIZE].tolist()
    for (other,) in database.execute(_CANDIDATES, (*sketch, outlet, dated)).fetchall():
        (body,) = database.execute("SELECT text FROM bodies WHERE article = ?", (other,)).fetchone()
        if similarity(own, shingles(body)) >= SIMILARITY:
            database.execute("UPDATE articles SET copy_of = ? WHERE id = ?", (other, article))
            return
    database.executemany("INSERT OR IGNORE INTO sketches VALUES (?, ?)", ((value, article) for value in sketch))
