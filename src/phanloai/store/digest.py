"""The articles of a digest, each with its reprints in `copies`."""

from phanloai.store.archive import Database, Row, column, rows


def latest_edition(database: Database, hours: float) -> list[Row]:
    """Those of the last run that labelled anything, and of the runs that ended up to `hours` before it."""
    first_run = """WITH ends AS (SELECT id, julianday(coalesce(finished, 'now')) AS ended FROM runs)
        SELECT min(id) FROM ends
        WHERE ended + ? / 24.0 >= (SELECT ended FROM ends WHERE id = (SELECT max(labelled_run) FROM articles))"""
    (run,) = database.execute(first_run, (hours,)).fetchone()
    return _articles(database, "labelled_run >= ? ORDER BY +dated DESC, id DESC", run)


def latest_of_topic(database: Database, label: str, count: int) -> list[Row]:
    return _articles(database, "topic = ? ORDER BY dated DESC LIMIT ?", label, count)


def labels_ever_used(database: Database) -> list[str]:
    return column(database, "SELECT DISTINCT topic FROM totals ORDER BY 1")


def _articles(database: Database, condition: str, *values: object) -> list[Row]:
    shown = "SELECT id, url, outlet, title, lead, dated, added, topic FROM articles"
    copies = "SELECT outlet, min(url) AS url FROM articles WHERE copy_of = ? GROUP BY outlet"
    articles = rows(database, f"{shown} WHERE copy_of IS NULL AND url IS NOT NULL AND {condition}", *values)
    return [article | {"copies": rows(database, copies, article["id"])} for article in articles]
