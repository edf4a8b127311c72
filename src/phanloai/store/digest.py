"""The articles of a digest, each with its reprints in `copies`."""

import os
from pathlib import Path

from phanloai.json_text import parse_json
from phanloai.store.archive import Database, Row, column, rows
from phanloai.store.article_subjects import SUBJECTS_OF_ARTICLE
from phanloai.times import stamp


def latest_edition(database: Database, hours: float) -> list[Row]:
    """Those of the last run that labelled anything, and of the runs just before it that ended within `hours` of it."""
    ends = """SELECT id, julianday(coalesce(finished, :now)) * 24 AS ended FROM runs
        WHERE id <= (SELECT max(labelled_run) FROM articles)"""
    before_edition = f"""WITH ends AS ({ends}) SELECT coalesce(max(id), 0) FROM ends
        WHERE abs(ended - (SELECT ended FROM ends ORDER BY id DESC LIMIT 1)) > :hours"""
    (run,) = database.execute(before_edition, {"now": stamp(), "hours": hours}).fetchone()
    return _articles(database, "labelled_run > ? ORDER BY +dated DESC, id DESC", run)


def latest_of_topic(database: Database, label: str, count: int) -> list[Row]:
    return _articles(database, "topic = ? ORDER BY dated DESC LIMIT ?", label, count)


def latest_of_subject(database: Database, label: str, count: int) -> list[Row]:
    latest = "SELECT article FROM article_subjects WHERE subject = ? AND NOT is_copy ORDER BY dated DESC LIMIT ?"
    return _articles(database, f"id IN ({latest}) ORDER BY +dated DESC, id DESC", label, count)


def note_folder(database: Database, archive: Path, folder: Path | None) -> None:
    """Remember where a run wrote the digest. None is the default place."""
    database.execute("DELETE FROM digest_folders")
    if folder:
        database.execute("INSERT INTO digest_folders VALUES (?, ?)", (bytes(archive.resolve()), bytes(folder)))


def last_folder(database: Database, archive: Path) -> str | None:
    """None also for a copy of the archive that noted one."""
    folders = column(database, "SELECT folder FROM digest_folders WHERE archive = ?", bytes(archive.resolve()))
    return next(map(os.fsdecode, folders), None)


def labels_ever_used(database: Database) -> list[str]:
    return column(database, "SELECT DISTINCT topic FROM totals ORDER BY 1")


def _articles(database: Database, condition: str, *values: object) -> list[Row]:
    shown = f"""SELECT id, url, outlet, title, lead, dated, added, topic, entry_id,
        {SUBJECTS_OF_ARTICLE} AS subjects FROM articles"""
    copies = "SELECT outlet, min(url) AS url FROM articles WHERE copy_of = ? GROUP BY outlet"
    articles = rows(database, f"{shown} WHERE copy_of IS NULL AND url IS NOT NULL AND {condition}", *values)
    return [
        article | {"copies": rows(database, copies, article["id"]), "subjects": parse_json(article["subjects"])}
        for article in articles
    ]
