"""Corrections as pages send them: perhaps late, perhaps twice, and perhaps after someone else has made one."""

from enum import StrEnum
from typing import NamedTuple

from phanloai.store import receipts
from phanloai.store.archive import Database, first_value, transaction
from phanloai.store.labels import correct


class Change(NamedTuple):
    """An empty `topic` removes the correction."""

    article: int
    topic: str
    before: str | None = None
    """The correction that the page showed, or "" for none. With None, the change replaces any."""
    token: str = ""
    """The same each time that this change is sent."""
    undoes: str = ""
    """The token of the change that this one takes back."""


class Outcome(StrEnum):
    STORED = "stored"
    NEEDLESS = "needless"
    """The article already had this topic, or there was nothing to take back."""
    CONFLICT = "conflict"
    """The article has a correction that the page had not shown. That one stays."""


def apply_change(database: Database, change: Change) -> Outcome:
    """A change that comes again does nothing, and has the outcome that it had the first time."""
    with transaction(database):
        if earlier := receipts.answer_to(database, change.token):
            return Outcome(earlier)
        if (outcome := _outcome(database, change)) is Outcome.STORED:
            correct(database, change.article, change.topic or None)
        if change.token:
            receipts.note_correction(database, change.token, outcome)
    return outcome


def _outcome(database: Database, change: Change) -> Outcome:
    stored = first_value(database, "SELECT correction FROM articles WHERE id = ?", change.article) or ""
    if stored == change.topic or (change.undoes and receipts.answer_to(database, change.undoes) != Outcome.STORED):
        return Outcome.NEEDLESS
    return Outcome.STORED if change.before in (None, stored) else Outcome.CONFLICT
