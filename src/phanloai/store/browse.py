"""Reading the archive a page at a time. A page follows an index from where the last one ended."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from phanloai.errors import InputError
from phanloai.json_text import parse_json
from phanloai.store.archive import Database, Row
from phanloai.store.search import match_expression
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

LARGEST_ID = 2**63 - 1
_FIELDS = """id, url, outlet, articles.title, articles.lead, published, dated, day, source, note, copy_of, feed_topic,
    topic, predicted, confidence, alternatives, reason, model, correction, corrected"""


@dataclass(frozen=True)
class Filter:
    """Which articles. Empty values take all."""

    topic: str = ""
    outlet: str = ""
    day: date | None = None
    search: str = ""


class Page(NamedTuple):
    articles: list[Row]
    next: str | None
    """What to give as `after` for the following page, if there is one."""


def listed(database: Database, wanted: Filter, after: str = "", size: int = 30) -> Page:
    """The newest articles, without reprints. A search takes those in too, and starts with the latest stored."""
    values: Row = {"topic": wanted.topic, "outlet": wanted.outlet}
    conditions = [f"{name} = :{name}" for name, value in values.items() if value]
    if wanted.day:
        midnight = datetime.combine(wanted.day, time(), VIETNAM)
        values |= {"start": stamp(midnight), "end": stamp(midnight + timedelta(1))}
        conditions.append("dated >= :start AND dated < :end")
    if not wanted.search:
        return _page(database, [*conditions, "+copy_of IS NULL"], values, "dated", after, size)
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
    return _page(database, [condition], {}, key, after, size)


def article(database: Database, number: int) -> Row | None:
    """One article, with its `text` and the `copies` that reprint it."""
    query = f"SELECT {_FIELDS}, coalesce(text, '') AS text FROM articles LEFT JOIN bodies ON article = id WHERE id = ?"
    row = database.execute(query, (min(number, LARGEST_ID),)).fetchone()
    if row is None:
        return None
    copies = database.execute("SELECT id, outlet FROM articles WHERE copy_of = ? ORDER BY id LIMIT 20", (number,))
    return _unpacked(row) | {"copies": list(map(dict, copies))}


def is_empty(database: Database) -> bool:
    return database.execute("SELECT 1 FROM articles LIMIT 1").fetchone() is None


def counts(database: Database, wanted: Filter) -> tuple[Counter[str], Counter[str]]:
    """Labelled articles per topic and per outlet, each under the filter's other choices. The search is ignored."""
    source, values = ("daily_counts WHERE day = ? AND", [str(wanted.day)]) if wanted.day else ("totals WHERE", [])
    topics: Counter[str] = Counter()
    outlets: Counter[str] = Counter()
    for topic, outlet, articles in database.execute(f"SELECT topic, outlet, articles FROM {source} articles", values):
        topics[topic] += articles * (wanted.outlet in ("", outlet))
        outlets[outlet] += articles * (wanted.topic in ("", topic))
    return topics, outlets


def daily(database: Database, wanted: Filter, days: int) -> dict[str, dict[str, int]]:
    """Articles per topic on each of some days: the archive's last, or those around an earlier day in the filter."""
    (newest,) = database.execute("SELECT day FROM daily_counts WHERE articles ORDER BY 1 DESC").fetchone() or (None,)
    if newest is None:
        return {}
    last = date.fromisoformat(newest)
    if wanted.day and (last - wanted.day).days >= days:
        last = wanted.day + timedelta(days // 2)
    found: dict[str, dict[str, int]] = {str(last - timedelta(back)): {} for back in reversed(range(days))}
    query = """SELECT day, topic, sum(articles) FROM daily_counts
        WHERE day BETWEEN ? AND ? AND ? IN ('', topic) AND ? IN ('', outlet) GROUP BY day, topic"""
    for day, topic, articles in database.execute(query, (min(found), str(last), wanted.topic, wanted.outlet)):
        found[day][topic] = articles
    return found


def _page(database: Database, conditions: list[str], values: Row, key: str, after: str, size: int) -> Page:
    beyond, order = (">", "ASC") if key == "confidence" else ("<", "DESC")
    if after:
        values["key"], values["id"] = _place(after, key)
        conditions.append(f"{key} {beyond}= :key AND ({key} {beyond} :key OR id {beyond} :id)")
    query = f"SELECT {_FIELDS} FROM articles WHERE {' AND '.join(conditions)} ORDER BY {key} {order}, id {order}"
    return _cut(database.execute(f"{query} LIMIT {size + 1}", values).fetchall(), key, size)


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
    return dict(zip(row.keys(), row, strict=True), alternatives=parse_json(row["alternatives"]))
