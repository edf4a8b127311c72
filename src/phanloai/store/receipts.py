"""What the reading room answered to recent changes. A browser that lost an answer sends the change again."""

from datetime import timedelta

from phanloai.store.archive import Database, first_value
from phanloai.times import stamp, stamp_in

KEPT_DAYS = 90


def answer_to(database: Database, token: str) -> str | None:
    return first_value(database, "SELECT answer FROM receipts WHERE token = ?", token)


def note_correction(database: Database, token: str, answer: str) -> None:
    """In the transaction that stores the correction."""
    database.execute("DELETE FROM receipts WHERE kind = 'correction' AND added < ?", (stamp_in(-timedelta(KEPT_DAYS)),))
    database.execute("INSERT INTO receipts VALUES (?, 'correction', ?, ?)", (token, answer, stamp()))


def note_edit(database: Database, token: str, answer: str) -> None:
    """Only the latest is kept: whoever sends an earlier form again, after another edit, wants it done again."""
    database.execute("DELETE FROM receipts WHERE kind = 'edit'")
    database.execute("INSERT OR REPLACE INTO receipts VALUES (?, 'edit', ?, ?)", (token, answer, stamp()))
