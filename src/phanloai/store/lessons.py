"""What the archive can teach, and what each model has already learnt from it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from phanloai.sources.article import Article
from phanloai.store.archive import Database


@dataclass(slots=True)
class Story:
    """An article with its reprints and exact copies, which count as one. The first of `articles` is the one read.

    `topic` is the latest correction to any of them, or else the first outlet's topic. It is never a prediction.
    """

    dated: str
    articles: list[int] = field(default_factory=list)
    topic: str | None = None
    corrected: str | None = None


def stories(database: Database) -> list[Story]:
    """Every story that has a text, oldest first, with a topic or without."""
    found: list[Story] = []
    story_of: dict[int | bytes, Story] = {}
    for row in database.execute(
        """SELECT id, copy_of, dated, feed_topic, correction, coalesce(corrected, added) AS corrected,
            CAST(iif(length(CAST(text AS BLOB)) > 200, text, title || lead || text) AS BLOB) AS content
        FROM articles JOIN bodies ON article = id ORDER BY id"""
    ):
        digest = hashlib.sha256(row["content"]).digest()
        story = story_of.get(row["copy_of"]) or story_of.get(digest)
        if story is None:
            found.append(story := Story(row["dated"]))
        story_of[row["id"]] = story_of[digest] = story
        story.articles.append(row["id"])
        if row["correction"] and row["corrected"] >= (story.corrected or ""):
            story.topic, story.corrected = row["correction"], row["corrected"]
        story.topic = story.topic or row["feed_topic"]
    return sorted(found, key=lambda story: story.dated)


def read(database: Database, some: Iterable[Story]) -> Iterator[Article]:
    """The stories as labelled articles."""
    query = "SELECT id, text, title, lead FROM articles JOIN bodies ON article = id WHERE id = ?"
    for story in some:
        yield Article(**database.execute(query, story.articles[:1]).fetchone(), label=story.topic)


def learnt(database: Database, models: Sequence[str]) -> dict[str, dict[int, str]]:
    """For each of these models, the articles that its own update added, and under which topic."""
    lessons: dict[str, dict[int, str]] = {model: {} for model in models}
    query = "SELECT article, model, topic FROM lessons WHERE model IN (SELECT value FROM json_each(?))"
    for article, model, topic in database.execute(query, (json.dumps(models),)):
        lessons[model][article] = topic
    return lessons


def record(database: Database, model: str, some: Iterable[Story]) -> None:
    """Every copy is recorded, so that a story stays learnt when its first article is pruned."""
    rows = ((model, story.topic, article) for story in some for article in story.articles)
    database.executemany("INSERT OR IGNORE INTO lessons SELECT id, ?, ? FROM articles WHERE id = ?", rows)


def own_topics(database: Database) -> dict[str, str]:
    """The label of each topic that users added, by its name."""
    return dict(map(tuple, database.execute("SELECT name, label FROM topics")))
