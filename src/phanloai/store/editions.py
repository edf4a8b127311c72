"""Which articles make a day's briefing, and how that day's runs went.

A run belongs to the day on which it began, in Vietnam's time. One that was killed and resumed belongs to the day
on which it ended.
"""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from phanloai.store.archive import Database, Row, column, rows
from phanloai.store.article_subjects import SUBJECTS_OF_ARTICLE, with_parsed_subjects
from phanloai.store.filter import span_of_days
from phanloai.store.sql import IN_LIST, SHUFFLED, json_list
from phanloai.times import VIETNAM, in_vietnam, midnight, stamp

EDITION_HOURS = 12
"""A day also has the runs up to this long before its last, so that a run just after midnight has the evening's news."""

_CARRIED_DAYS = 7

_RUNS = """SELECT id, iif(interruptions, coalesce(finished, :now), started) AS moment, finished IS NOT NULL,
        EXISTS (SELECT 1 FROM articles WHERE labelled_run = runs.id) AS has_news
    FROM runs WHERE command = 'run' OR has_news ORDER BY id"""


class Run(NamedTuple):
    id: int
    moment: datetime
    is_finished: bool
    has_news: bool


@dataclass(frozen=True)
class Edition:
    """`runs` is empty on a day without one. `later` are the runs since, if the latest edition was asked for.

    `day` is then that of the very last run, and `runs` are the last that brought anything.
    `sources` are the runs whose articles it shows. They are its `runs`, unless `find_edition` was given `after`.
    """

    day: date
    runs: tuple[Run, ...]
    sources: tuple[Run, ...]
    previous: Run | None
    later: tuple[Run, ...] = ()

    @property
    def last_run(self) -> Run | None:
        return next(reversed(self.runs + self.later), None)

    @property
    def last_finished(self) -> int | None:
        """The id of its last finished run. One that was killed may still bring more articles."""
        return max((run.id for run in self.runs if run.is_finished), default=None)


def find_edition(database: Database, day: date | None = None, after: int | None = None) -> Edition:
    """The edition of a day, or else the latest.

    `after` is the last run whose news the reader has received. That news is left out, and later runs of its day added.
    """
    found = database.execute(_RUNS, {"now": stamp()})
    runs = [Run(number, in_vietnam(moment), bool(ended), bool(news)) for number, moment, ended, news in found]
    edition = _edition_of(runs, day or datetime.now(VIETNAM).date()) if day or not runs else _latest_edition(runs)
    if after is None:
        return edition
    had = [run.moment.date() for run in runs if run.id == after]
    carried = (run for run in runs if run.moment.date() in had and 0 < (edition.day - had[0]).days <= _CARRIED_DAYS)
    return replace(edition, sources=tuple(run for run in sorted({*carried, *edition.runs}) if run.id > after))


def has_news(runs: tuple[Run, ...]) -> bool:
    return any(run.has_news for run in runs)


def articles_of(database: Database, edition: Edition) -> list[int]:
    """The articles that its runs labelled. If it has no run, the articles dated on its day, whenever fetched."""
    if edition.runs:
        condition, values = f"labelled_run {IN_LIST}", [json_list(run.id for run in edition.sources)]
    else:
        condition = "dated >= ? AND dated < ? AND (published IS NOT NULL OR NOT backfilled)"
        values = [*span_of_days(edition.day, edition.day).values()]
    return column(database, f"SELECT id FROM articles WHERE url IS NOT NULL AND {condition}", *values)


def read_articles(database: Database, articles: list[int], characters: int) -> list[Row]:
    """With their `subjects` and the first `characters` of their `text`, the latest first."""
    query = f"""SELECT id, url, outlet, title, lead, dated, topic, copy_of, {SUBJECTS_OF_ARTICLE} AS subjects,
            coalesce(story, copy_of, id) AS story, coalesce(substr(text, 1, ?), '') AS text
        FROM articles LEFT JOIN bodies ON article = id WHERE id {IN_LIST} ORDER BY +dated DESC, id DESC"""
    return with_parsed_subjects(rows(database, query, characters, json_list(articles)))


def past_headlines(database: Database, day: date, days: int, without: list[int], most: int) -> list[Row]:
    """A sample of the labelled originals of the `days` before that one, each with its `title`, `day` and `subjects`."""
    sample = f"""SELECT id FROM articles WHERE dated >= ? AND dated < ? AND id NOT {IN_LIST}
        ORDER BY {SHUFFLED} LIMIT ?"""
    query = f"""SELECT title, day, {SUBJECTS_OF_ARTICLE} AS subjects FROM articles
        WHERE id IN ({sample}) AND +copy_of IS NULL AND +labelled_run IS NOT NULL"""
    span = span_of_days(day - timedelta(days), day - timedelta(1))
    return with_parsed_subjects(rows(database, query, *span.values(), json_list(without), most))


def failed_feeds(database: Database, run: Run) -> tuple[list[str], int]:
    """The addresses of the feeds that a run could not read, and how many it tried."""
    if run.is_finished:
        failed = column(database, "SELECT url FROM failures WHERE run = ? AND kind = 'feed'", run.id)
        return failed, database.execute("SELECT feeds FROM runs WHERE id = ?", (run.id,)).fetchone()[0]
    listed = database.execute("SELECT url, failures FROM feeds WHERE listed").fetchall()
    return [url for url, failures in listed if failures], len(listed)


def _latest_edition(runs: list[Run]) -> Edition:
    edition = _edition_of(runs, runs[-1].moment.date())
    if has_news(edition.runs) or not (with_news := [run for run in runs if run.has_news]):
        return edition
    earlier = _edition_of(runs[: runs.index(with_news[-1]) + 1], with_news[-1].moment.date())
    later = tuple(run for run in runs if run.id > with_news[-1].id)
    return replace(earlier, day=edition.day, previous=None, later=later)


def _edition_of(runs: list[Run], day: date) -> Edition:
    own = [run for run in runs if run.moment.date() == day]
    start = min([midnight(day), *(run.moment - timedelta(hours=EDITION_HOURS) for run in own[-1:])])
    chosen = tuple(run for run in runs if own and start <= run.moment and run.moment.date() <= day)
    previous = max((run for run in runs if run.moment < start), key=lambda run: run.moment, default=None)
    return Edition(day, chosen, chosen, previous)
