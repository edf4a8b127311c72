"""Predictions, and the corrections that people store beside them."""

from collections.abc import Sequence
from typing import cast

from phanloai.errors import InputError
from phanloai.json_text import to_json
from phanloai.model.prediction import Prediction
from phanloai.sources.article import Article
from phanloai.store.archive import Database, column, transaction
from phanloai.store.article_subjects import store_subjects
from phanloai.store.reprints import WITH_REPRINTS
from phanloai.store.texts import BATCH, articles_where
from phanloai.times import stamp


def to_label(database: Database, after: int, unless_by: str | None = None) -> list[Article]:
    """The next batch of unlabelled articles. With `unless_by`, also of those that another model labelled."""
    condition, values = ("model IS NULL", []) if unless_by is None else ("model IS NOT ?", [unless_by])
    return articles_where(database, f"{condition} AND id > ? ORDER BY id LIMIT {BATCH}", *values, after)


def store_predictions(
    database: Database, fingerprint: str, run: int | None, labelled: Sequence[tuple[Article, Prediction]]
) -> int:
    """Store a batch in the caller's transaction, and count the predictions that it changed. Corrections stay."""
    rows = [
        {
            **prediction._asdict(),
            "alternatives": to_json([each._asdict() for each in prediction.alternatives]).decode(),
            "id": article.id,
            "model": fingerprint,
            "run": run,
        }
        for article, prediction in labelled
    ]
    changing = "SELECT count(*) FROM articles WHERE id = :id AND predicted IS NOT :topic AND predicted IS NOT NULL"
    changed = sum(database.execute(changing, row).fetchone()[0] for row in rows)
    database.executemany(
        """UPDATE articles SET predicted = :topic, confidence = :confidence, alternatives = :alternatives,
            reason = :reason, model = :model, labelled_run = iif(backfilled, NULL, coalesce(labelled_run, :run, run))
            WHERE id = :id""",
        rows,
    )
    store_subjects(database, {int(article.id): prediction.subjects for article, prediction in labelled})
    return changed


def correct(database: Database, article: int, topic: str | None) -> None:
    """Set a person's topic for an article and its reprints. It wins over every prediction; None takes it back."""
    update = f"UPDATE articles SET correction = :topic, corrected = :now WHERE {WITH_REPRINTS}"
    if not database.execute(update, {"topic": topic, "now": topic and stamp(), "article": article}).rowcount:
        raise InputError(f"The archive has no article {article}.", vietnamese=f"Kho không có bài số {article}.")


def add_pasted(database: Database, title: str, text: str, topic: str | None = None, *, once: bool = False) -> int:
    """Store an article that has no address, and return its id. The next run labels it.

    With `once`, a text that was pasted before is left as it is, and its id returned.
    """
    same = (
        "SELECT id FROM articles JOIN bodies ON article = id WHERE (outlet, source, title, text) = ('', 'pasted', ?, ?)"
    )
    with transaction(database):
        if once and (earlier := column(database, same, title, text)):
            return earlier[0]
        insert = "INSERT INTO articles (title, added, source) VALUES (?, ?, 'pasted')"
        article = cast(int, database.execute(insert, (title, stamp())).lastrowid)
        database.execute("INSERT INTO bodies VALUES (?, ?)", (article, text))
        correct(database, article, topic)
    return article


def remove_pasted(database: Database, article: int) -> None:
    """Take back `add_pasted`, leaving nothing of its text. An article from a feed cannot be removed this way."""
    with transaction(database):
        database.execute("DELETE FROM marks WHERE article = ?", (article,))
        if not database.execute("DELETE FROM articles WHERE id = ? AND source = 'pasted'", (article,)).rowcount:
            raise InputError(
                f"The archive has no pasted article {article}.",
                vietnamese=f"Bài số {article} không phải bài tự dán, nên không xóa được.",
            )
