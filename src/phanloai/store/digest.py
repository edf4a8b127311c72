"""The articles of a digest, each with its reprints in `copies`."""

from phanloai.store.archive import Database, Row, column, rows
from phanloai.times import stamp


def latest_edition(database: Database, hours: float) -> list[Row]:
    """Those of the last run that labelled anything, and of the runs just before it that ended within `hours` of it."""
    ends = """SELECT id, julianday(coalesce(finished, :now)) * 24 AS ended FROM runs
        WHERE id <= (SELECT max(labelled_run) FROM articles)"""
    before_edition = f"""WITH ends AS ({ends}) SELECT coalesce(max(id), 0) FROM ends
        WHERE abs(ended - (SELECT ended FROM ends ORDER BY id DESC LIMIT 1)) > :hours"""
    (run,) = database.execute(before_edition, {"now": stamp(), "hours": hours}).fetchone()
    return _articles(database, "labelled_run > ? ORDER BY +dated DESC, id DESC", run)


def latest_of_topic(database: Database, label: str, count: int) -> list[Row]:
    return _articles(database, "topic = ? ORDER BY dated DESC LIMIT ?", label, count)


def labels_ever_used(database: Database) -> list[str]:
    return column(database, "SELECT DISTINCT topic FROM totals ORDER BY 1")


def _articles(database: Database, condition: str, *values: object) -> list[Row]:
    shown = "SELECT id, url, outlet, title, lead, dated, added, topic, entry_id FROM articles"
    copies = "SELECT outlet, min(url) AS url FROM articles WHERE copy_of = ? GROUP BY outlet"
    articles = rows(database, f"{shown} WHERE copy_of IS NULL AND url IS NOT NULL AND {condition}", *values)
    return [article | {"copies": rows(database, copies, article["id"])} for article in articles]
