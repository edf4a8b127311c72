"""Finding the articles that one outlet reprints from another.

`features/reprints.py` says which texts are reprints. The smallest shingles of each body are indexed, to find them by.
"""

from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING

from phanloai.store.archive import Database, column, transaction
from phanloai.store.article_subjects import share_marks
from phanloai.store.retired_topics import share_moved_corrections

if TYPE_CHECKING:
    from phanloai.text.jit import Array

WINDOW_DAYS = 3
"""Further apart than this, similar texts are more likely two issues of a recurring bulletin."""

_ORIGINAL = "(SELECT coalesce(copy_of, id) FROM articles WHERE id = :article)"
WITH_REPRINTS = f"(id = {_ORIGINAL} OR copy_of = {_ORIGINAL})"
"""The condition that selects an `:article`, its original and all their reprints."""

_SKETCH_SIZE = 6
_BATCH = 200
_NEWEST_HOLDERS = """SELECT article, 1.0 / count(*) OVER () AS rarity
    FROM (SELECT article FROM sketches WHERE hash = ? ORDER BY article DESC LIMIT 50)"""
_CANDIDATES = f"""
    SELECT id, (SELECT text FROM bodies WHERE article = id) AS text FROM (
        SELECT id, sum(rarity) AS shared
        FROM ({" UNION ALL ".join([_NEWEST_HOLDERS] * _SKETCH_SIZE)}) CROSS JOIN articles ON id = article
        WHERE copy_of IS NULL AND outlet <> ? AND abs(julianday(dated) - julianday(?)) <= {WINDOW_DAYS}
        GROUP BY id ORDER BY shared DESC, id LIMIT 5
    ) ORDER BY shared DESC, id"""
"""Those that share the rarest shingles come first, so that a stock phrase does not crowd out the original."""
_SKETCHED_ALIKE = """
    SELECT article FROM (
        SELECT article FROM sketches WHERE hash IN (SELECT hash FROM sketches WHERE article = ?) LIMIT 3000
    ) GROUP BY article ORDER BY count(*) DESC, article"""


def with_reprints(database: Database, article: int) -> list[int]:
    """An article, its original and all their reprints."""
    return [row[0] for row in database.execute(f"SELECT id FROM articles WHERE {WITH_REPRINTS}", {"article": article})]


def mark_reprints(database: Database) -> None:
    """Compare each new body with the earlier ones, in the order of storing, so that timing changes nothing."""
    from phanloai.features.shingles import shingles_of_texts  # the compiler, which reading an archive does not need

    due = f"""SELECT id, outlet, dated, text FROM articles JOIN bodies ON article = id
        WHERE compared = 0 ORDER BY id LIMIT {_BATCH}"""
    while batch := database.execute(due).fetchall():
        bodies = shingles_of_texts([row["text"] for row in batch])
        with transaction(database):
            for place, row in enumerate(batch):
                _compare(database, row["id"], row["outlet"], row["dated"], bodies.of(place))


def reprinting(database: Database, articles: Sequence[int], others: Container[int]) -> set[int]:
    """Those of `articles` that reprint one of `others`, from whatever outlet and day."""
    from phanloai.features.reprints import first_reprinted
    from phanloai.features.shingles import shingles_of_texts

    def bodies(some: Iterable[int]) -> list[str]:
        return [column(database, "SELECT text FROM bodies WHERE article = ?", one)[0] for one in some]

    found = set()
    for article in articles:
        alike = [one for one in column(database, _SKETCHED_ALIKE, article) if one in others][:10]
        if alike and first_reprinted(shingles_of_texts(bodies([article])).of(0), bodies(alike)) is not None:
            found.add(article)
    return found


def _compare(database: Database, article: int, outlet: str, dated: str, own: "Array") -> None:
    """A short body is left alone: it may be a paywall's notice, or a feed's stock summary."""
    from phanloai.features.reprints import SHORT, first_reprinted

    database.execute("UPDATE articles SET compared = 1 WHERE id = ?", (article,))
    if len(own) < SHORT or not outlet:
        return
    sketch = own[:_SKETCH_SIZE].tolist()
    others = database.execute(_CANDIDATES, (*sketch, outlet, dated)).fetchall()
    if others and (place := first_reprinted(own, [other["text"] for other in others])) is not None:
        _join(database, article, others[place]["id"])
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
