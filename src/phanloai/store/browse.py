"""Reading the archive a page at a time. Each page starts where the last one ended (keyset pagination)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from phanloai.errors import InputError
from phanloai.json_text import parse_json
from phanloai.query import parse_query
from phanloai.store.archive import Database, Row
from phanloai.store.article_subjects import HAS_SUBJECT, SUBJECTS_OF_ARTICLE
from phanloai.store.counts import Counts
from phanloai.store.filter import IS_IN_DAYS, Filter
from phanloai.store.search import searching
from phanloai.store.search_results import results
from phanloai.store.second_topic import ALSO, RUNNER_UP_IS_SECOND_TOPIC
from phanloai.store.sql import IN_LIST, json_list
from phanloai.store.topics import define_outlet_label

_DISPUTED = "feed_topic <> predicted AND outlet_label(feed_topic, model) IS NOT predicted"
_ORIGINALS_CORRECTION = "SELECT correction FROM articles AS original WHERE original.id = articles.copy_of"
QUEUES = {
    "doubtful": ("correction IS NULL AND confidence IS NOT NULL AND +copy_of IS NULL", "confidence"),
    "disputed": (f"correction IS NULL AND {_DISPUTED} AND +copy_of IS NULL", "dated"),
    "corrected": (f"correction IS NOT NULL AND correction IS NOT ({_ORIGINALS_CORRECTION})", "corrected"),
}
"""What there is to review: each queue's condition, and the column that orders it."""

_IS_SECOND = f"runner_up = :topic AND {RUNNER_UP_IS_SECOND_TOPIC}"
LARGEST_ID = 2**63 - 1
_FIELDS = f"""id, url, outlet, articles.title, articles.lead, published, added, dated, day, source, note, copy_of,
    story, feed_topic, topic, predicted, confidence, alternatives, reason, model, correction, corrected,
    {SUBJECTS_OF_ARTICLE} AS subjects, {ALSO} AS also"""


class Page(NamedTuple):
    articles: list[Row]
    """In a list by story, each has the `others` of its story that match the filter, the newest first."""
    next: str | None
    """What to give as `after` for the following page, if there is one."""
    counts: Counts | None = None
    """For a search: the counts of all its matches."""


def listed(database: Database, wanted: Filter, after: str = "", size: int = 30) -> Page:
    """The newest articles. Reprints are only in a search and in their outlet's list. Raises QueryError."""
    if not wanted.search:
        return _newest(database, wanted, after, size)
    query, place = parse_query(wanted.search), _place(after, "dated") if after else None
    with searching(database):
        rows, counts = results(database, query, wanted, place, size + 1)
        found = {one["id"]: one for one in numbered(database, [number for row in rows for number in row])}
    articles = [found[first] | {"others": [found[one] for one in others]} for first, *others in rows if first in found]
    return _cut(articles, "dated", size)._replace(counts=counts)


def to_review(database: Database, queue: str, after: str = "", size: int = 20) -> Page:
    condition, key = QUEUES[queue]
    define_outlet_label(database)
    values: Row = {}
    query = f"SELECT {_FIELDS} FROM articles WHERE {_following([condition], values, key, 'id', after, size)}"
    return _cut(list(map(_unpacked, database.execute(query, values))), key, size)


def article(database: Database, number: int) -> Row | None:
    """One article, with its `text` and the `copies` that reprint it."""
    query = f"SELECT {_FIELDS}, coalesce(text, '') AS text FROM articles LEFT JOIN bodies ON article = id WHERE id = ?"
    row = database.execute(query, (min(number, LARGEST_ID),)).fetchone()
    if row is None:
        return None
    copies = database.execute("SELECT id, outlet FROM articles WHERE copy_of = ? ORDER BY id LIMIT 20", (number,))
    return _unpacked(row) | {"copies": list(map(dict, copies))}


def rest_of_story(database: Database, article: Row) -> list[Row]:
    """The other articles of its story, the earliest first."""
    query = f"SELECT {_FIELDS} FROM articles WHERE story = ? AND id <> ? ORDER BY dated, id"
    return list(map(_unpacked, database.execute(query, (article["story"], article["id"]))))


def numbered(database: Database, numbers: Sequence[int]) -> list[Row]:
    """The articles with these ids, in that order. Unknown ids are skipped."""
    query = f"SELECT {_FIELDS} FROM articles WHERE id {IN_LIST}"
    found = {row["id"]: _unpacked(row) for row in database.execute(query, (json_list(numbers),))}
    return [found[number] for number in numbers if number in found]


def is_empty(database: Database) -> bool:
    return database.execute("SELECT 1 FROM articles LIMIT 1").fetchone() is None


def _newest(database: Database, wanted: Filter, after: str, size: int) -> Page:
    """Takes a page by first topic and perhaps one by second topic, each along an index, and keeps the newest."""
    values = wanted.parameters()
    conditions = _outlet_and_day(wanted, is_original="NOT is_copy" if wanted.subject else "NOT +copy_of IS NOT NULL")

    def page_of(source: str, number: str, *own: str) -> str:
        is_first = [_is_newest_of_story(wanted, f"listed.{number}")] if wanted.by_story else []
        chosen = _following([*conditions, *own, *is_first], values, "dated", number, after, size)
        return f"SELECT * FROM (SELECT {number} AS number, dated FROM {source} WHERE {chosen})"

    has_topic = ["topic = :topic"] if wanted.topic else []
    if wanted.subject:
        of_subject = "article_subjects AS listed", "article", "subject = :subject"
        first, second = page_of(*of_subject, *has_topic), page_of(*of_subject, _IS_SECOND)
    else:
        first = page_of("articles AS listed", "id", *has_topic)
        second = page_of("articles AS listed INDEXED BY articles_by_runner_up", "id", _IS_SECOND)
    pages = f"{first} UNION ALL {second}" if wanted.topic and wanted.also else first
    newest = f"SELECT number FROM ({pages}) ORDER BY dated DESC, number DESC LIMIT {size + 1}"
    query = f"SELECT {_FIELDS} FROM articles WHERE id IN ({newest}) ORDER BY +dated DESC, id DESC"
    page = _cut(list(map(_unpacked, database.execute(query, values))), "dated", size)
    others = f"SELECT {_FIELDS} {_of_story(wanted, ':story')} AND id <> :first ORDER BY dated DESC, id DESC"
    for one in page.articles:
        own = database.execute(others, values | {"story": one["story"], "first": one["id"]}) if wanted.by_story else ()
        one["others"] = list(map(_unpacked, own))
    return page


def _outlet_and_day(wanted: Filter, is_original: str) -> list[str]:
    """The filter's SQL conditions on outlet and day. Only an outlet's own list has reprints."""
    return ["outlet = :outlet" if wanted.outlet else is_original, *[IS_IN_DAYS] * bool(wanted.day)]


def _of_story(wanted: Filter, story: str) -> str:
    """FROM and WHERE of a query for the articles of a story that match the filter."""
    conditions = _outlet_and_day(wanted, is_original="copy_of IS NULL")
    if wanted.topic:
        conditions.append(f"(topic = :topic OR {_IS_SECOND})" if wanted.also else "topic = :topic")
    if wanted.subject:
        conditions.append(HAS_SUBJECT.format(":subject"))
    return f"FROM articles INDEXED BY articles_by_story WHERE story = {story} AND {' AND '.join(conditions)}"


def _is_newest_of_story(wanted: Filter, number: str) -> str:
    """A story's row is where its newest article is, so no page needs to know what earlier pages showed."""
    story = f"(SELECT story FROM articles WHERE id = {number})"
    return f"NOT EXISTS (SELECT 1 {_of_story(wanted, story)} AND (dated, id) > (listed.dated, {number}))"


def _following(conditions: list[str], values: Row, key: str, number: str, after: str, size: int) -> str:
    """The end of a query for one row more than a page, ordered by the columns `key` and `number`. Adds to `values`."""
    beyond, order = (">", "ASC") if key == "confidence" else ("<", "DESC")
    if after:
        values["key"], values["id"] = _place(after, key)
        conditions = [*conditions, f"{key} {beyond}= :key AND ({key} {beyond} :key OR {number} {beyond} :id)"]
    return f"{' AND '.join(conditions)} ORDER BY {key} {order}, {number} {order} LIMIT {size + 1}"


def _cut(found: list[Row], key: str, size: int) -> Page:
    following = f"{found[size - 1][key]}_{found[size - 1]['id']}" if len(found) > size else None
    return Page(found[:size], following)


def _place(after: str, key: str) -> tuple[str | float, int]:
    value, _, number = after.rpartition("_")
    try:
        return float(value) if key == "confidence" else value, max(0, min(int(number), LARGEST_ID))
    except ValueError:
        raise InputError(
            "`after` is not a place in this list. Give the `next` of the page before.",
            vietnamese="Địa chỉ này không trỏ tới chỗ nào trong danh sách. Hãy mở lại danh sách từ đầu.",
        ) from None


def _unpacked(row: Any) -> Row:
    lists = {name: parse_json(row[name]) for name in ("alternatives", "subjects", "also")}
    return dict(zip(row.keys(), row, strict=True), **lists)
