"""The archive's articles as records, chosen by topic, subject, outlet, day, run and search."""

from collections.abc import Iterator, Sequence
from typing import Any

from phanloai.json_text import parse_json
from phanloai.query import parse_query
from phanloai.store.archive import Database, Row, column, first_value
from phanloai.store.article_subjects import HAS_SUBJECT, SUBJECTS_OF_ARTICLE
from phanloai.store.second_topic import ALSO, RUNNER_UP_IS_SECOND_TOPIC
from phanloai.store.sql import IN_LIST, json_list

_LABEL = "coalesce(correction, feed_topic)"
_TOPIC = "coalesce(topic, feed_topic)"
_RECORD = f"""id, url, title, lead, text, published, topic, iif(correction IS NULL, confidence, 1.0) AS confidence,
    feed_topic, {_LABEL} AS label, predicted, model, outlet, source, note, copy_of, run,
    (SELECT json_group_array(url) FROM article_feeds JOIN feeds ON id = feed WHERE article = articles.id) AS feeds,
    {SUBJECTS_OF_ARTICLE} AS subjects, {ALSO} AS also, story"""
_LISTS = ("feeds", "subjects", "also")


def stored_topics(database: Database, outlet_labels: bool) -> list[str]:
    """The spellings that `records` compares its `topics` with."""
    return column(database, f"SELECT DISTINCT {_LABEL if outlet_labels else _TOPIC} FROM articles ORDER BY 1")


def stored_outlets(database: Database) -> list[str]:
    return column(database, "SELECT DISTINCT outlet FROM articles ORDER BY 1")


def time_of(database: Database, article: int) -> str | None:
    """When it was published or, failing that, stored: what its `day` goes by."""
    return first_value(database, "SELECT dated FROM articles WHERE id = ?", article)


def records(
    database: Database, topics: Sequence[str], outlets: Sequence[str], copies: bool, outlet_labels: bool, **bounds: Any
) -> Iterator[Row]:
    """In the order of storing. The arguments are the fields of a `Selection`, each spelt as it is stored.

    `ids` are some of the articles that these select, to give just those.
    """
    since, until, run, subjects = bounds["since"], bounds["until"], bounds["run"], bounds["subjects"]
    ids = bounds.get("ids")
    if ids is None and bounds["search"] is not None:
        ids = _matches(database, bounds["search"])
    among = f"IN ({', '.join('?' * len(topics))})"
    first, second = (
        f"{_LABEL if outlet_labels else _TOPIC} {among}",
        f"runner_up {among} AND {RUNNER_UP_IS_SECOND_TOPIC}",
    )
    wanted: list[tuple[object, str, Sequence[object]]] = [
        (topics, f"({first} OR {second})", [*topics, *topics]) if bounds["also"] else (topics, first, topics),
        (subjects, HAS_SUBJECT.format(", ".join("?" * len(subjects))), subjects),
        (outlets, f"outlet IN ({', '.join('?' * len(outlets))})", outlets),
        (since, "day >= ?", [since and since.isoformat()]),
        (until, "day <= ?", [until and until.isoformat()]),
        (run, "run = ?", [run]),
        (ids is not None, f"id {IN_LIST}", [] if ids is None else [json_list(ids)]),
        (not copies, "copy_of IS NULL", []),
        (outlet_labels, f"{_LABEL} IS NOT NULL", []),
    ]
    conditions = "".join(f" AND {condition}" for given, condition, _ in wanted if given)
    query = f"SELECT {_RECORD} FROM articles JOIN bodies ON article = id {conditions} ORDER BY id"
    rows = database.execute(query, [value for given, _, values in wanted if given for value in values])
    names = [name for name, *_ in rows.description]
    for row in rows:
        yield dict(zip(names, row, strict=True), **{name: parse_json(row[name]) for name in _LISTS})


def _matches(database: Database, typed: str) -> list[int]:
    from phanloai.store.search import matching, searching  # numba is slow to import

    with searching(database):
        return matching(database, parse_query(typed)).tolist()
