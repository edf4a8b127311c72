"""The archive's subjects: those of the models that labelled it, and the users' own. Writers hold a transaction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import msgspec

from phanloai.errors import InputError
from phanloai.json_text import parse_json
from phanloai.limits import SUBJECTS
from phanloai.model.subject import Subject
from phanloai.store.archive import Database, column, mapping
from phanloai.store.article_subjects import store_subjects
from phanloai.store.sql import json_list
from phanloai.store.texts import newest_article
from phanloai.strings import short, some_of
from phanloai.topics import TopicRegistry

Scorers: TypeAlias = tuple[tuple[str, str], ...]
"""Subjects' labels, each with its scorers still as JSON: cheap to read, to compare and to cache by."""

Changes: TypeAlias = tuple[tuple[str, str | None, str | None], ...]
"""Each subject that users defined, renamed or removed: its label, its name unless it was removed, and their scorers."""

_IS_KNOWN = """(own_scorers IS NOT NULL OR model_scorers IS NOT NULL
    OR EXISTS (SELECT 1 FROM article_subjects WHERE subject = label)) AND NOT removed"""
"""The subject of an earlier model is known while articles have it."""


@dataclass(frozen=True)
class StoredSubject:
    """One that `is_own` was defined by a user, and any other by a model. `articles` leaves out reprints.

    One that `is_provisional` had little to learn from, and a later run learns it again.
    """

    label: str
    name: str
    is_own: bool
    words: tuple[str, ...]
    phrases: tuple[str, ...]
    articles: int
    is_applied: bool
    is_provisional: bool


def all_subjects(database: Database) -> dict[str, StoredSubject]:
    """By label, the users' own first."""
    query = f"""SELECT label, name, own_scorers IS NOT NULL AS is_own, words, phrases, unscored_up_to, learn_again_at,
            (SELECT coalesce(sum(articles), 0) FROM subject_totals WHERE subject = label)
        FROM subjects WHERE {_IS_KNOWN} ORDER BY is_own DESC, rowid"""
    return {
        label: StoredSubject(label, name, bool(is_own), _tuple(words), _tuple(phrases), count, not due, bool(again))
        for label, name, is_own, words, phrases, due, again, count in database.execute(query)
    }


def subject_registry(database: Database) -> TopicRegistry:
    """Subjects are found by their labels and names, just as topics are."""
    query = f"SELECT label, name FROM subjects WHERE {_IS_KNOWN} ORDER BY own_scorers IS NULL, rowid"
    return TopicRegistry((), mapping(database, query))


def own_subjects(database: Database) -> list[str]:
    """The labels of those that users defined."""
    return column(database, "SELECT label FROM subjects WHERE own_scorers IS NOT NULL")


def users_changes(database: Database) -> Changes:
    query = """SELECT label, iif(removed, NULL, own_name), own_scorers FROM subjects
        WHERE own_name IS NOT NULL OR removed ORDER BY rowid"""
    return tuple(map(tuple, database.execute(query)))


def find_subject(database: Database, typed: str) -> str:
    """The label of the subject that was typed. Raises InputError."""
    known = subject_registry(database)
    if label := known.find(typed):
        return label
    raise InputError(
        f"The archive has no subject {short(typed)!r}. It has: {some_of(known, 40) or 'none yet'}.",
        vietnamese=f"Kho không còn đề tài “{short(typed)}”. Hãy mở lại trang “Chủ đề”.",
        on_page=f"The archive no longer has the subject “{short(typed)}”. Open “Topics” again.",
    )


def examples_of(database: Database, label: str) -> dict[str, bool]:
    """The texts that a definitions file gave, and whether each has the subject."""
    query = "SELECT text, has FROM subject_examples WHERE subject = ? ORDER BY rowid"
    return {text: bool(has) for text, has in database.execute(query, (label,))}


def scorers_in_use(database: Database, unscored_from: int = 0) -> Scorers:
    """With `unscored_from`, only of the subjects that have yet to be applied to that article."""
    query = "SELECT label, scorers FROM subjects WHERE scorers IS NOT NULL AND unscored_up_to >= ? ORDER BY rowid"
    return tuple(map(tuple, database.execute(query, (unscored_from,))))


def decode_scorers(stored: str | None) -> list[Subject]:
    return msgspec.json.decode(stored or "[]", type=list[Subject])


def last_unscored(database: Database) -> int:
    """The latest article that some subject has yet to be applied to, or 0."""
    return database.execute("SELECT coalesce(max(unscored_up_to), 0) FROM subjects").fetchone()[0]


def note_scored(database: Database, first: int) -> None:
    """Every subject has now been applied to the articles from `first` on."""
    database.execute("UPDATE subjects SET unscored_up_to = ?1 - 1 WHERE unscored_up_to >= ?1", (first,))


def to_learn_again(database: Database) -> list[str]:
    return column(database, "SELECT label FROM subjects WHERE learn_again_at <= ?", newest_article(database))


def note_model_subjects(database: Database, subjects: Iterable[Subject]) -> None:
    """These are the subjects of the model that labels from now on."""
    database.execute("UPDATE subjects SET model_scorers = NULL")
    upsert = """INSERT INTO subjects (label, model_name, model_scorers) VALUES (?1, ?2, ?3)
        ON CONFLICT (label) DO UPDATE SET model_name = ?2, model_scorers = ?3"""
    database.executemany(upsert, ((one.label, one.name, json_list([one])) for one in subjects))


def define(
    database: Database, subject: Subject, words: Sequence[str], phrases: Sequence[str], examples: dict[str, bool]
) -> None:
    """Add or replace a user's subject, whose marks stay. `set_scorer` completes it."""
    upsert = """INSERT INTO subjects (label, own_name, words, phrases) VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT (label) DO UPDATE SET own_name = ?2, words = ?3, phrases = ?4, removed = 0"""
    database.execute(upsert, (subject.label, subject.name, json_list(words), json_list(phrases)))
    database.execute("DELETE FROM subject_examples WHERE subject = ?", (subject.label,))
    rows = ((subject.label, has, text) for text, has in examples.items())
    database.executemany("INSERT INTO subject_examples VALUES (?, ?, ?)", rows)


def set_scorer(database: Database, subject: Subject, learn_again_at: int | None) -> None:
    """If it differs from the one before, it is due to be applied to every stored article."""
    update = """UPDATE subjects SET own_scorers = ?1, learn_again_at = ?2,
        unscored_up_to = iif(own_scorers IS ?1, unscored_up_to, ?3) WHERE label = ?4"""
    database.execute(update, (json_list([subject]), learn_again_at, newest_article(database), subject.label))
    if database.execute("SELECT total(json_array_length(scorers)) FROM subjects").fetchone()[0] > SUBJECTS:
        raise InputError(
            f"An archive can have {SUBJECTS:,} subjects, including its model's. Remove some first.",
            vietnamese=f"Một kho có tối đa {SUBJECTS} đề tài, kể cả đề tài của mô hình. Hãy xóa bớt trước.",
        )


def rename(database: Database, label: str, name: str) -> None:
    database.execute("UPDATE subjects SET own_name = ? WHERE label = ?", (name, label))


def remove(database: Database, label: str) -> None:
    """Where a user's subject replaced the model's, that one comes back. Any other stays away."""
    subject = _row(database, label)
    comes_back = bool(subject["own_scorers"] and subject["model_scorers"])
    _clear(database, label, subject, removed=not comes_back)


def merge(database: Database, label: str, into: str) -> None:
    """`into` takes over the scorers, definition, marks and articles of both.

    A "no" mark is dropped where the other subject has the article.
    """
    gone, kept = _row(database, label), _row(database, into)
    words, phrases = (list(dict.fromkeys(_tuple(kept[key]) + _tuple(gone[key]))) for key in ("words", "phrases"))
    scorers = decode_scorers(kept["scorers"]) + decode_scorers(gone["scorers"])
    unscored = max(kept["unscored_up_to"], gone["unscored_up_to"])
    is_learnt = any(one.weights for one in scorers)  # learning the two as one could lose articles
    again = None if is_learnt else gone["learn_again_at"] or kept["learn_again_at"]
    update = """UPDATE subjects SET own_name = name, own_scorers = ?, words = ?, phrases = ?, unscored_up_to = ?,
        learn_again_at = ? WHERE label = ?"""
    database.execute(update, (json_list(scorers), json_list(words), json_list(phrases), unscored, again, into))
    both = (label, into)
    overruled = """DELETE FROM marks WHERE subject IN (?1, ?2) AND NOT has
        AND EXISTS (SELECT 1 FROM article_subjects WHERE article = marks.article AND subject IN (?1, ?2))"""
    database.execute(overruled, both)
    for table in ("marks", "subject_examples"):
        database.execute(f"UPDATE OR IGNORE {table} SET subject = ?2 WHERE subject = ?1", both)
    articles = column(database, "SELECT article FROM article_subjects WHERE subject = ?", label)
    store_subjects(database, dict.fromkeys(articles, (into,)), scored=())
    _clear(database, label, gone, removed=True)


def _clear(database: Database, label: str, subject: Any, removed: bool) -> None:
    """Delete all that users gave to a subject, and its articles. What a model gave is kept, to know it again."""
    database.execute("DELETE FROM article_subjects WHERE subject = ?", (label,))
    database.execute("DELETE FROM subjects WHERE label = ?", (label,))
    if subject["model_name"] is not None:
        insert = (
            "INSERT INTO subjects (label, model_name, model_scorers, removed, unscored_up_to) VALUES (?, ?, ?, ?, ?)"
        )
        unscored = 0 if removed else newest_article(database)
        database.execute(insert, (label, subject["model_name"], subject["model_scorers"], removed, unscored))


def _row(database: Database, label: str) -> Any:
    return database.execute("SELECT * FROM subjects WHERE label = ?", (label,)).fetchone()


def _tuple(stored: str) -> tuple[str, ...]:
    return tuple(parse_json(stored))
