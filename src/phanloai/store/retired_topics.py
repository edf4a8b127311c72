"""The topics that users removed or merged into others, and the articles that were taken from them."""

from collections.abc import Collection

from phanloai.store.archive import Database, mapping
from phanloai.store.second_topic import RUNNER_UP_IS_SECOND_TOPIC
from phanloai.store.sql import json_list

HAS_MOVED_CORRECTION = "id IN (SELECT article FROM moved_articles WHERE was_corrected)"
"""A condition on an article."""

_IS_SECOND = f"json_extract(alternatives, '$[0].topic') = :label AND {RUNNER_UP_IS_SECOND_TOPIC}"
"""Unlike `runner_up`, this also holds for a corrected article, as the correction may be undone."""


def successors(database: Database) -> dict[str, str | None]:
    """For each retired label, the topic that has its articles now, or None if they went to no single topic."""
    merged_into = mapping(database, "SELECT label, merged_into FROM retired_topics ORDER BY rowid")

    def last(label: str | None) -> str | None:
        return last(merged_into[label]) if label in merged_into else label

    return {label: last(label) for label in merged_into}


def retire(database: Database, label: str, target: str | None) -> None:
    """Move the topic's corrections, predictions and places as a second topic to `target`.

    With None, the articles that were predicted to have it wait to be labelled again.
    """
    values = {"label": label, "target": target}
    for statement in (
        "INSERT INTO retired_topics VALUES (:label, :target)",
        f"""INSERT INTO moved_articles SELECT id, :label, correction IS :label, corrected FROM articles
            WHERE :label IN (correction, predicted) OR {_IS_SECOND}""",
        """UPDATE articles SET correction = :target, corrected = iif(:target IS NULL, NULL, corrected)
            WHERE correction = :label""",
        """UPDATE articles SET predicted = :target, model = iif(:target IS NULL, NULL, model)
            WHERE predicted = :label""",
        f"""UPDATE articles SET alternatives = json_set(alternatives, '$[0].topic', :target)
            WHERE :target IS NOT NULL AND {_IS_SECOND}""",
        """UPDATE articles SET alternatives = (
                SELECT json_group_array(json(value)) FROM json_each(alternatives)
                WHERE json_extract(value, '$.topic') NOT IN (:label, coalesce(predicted, ''))
                    AND (key = 0 OR json_extract(value, '$.topic') <> json_extract(alternatives, '$[0].topic'))
            ) WHERE EXISTS (
                SELECT 1 FROM json_each(alternatives)
                WHERE json_extract(value, '$.topic') IN (:label, :target, predicted)
            )""",
        "DELETE FROM daily_counts WHERE topic = :label",
        "DELETE FROM totals WHERE topic = :label",
    ):
        database.execute(statement, values)


def share_moved_corrections(database: Database, articles: Collection[int]) -> None:
    """For articles that proved to be the same text: give all of them the moved corrections that any has."""
    share = """REPLACE INTO moved_articles SELECT value, topic, 1, max(corrected) FROM json_each(?1), moved_articles
        WHERE was_corrected AND article IN (SELECT value FROM json_each(?1)) GROUP BY value, topic"""
    database.execute(share, (json_list(articles),))


def reinstate(database: Database, label: str) -> None:
    """Undo `retire`, but keep the corrections made since. The articles that it moved wait to be labelled again."""
    values = {"label": label, "successor": successors(database)[label]}
    for statement in (
        """UPDATE articles SET correction = :label, corrected = moved.corrected FROM moved_articles AS moved
            WHERE article = id AND moved.topic = :label AND was_corrected AND correction IS :successor""",
        "UPDATE articles SET model = NULL WHERE id IN (SELECT article FROM moved_articles WHERE topic = :label)",
        "DELETE FROM retired_topics WHERE label = :label",
    ):
        database.execute(statement, values)
