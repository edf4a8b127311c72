"""The entries of the digest's Atom feeds, and where the digest is."""

import os
from pathlib import Path

from phanloai.store.archive import Database, Row, column, rows
from phanloai.store.article_subjects import SUBJECTS_OF_ARTICLE, with_parsed_subjects
from phanloai.store.sql import IN_LIST, json_list


def entries_of(database: Database, articles: list[int]) -> list[Row]:
    return _articles(database, f"id {IN_LIST} ORDER BY +dated DESC, id DESC", json_list(articles))


def latest_of_topic(database: Database, label: str, count: int) -> list[Row]:
    return _articles(database, "topic = ? AND NOT backfilled ORDER BY dated DESC LIMIT ?", label, count)


def latest_of_subject(database: Database, label: str, count: int) -> list[Row]:
    latest = """SELECT article FROM article_subjects WHERE subject = ? AND NOT is_copy
        AND NOT (SELECT backfilled FROM articles WHERE id = article) ORDER BY dated DESC LIMIT ?"""
    return _articles(database, f"id IN ({latest}) ORDER BY +dated DESC, id DESC", label, count)


def note_folder(database: Database, archive: Path, folder: Path | None) -> None:
    """Remember where a run wrote the digest. None is the default place."""
    database.execute("DELETE FROM digest_folders")
    if folder:
        database.execute("INSERT INTO digest_folders VALUES (?, ?)", (bytes(archive.resolve()), bytes(folder)))


def last_folder(database: Database, archive: Path) -> str | None:
    """The folder that `note_folder` stored. None for the default place, and in a copy of the archive."""
    folders = column(database, "SELECT folder FROM digest_folders WHERE archive = ?", bytes(archive.resolve()))
    return next(map(os.fsdecode, folders), None)


def labels_ever_used(database: Database) -> list[str]:
    return column(database, "SELECT DISTINCT topic FROM totals ORDER BY 1")


def _articles(database: Database, condition: str, *values: object) -> list[Row]:
    shown = f"""SELECT id, url, outlet, title, lead, dated, added, topic, entry_id,
        {SUBJECTS_OF_ARTICLE} AS subjects FROM articles"""
    articles = rows(database, f"{shown} WHERE copy_of IS NULL AND url IS NOT NULL AND {condition}", *values)
    return with_parsed_subjects(articles)
