"""Finding the articles that one outlet reprints from another.

`features/reprints.py` says which texts are reprints. The smallest shingles of each body are indexed, to find them by.
"""

from collections import OrderedDict
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from phanloai.store.archive import Database, Row, column, transaction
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
_KEPT_BODIES = 5_000
_BODY = "SELECT text FROM bodies WHERE article = ?"
_NEWEST_HOLDERS = """SELECT article, 1.0 / count(*) OVER () AS rarity
    FROM (SELECT article FROM sketches WHERE hash = ? ORDER BY article DESC LIMIT 50)"""
_CANDIDATES = f"""
    SELECT id FROM ({" UNION ALL ".join([_NEWEST_HOLDERS] * _SKETCH_SIZE)}) CROSS JOIN articles ON id = article
    WHERE copy_of IS NULL AND outlet <> ? AND abs(julianday(dated) - julianday(?)) <= {WINDOW_DAYS}
    GROUP BY id ORDER BY sum(rarity) DESC, id LIMIT 5"""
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
    due = f"""SELECT id, outlet, dated FROM articles JOIN bodies ON article = id
        WHERE compared = 0 ORDER BY id LIMIT {_BATCH}"""
    bodies = _Bodies(database)
    while batch := database.execute(due).fetchall():
        shingles = bodies.shingles([row["id"] for row in batch])
        with transaction(database):
            for row, own in zip(batch, shingles, strict=True):
                _compare(database, bodies, row, own)


def reprinting(database: Database, articles: Sequence[int], others: Container[int]) -> set[int]:
    """Those of `articles` that reprint one of `others`, from whatever outlet and day."""
    from phanloai.features.reprints import first_reprinted

    bodies, found = _Bodies(database), set()
    for article in articles:
        if alike := [one for one in column(database, _SKETCHED_ALIKE, article) if one in others][:10]:
            own, *theirs = bodies.shingles([article, *alike])
            if first_reprinted(own, theirs) is not None:
                found.add(article)
    return found


class _Bodies:
    """Stored bodies as shingles. The latest are kept, since each is compared with several others."""

    def __init__(self, database: Database) -> None:
        self._database, self._kept = database, OrderedDict[int, "Array"]()

    def shingles(self, articles: Sequence[int]) -> list["Array"]:
        from phanloai.features.shingles import shingles_of_texts  # the compiler, which reading an archive does not need

        while len(self._kept) > _KEPT_BODIES:
            self._kept.popitem(last=False)
        if missing := [one for one in articles if one not in self._kept]:
            sets = shingles_of_texts(["".join(column(self._database, _BODY, one)) for one in missing])
            self._kept.update((one, sets.of(place)) for place, one in enumerate(missing))
        return [self._kept[one] for one in articles]


def _compare(database: Database, bodies: _Bodies, row: Row, own: "Array") -> None:
    """A short body is left alone: it may be a paywall's notice, or a feed's stock summary."""
    from phanloai.features.reprints import SHORT, first_reprinted

    article, outlet = row["id"], row["outlet"]
    database.execute("UPDATE articles SET compared = 1 WHERE id = ?", (article,))
    if len(own) < SHORT or not outlet:
        return
    sketch = own[:_SKETCH_SIZE].tolist()
    others = column(database, _CANDIDATES, *sketch, outlet, row["dated"])
    if others and (place := first_reprinted(own, bodies.shingles(others))) is not None:
        _join(database, article, others[place])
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
