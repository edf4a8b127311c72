"""How many articles a list has, mostly from the tables that triggers keep. Reprints count only for their outlet."""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from phanloai.store.archive import Database, Row
from phanloai.store.filter import IS_IN_DAYS, Filter, span_of_days
from phanloai.store.sql import json_list

_IS_CHOSEN = ":topic IN ('', topic) AND :outlet IN ('', outlet)"
_REPRINTS = "articles INDEXED BY reprints_by_topic WHERE copy_of IS NOT NULL AND topic IS NOT NULL"
_WITHOUT_TOPIC = """SELECT '', outlet, copy_of IS NOT NULL, count(*)
    FROM articles INDEXED BY articles_without_topic WHERE topic IS NULL"""
_REPRINTS_OF_SUBJECTS = "article_subjects INDEXED BY reprints_by_subject WHERE is_copy"


class Counts(NamedTuple):
    """The articles under a filter, and how many there would be with another topic, another outlet or any outlet."""

    total: int
    topics: Counter[str]
    outlets: Counter[str]
    all_outlets: int


def counts(database: Database, wanted: Filter) -> Counts:
    """Articles without a topic count under "". The search is ignored."""
    days = (wanted.day, wanted.day) if wanted.day else None
    topics: Counter[str] = Counter()
    outlets: Counter[str] = Counter()
    total = all_outlets = 0
    source, values = _counted(wanted, days, bool(wanted.subject), with_reprints=True)
    query = f"SELECT topic, outlet, is_copy, articles FROM {source} WHERE subject = :subject"
    if not wanted.subject:
        query += f" UNION ALL {_WITHOUT_TOPIC} {f'AND {IS_IN_DAYS}' if days else ''} GROUP BY outlet, 3"
    for topic, outlet, is_copy, articles in database.execute(query, values):
        is_listed = outlet == wanted.outlet if wanted.outlet else not is_copy
        has_topic = wanted.topic in ("", topic)
        topics[topic] += articles * is_listed
        outlets[outlet] += articles * has_topic
        total += articles * (is_listed and has_topic)
        all_outlets += articles * (has_topic and not is_copy)
    return Counts(total, topics, outlets, all_outlets)


def subject_counts(database: Database, wanted: Filter) -> Counter[str]:
    """Articles per subject, under the filter's other choices. The search is ignored."""
    days = (wanted.day, wanted.day) if wanted.day else None
    source, values = _counted(wanted, days, of_subjects=True, with_reprints=bool(wanted.outlet))
    query = f"SELECT subject, sum(articles) FROM {source} WHERE {_IS_CHOSEN} GROUP BY subject"
    return Counter(dict(map(tuple, database.execute(query, values))))


def daily(database: Database, wanted: Filter, days: int) -> dict[str, dict[str, int]]:
    """Articles per topic on each of some days: the archive's last, or those around an earlier day in the filter."""
    (newest,) = database.execute("SELECT day FROM daily_counts WHERE articles ORDER BY 1 DESC").fetchone() or (None,)
    if newest is None:
        return {}
    last = date.fromisoformat(newest)
    if wanted.day and (last - wanted.day).days >= days:
        last = wanted.day + timedelta(days // 2)
    found: dict[str, dict[str, int]] = {str(last - timedelta(back)): {} for back in reversed(range(days))}
    source, values = _counted(wanted, (last - timedelta(days - 1), last), bool(wanted.subject), bool(wanted.outlet))
    query = f"SELECT day, topic, sum(articles) FROM {source} WHERE subject = :subject AND {_IS_CHOSEN} GROUP BY 1, 2"
    for day, topic, articles in database.execute(query, values):
        found[day][topic] = articles
    return found


def _counted(wanted: Filter, days: tuple[date, date] | None, of_subjects: bool, with_reprints: bool) -> tuple[str, Row]:
    """Rows of counts for a span of days, or for all days, and the values for a query of them."""
    subject, prefix, values = "subject" if of_subjects else "''", "subject_" * of_subjects, dict(vars(wanted))
    reprints = _REPRINTS_OF_SUBJECTS if of_subjects else _REPRINTS
    kept, kept_day, reprints_day = f"{prefix}totals WHERE", "''", "''"
    if days:
        every = [str(days[0] + timedelta(later)) for later in range((days[1] - days[0]).days + 1)]
        values |= {"days": json_list(every), **span_of_days(*days)}
        kept, kept_day = f"{prefix}daily_counts WHERE day IN (SELECT value FROM json_each(:days)) AND", "day"
        reprints, reprints_day = f"{reprints} AND {IS_IN_DAYS}", "date(dated, '+7 hours')"
    source = f"""SELECT {kept_day} AS day, {subject} AS subject, topic, outlet, 0 AS is_copy, articles
        FROM {kept} articles"""
    if with_reprints:
        groups = f"{'subject, ' * of_subjects}topic, outlet{', 1' * bool(days)}"  # in the index's order
        source += f""" UNION ALL SELECT {reprints_day}, {subject}, topic, outlet, 1, count(*)
            FROM {reprints} GROUP BY {groups}"""
    return f"({source})", values
