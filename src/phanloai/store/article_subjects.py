"""Which article has which subject. A user's mark always wins over the score. The caller holds a transaction."""

from collections.abc import Collection, Iterable, Mapping

from phanloai.json_text import parse_json
from phanloai.store.archive import Database, Row
from phanloai.store.sql import IN_LIST, json_list

SUBJECTS_OF_ARTICLE = """(SELECT json_group_array(subject) FROM
    (SELECT subject FROM article_subjects AS held WHERE held.article = articles.id ORDER BY subject))"""
"""In a query of `articles`: the labels, as JSON."""

HAS_SUBJECT = "EXISTS (SELECT 1 FROM article_subjects AS held WHERE held.article = articles.id AND subject IN ({}))"
"""In a query of `articles`, with the parameters that hold the labels."""


def store_subjects(
    database: Database, found: Mapping[int, Iterable[str]], scored: Collection[str] | None = None
) -> None:
    """Give each article the subjects that were `found` for it. If only some were `scored`, the others stay."""
    articles = (json_list(found),)
    before = set(
        map(tuple, database.execute(f"SELECT article, subject FROM article_subjects WHERE article {IN_LIST}", articles))
    )
    has = {pair: scored is not None and pair[1] not in scored for pair in before}
    has |= {(article, label): True for article, labels in found.items() for label in labels}
    marks = database.execute(f"SELECT article, subject, has FROM marks WHERE article {IN_LIST}", articles)
    has |= {(article, label): marked for article, label, marked in marks}
    after = {pair for pair, holds in has.items() if holds}
    database.executemany("DELETE FROM article_subjects WHERE article = ? AND subject = ?", sorted(before - after))
    insert = """INSERT INTO article_subjects
        SELECT id, ?2, dated, coalesce(topic, ''), outlet, copy_of IS NOT NULL, runner_up, runner_up_confidence, model
        FROM articles WHERE id = ?1"""
    database.executemany(insert, sorted(after - before))


def obey_marks(database: Database, articles: Iterable[int]) -> None:
    store_subjects(database, dict.fromkeys(articles, ()), scored=())


def share_marks(database: Database, articles: Collection[int]) -> None:
    """For articles that proved to be the same text: give all of them the latest mark that any has, per subject."""
    latest = f"SELECT subject, has, text, max(id) FROM marks WHERE article {IN_LIST} GROUP BY subject"
    if marks := database.execute(latest, (json_list(articles),)).fetchall():
        copies = ((article, *mark[:3]) for mark in marks for article in articles)
        database.executemany("REPLACE INTO marks (article, subject, has, text) VALUES (?, ?, ?, ?)", copies)
        obey_marks(database, articles)


def with_parsed_subjects(articles: list[Row]) -> list[Row]:
    """For rows that have SUBJECTS_OF_ARTICLE as `subjects`."""
    return [article | {"subjects": parse_json(article["subjects"])} for article in articles]
