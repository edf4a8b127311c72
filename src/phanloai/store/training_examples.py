"""What the archive can teach, and what each model has already learnt from it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from phanloai.sources.article import Article
from phanloai.store.archive import Database
from phanloai.store.sql import IN_LIST, json_list


@dataclass(slots=True, eq=False)
class Example:
    """An article with its reprints and exact copies, which count as one. The first of `articles` is the one read.

    `topic` is the latest correction to any of them, or else the first outlet's topic. It is never a prediction.
    """

    dated: str
    outlet: str = ""
    """The one that gave `topic`, unless that is a correction."""
    articles: list[int] = field(default_factory=list)
    topic: str | None = None
    corrected: str | None = None


def read_examples(database: Database) -> list[Example]:
    """Every example that has a text, oldest first, with a topic or without."""
    found: list[Example] = []
    example_of: dict[int | bytes, Example] = {}
    for row in database.execute(
        """SELECT id, copy_of, dated, outlet, feed_topic, correction, coalesce(corrected, added) AS corrected,
            CAST(iif(length(CAST(text AS BLOB)) > 200, text, title || lead || text) AS BLOB) AS content
        FROM articles JOIN bodies ON article = id ORDER BY copy_of IS NOT NULL, id"""
    ):
        digest = hashlib.sha256(row["content"]).digest()
        example = example_of.get(row["copy_of"]) or example_of.get(digest)
        if example is None:
            found.append(example := Example(row["dated"]))
        example_of[row["id"]] = example_of[digest] = example
        example.articles.append(row["id"])
        if row["correction"] and row["corrected"] >= (example.corrected or ""):
            example.topic, example.corrected = row["correction"], row["corrected"]
        if not example.topic:
            example.topic, example.outlet = row["feed_topic"], row["outlet"]
    return sorted(found, key=lambda example: example.dated)


def as_articles(database: Database, examples: Iterable[Example]) -> Iterator[Article]:
    """The examples as labelled articles."""
    query = "SELECT id, text, title, lead FROM articles JOIN bodies ON article = id WHERE id = ?"
    for example in examples:
        yield Article(**database.execute(query, example.articles[:1]).fetchone(), label=example.topic)


def texts_of(database: Database, examples: Iterable[Example]) -> Iterator[str]:
    return (article.full_text for article in as_articles(database, examples))


def learnt(database: Database, models: Sequence[str]) -> dict[str, dict[int, str]]:
    """For each of these models, the articles that its own update added, and under which topic."""
    added: dict[str, dict[int, str]] = {model: {} for model in models}
    query = f"SELECT article, model, topic FROM lessons WHERE model {IN_LIST}"
    for article, model, topic in database.execute(query, (json_list(models),)):
        added[model][article] = topic
    return added


def record(database: Database, model: str, examples: Iterable[Example]) -> None:
    """Every copy is recorded, so that an example stays learnt when its first article is pruned."""
    rows = ((model, example.topic, article) for example in examples for article in example.articles)
    database.executemany("INSERT OR IGNORE INTO lessons SELECT id, ?, ? FROM articles WHERE id = ?", rows)
