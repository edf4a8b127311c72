"""Reading the archive a page at a time. A page follows an index from where the last one ended."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from phanloai.errors import InputError
from phanloai.json_text import parse_json, to_json
from phanloai.store.archive import Database, Row
from phanloai.store.article_subjects import HAS_SUBJECT, SUBJECTS_OF_ARTICLE
from phanloai.store.search import match_expression
from phanloai.store.second_topic import ALSO, RUNNER_UP_IS_SECOND_TOPIC
from phanloai.store.topics import outlet_labels
from phanloai.times import VIETNAM, stamp

_DISPUTED = "feed_topic <> predicted AND outlet_label(feed_topic, model) IS NOT predicted"
_ORIGINALS_CORRECTION = "SELECT correction FROM articles AS original WHERE original.id = articles.copy_of"
QUEUES = {
    "doubtful": ("correction IS NULL AND confidence IS NOT NULL AND +copy_of IS NULL", "confidence"),
    "disputed": (f"correction IS NULL AND {_DISPUTED} AND +copy_of IS NULL", "dated"),
    "corrected": (f"correction IS NOT NULL AND correction IS NOT ({_ORIGINALS_CORRECTION})", "corrected"),
}
"""What there is to review: each queue's condition, and the column that orders it."""

_IS_CHOSEN = ":topic IN ('', topic) AND :outlet IN ('', outlet)"
_IS_SECOND = f"runner_up = :topic AND {RUNNER_UP_IS_SECOND_TOPIC}"
LARGEST_ID = 2**63 - 1
_FIELDS = f"""id, url, outlet, articles.title, articles.lead, published, dated, day, source, note, copy_of, feed_topic,
    topic, predicted, confidence, alternatives, reason, model, correction, corrected,
    {SUBJECTS_OF_ARTICLE} AS subjects, {ALSO} AS also"""


@dataclass(frozen=True)
class Filter:
    """Which articles. Empty values take all."""

    topic: str = ""
    outlet: str = ""
    day: date | None = None
    search: str = ""
    subject: str = ""
    also: bool = False
    """Whether `listed` takes an article for its second topic too. Counts go by the first alone."""


class Page(NamedTuple):
    articles: list[Row]
    next: str | None
    """What to give as `after` for the following page, if there is one."""


def listed(database: Database, wanted: Filter, after: str = "", size: int = 30) -> Page:
    """The newest articles, without reprints. A search takes those in too, and starts with the latest stored."""
    values: Row = {"topic": wanted.topic, "outlet": wanted.outlet, "subject": wanted.subject}
    conditions = ["outlet = :outlet"] if wanted.outlet else []
    if wanted.day:
        midnight = datetime.combine(wanted.day, time(), VIETNAM)
        values |= {"start": stamp(midnight), "end": stamp(midnight + timedelta(1))}
        conditions.append("dated >= :start AND dated < :end")
    if not wanted.search:
        return _newest(database, wanted, conditions, values, after, size)
    if wanted.topic:
        conditions.append(f"(topic = :topic OR {_IS_SECOND})" if wanted.also else "topic = :topic")
    if wanted.subject:
        conditions.append(HAS_SUBJECT.format(":subject"))
    values |= {"match": match_expression(wanted.search), "first": 0, "last": LARGEST_ID}
    if wanted.day:
        span = "SELECT min(+id), max(+id) FROM articles WHERE dated >= :start AND dated < :end"
        values["first"], values["last"] = (end or 0 for end in database.execute(span, values).fetchone())
    if after:
        values["last"] = min(values["last"], _place(after, "id")[1] - 1)
    query = f"""SELECT {_FIELDS} FROM search CROSS JOIN articles ON id = search.rowid
        WHERE {" AND ".join(["search MATCH :match AND search.rowid BETWEEN :first AND :last", *conditions])}
        ORDER BY search.rowid DESC LIMIT {size + 1}"""
    return _cut(database.execute(query, values).fetchall(), "id", size)


def to_review(database: Database, queue: str, after: str = "", size: int = 20) -> Page:
    condition, key = QUEUES[queue]
    database.create_function("outlet_label", 2, outlet_labels(database))
    values: Row = {}
    query = f"SELECT {_FIELDS} FROM articles WHERE {_following([condition], values, key, 'id', after, size)}"
    return _cut(database.execute(query, values).fetchall(), key, size)


def article(database: Database, number: int) -> Row | None:
    """One article, with its `text` and the `copies` that reprint it."""
    query = f"SELECT {_FIELDS}, coalesce(text, '') AS text FROM articles LEFT JOIN bodies ON article = id WHERE id = ?"
    row = database.execute(query, (min(number, LARGEST_ID),)).fetchone()
    if row is None:
        return None
    copies = database.execute("SELECT id, outlet FROM articles WHERE copy_of = ? ORDER BY id LIMIT 20", (number,))
    return _unpacked(row) | {"copies": list(map(dict, copies))}


def numbered(database: Database, numbers: Sequence[int]) -> list[Row]:
    """Those that the archive has, in that order."""
    query = f"SELECT {_FIELDS} FROM articles WHERE id IN (SELECT value FROM json_each(?))"
    found = {row["id"]: _unpacked(row) for row in database.execute(query, (to_json(numbers).decode(),))}
    return [found[number] for number in numbers if number in found]


def is_empty(database: Database) -> bool:
    return database.execute("SELECT 1 FROM articles LIMIT 1").fetchone() is None


def counts(database: Database, wanted: Filter) -> tuple[Counter[str], Counter[str]]:
    """Labelled articles per topic and per outlet, each under the filter's other choices. The search is ignored."""
    source, values = _counted(wanted, of_subjects=bool(wanted.subject))
    topics: Counter[str] = Counter()
    outlets: Counter[str] = Counter()
    chosen = "AND subject = :subject" if wanted.subject else ""
    for topic, outlet, articles in database.execute(f"SELECT topic, outlet, articles FROM {source} {chosen}", values):
        topics[topic] += articles * (wanted.outlet in ("", outlet))
        outlets[outlet] += articles * (wanted.topic in ("", topic))
    return topics, outlets


def subject_counts(database: Database, wanted: Filter) -> Counter[str]:
    """Articles per subject, under the filter's other choices. The search is ignored."""
    source, values = _counted(wanted, of_subjects=True)
    query = f"SELECT subject, sum(articles) FROM {source} AND {_IS_CHOSEN} GROUP BY subject"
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
    source = "subject_daily_counts WHERE subject = :subject AND" if wanted.subject else "daily_counts WHERE"
    query = f"""SELECT day, topic, sum(articles) FROM {source} day IN (SELECT value FROM json_each(:days))
        AND {_IS_CHOSEN} GROUP BY day, topic"""
    for day, topic, articles in database.execute(query, vars(wanted) | {"days": to_json(list(found)).decode()}):
        found[day][topic] = articles
    return found


def _counted(wanted: Filter, of_subjects: bool) -> tuple[str, Row]:
    """The rows of counts for the filter's day, or for all days, and the values for a query of them."""
    table = "daily_counts WHERE day = :day AND" if wanted.day else "totals WHERE"
    return f"{'subject_' * of_subjects}{table} articles", vars(wanted) | {"day": str(wanted.day)}


def _newest(database: Database, wanted: Filter, conditions: list[str], values: Row, after: str, size: int) -> Page:
    """Takes a page by first topic and perhaps one by second topic, each along an index, and keeps the newest."""

    def page_of(source: str, number: str, *own: str) -> str:
        chosen = _following([*conditions, *own], values, "dated", number, after, size)
        return f"SELECT * FROM (SELECT {number} AS number, dated FROM {source} WHERE {chosen})"

    has_topic = ["topic = :topic"] if wanted.topic else []
    if wanted.subject:
        of_subject = "article_subjects", "article", "subject = :subject AND NOT is_copy"
        first, second = page_of(*of_subject, *has_topic), page_of(*of_subject, _IS_SECOND)
    else:
        first = page_of("articles", "id", "+copy_of IS NULL", *has_topic)
        second = page_of("articles INDEXED BY articles_by_runner_up", "id", "copy_of IS NULL", _IS_SECOND)
    pages = f"{first} UNION ALL {second}" if wanted.topic and wanted.also else first
    newest = f"SELECT number FROM ({pages}) ORDER BY dated DESC, number DESC LIMIT {size + 1}"
    query = f"SELECT {_FIELDS} FROM articles WHERE id IN ({newest}) ORDER BY +dated DESC, id DESC"
    return _cut(database.execute(query, values).fetchall(), "dated", size)


def _following(conditions: list[str], values: Row, key: str, number: str, after: str, size: int) -> str:
    """The end of a query for one row more than a page, ordered by the columns `key` and `number`. Adds to `values`."""
    beyond, order = (">", "ASC") if key == "confidence" else ("<", "DESC")
    if after:
        values["key"], values["id"] = _place(after, key)
        conditions = [*conditions, f"{key} {beyond}= :key AND ({key} {beyond} :key OR {number} {beyond} :id)"]
    return f"{' AND '.join(conditions)} ORDER BY {key} {order}, {number} {order} LIMIT {size + 1}"


def _cut(found: list[Any], key: str, size: int) -> Page:
    following = f"{found[size - 1][key]}_{found[size - 1]['id']}" if len(found) > size else None
    return Page(list(map(_unpacked, found[:size])), following)


def _place(after: str, key: str) -> tuple[str | float, int]:
    value, _, number = after.rpartition("_")
    try:
        return float(value) if key == "confidence" else value, max(0, min(int(number), LARGEST_ID))
    except ValueError:
        raise InputError("`after` is not a place in this list. Give the `next` of the page before.") from None


def _unpacked(row: Any) -> Row:
    lists = {name: parse_json(row[name]) for name in ("alternatives", "subjects", "also")}
    return dict(zip(row.keys(), row, strict=True), **lists)
