"""Undoing what a wrong clock did to the times at which articles were stored. The outlets' dates are the evidence."""

from phanloai.store.archive import Database
from phanloai.times import CLOCK_SLACK, stamp, stamp_in

STORED_BEFORE_PUBLISHED = f"julianday(published) - julianday(added) > {CLOCK_SLACK.days} AND published <= :now"
"""An article from a run whose clock was behind: its date was in the future then, and is not now."""

STORED_OUT_OF_ORDER = f"""coalesce(published > added, 1) AND run IN (
    SELECT id FROM (SELECT id, started, max(started) OVER (ORDER BY id) AS latest FROM runs WHERE started <= :now)
    WHERE latest >= :since AND julianday(latest) - julianday(started) > {CLOCK_SLACK.days})"""
"""An article with no usable date, whose run claims to be older than an earlier run that started `:since` a time."""


def repair_times(database: Database, run: int) -> None:
    """Fix `added` where the clock was behind. If this `run` has the right time, also fix it where it is in the future.

    The time counts as right if most of the run's articles' dates agree with it or, without dates, most runs do.
    """
    times = {"now": stamp(), "soon": stamp_in(CLOCK_SLACK), "run": run}
    database.execute(f"UPDATE articles SET added = published WHERE {STORED_BEFORE_PUBLISHED}", times)
    by_outlets = "SELECT avg(published < :soon) > 0.5 FROM articles WHERE run = :run AND published IS NOT NULL"
    by_runs = "SELECT avg(started < :soon) > 0.5 FROM runs"
    confirmed = f"SELECT coalesce(({by_outlets}), ({by_runs}))"
    if database.execute(confirmed, times).fetchone()[0]:
        database.execute("UPDATE articles SET added = :now WHERE added > :soon", times)
