"""The yes or no that a user gives to a subject on an article. It holds for the article's reprints too."""

from phanloai.store.archive import Database
from phanloai.store.article_subjects import obey_marks
from phanloai.store.reprints import with_reprints
from phanloai.store.texts import articles_numbered


def mark(database: Database, label: str, article: int, has: bool | None) -> list[int]:
    """Gives the article and its reprints. None removes the mark: the caller, in a transaction, then scores those."""
    group = with_reprints(database, article)
    database.executemany("DELETE FROM marks WHERE subject = ? AND article = ?", ((label, one) for one in group))
    if has is not None:
        marks = [(label, one.id, has, one.full_text) for one in articles_numbered(database, group)]
        database.executemany("INSERT INTO marks (subject, article, has, text) VALUES (?, ?, ?, ?)", marks)
        obey_marks(database, group)
    return group


def marks_of_subject(database: Database, label: str) -> dict[int, bool]:
    """By article, without reprints, the oldest mark first."""
    query = """SELECT article, has FROM marks CROSS JOIN articles ON articles.id = article
        WHERE subject = ? AND copy_of IS NULL ORDER BY marks.id"""
    return {article: bool(has) for article, has in database.execute(query, (label,))}


def marks_of_article(database: Database, article: int) -> dict[str, bool]:
    query = "SELECT subject, has FROM marks WHERE article = ?"
    return {label: bool(has) for label, has in database.execute(query, (article,))}


def pruned_marks(database: Database, label: str) -> dict[str, bool]:
    """The marks of pruned articles, by the text that each had."""
    query = "SELECT text, has FROM marks WHERE subject = ? AND article IS NULL ORDER BY id"
    return {text: bool(has) for text, has in database.execute(query, (label,))}
