"""Which article is in which story. A story's id is that of one of its first articles, so no id is used twice."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from phanloai.sources.article import Article
from phanloai.store.archive import Database, column, transaction
from phanloai.store.filter import IS_IN_DAYS, span_of_days
from phanloai.store.reprints import WITH_REPRINTS
from phanloai.store.sql import json_list

_TEXTS = "id, substr(text, 1, :characters), title, lead, day FROM articles JOIN bodies ON article = id"


class Member(NamedTuple):
    """`group` is the article's story or, while it has none, the negative id of its original."""

    group: int
    article: Article


def days_to_group(database: Database, articles: Iterable[int]) -> list[date]:
    """The days of those that have a text and no story, in order."""
    query = """SELECT DISTINCT day FROM json_each(?) CROSS JOIN articles ON articles.id = value
        WHERE story IS NULL AND source <> 'pending' ORDER BY 1"""
    return list(map(date.fromisoformat, column(database, query, json_list(articles))))


def ungrouped_near(database: Database, days: Iterable[str], reach: int) -> list[int]:
    """An article with a text and no story, if there is one, from each of these days and the `reach` days before it."""
    near = {date.fromisoformat(day) - timedelta(back) for day in days for back in range(reach + 1)}
    query = f"SELECT id FROM articles WHERE story IS NULL AND source <> 'pending' AND {IS_IN_DAYS} LIMIT 1"
    return [row[0] for day in sorted(near) for row in database.execute(query, span_of_days(day, day))]


def ungrouped(database: Database, first: date, last: date, characters: int) -> list[Member]:
    """The articles of these days that have no story, with the first `characters` of their bodies."""
    query = f"SELECT -coalesce(copy_of, id), {_TEXTS} WHERE story IS NULL AND {IS_IN_DAYS}"
    return _members(database, query, first, last, characters)


def grouped(database: Database, first: date, last: date, characters: int) -> list[Member]:
    """All the articles of the stories that reach into these days."""
    query = f"SELECT story, {_TEXTS} WHERE story IN (SELECT story FROM articles WHERE {IS_IN_DAYS})"
    return _members(database, query, first, last, characters)


def store_stories(database: Database, stories: dict[int, int]) -> None:
    """By article, and for its reprints too. One that another process has given a story meanwhile keeps that."""
    update = f"UPDATE articles SET story = :story WHERE +story IS NULL AND {WITH_REPRINTS}"
    with transaction(database):
        database.executemany(update, ({"article": article, "story": story} for article, story in stories.items()))


def _members(database: Database, query: str, first: date, last: date, characters: int) -> list[Member]:
    found = database.execute(f"{query} ORDER BY +id", span_of_days(first, last) | {"characters": characters})
    return [
        Member(group, Article(number, text, title, lead, date=day)) for group, number, text, title, lead, day in found
    ]
