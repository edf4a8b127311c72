"""The models that an archive knows: which is in use, where each came from, and the folder that keeps them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from phanloai.json_text import parse_json, to_json
from phanloai.store.archive import Database, Row, column, first_value, mapping
from phanloai.store.sql import json_list
from phanloai.times import stamp
from phanloai.topics import TopicRegistry


def register_model(database: Database, fingerprint: str, topics: Sequence[str]) -> None:
    database.execute(
        "INSERT OR IGNORE INTO models (fingerprint, topics, added) VALUES (?, ?, ?)",
        (fingerprint, json_list(topics), stamp()),
    )


def topics_of(database: Database, fingerprint: str | None = None) -> list[str]:
    """The labels of one model, or of all, the newest model's first."""
    query = "SELECT value FROM models, json_each(topics) WHERE coalesce(fingerprint = ?, 1) ORDER BY models.rowid DESC"
    return column(database, query, fingerprint)


def file_of(database: Database, fingerprint: str) -> Path:
    """Where a model is kept, if it is: in a folder beside the archive and named after it."""
    (name,) = database.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'").fetchone()
    archive = Path(os.fsdecode(name))
    return archive.with_name(f"{archive.stem}-models") / f"{fingerprint}.model"


def adopted(database: Database) -> str | None:
    """The fingerprint of the model in use. None means the bundled one."""
    return first_value(database, "SELECT fingerprint FROM models WHERE adopted IS NOT NULL")


def adopt(database: Database, fingerprint: str | None) -> None:
    """Make this model, and no other, the one in use."""
    database.execute("UPDATE models SET adopted = iif(fingerprint = ?, ?, NULL)", (fingerprint, stamp()))


def note_file(database: Database, fingerprint: str, topics: Sequence[str], path: Path) -> None:
    """Remember where a user's own model file is."""
    register_model(database, fingerprint, topics)
    readable = os.fsencode(path).decode(errors="replace")
    database.execute("UPDATE models SET path = ? WHERE fingerprint = ?", (readable, fingerprint))


def last_labeller(database: Database) -> tuple[str, str | None] | None:
    """The fingerprint and the noted file of the model that labelled the newest article from a feed."""
    newest = "SELECT model FROM articles WHERE model IS NOT NULL AND source <> 'pasted' ORDER BY id DESC LIMIT 1"
    row = database.execute(f"SELECT fingerprint, path FROM models WHERE fingerprint = ({newest})").fetchone()
    return row and (row[0], row[1])


def topics_in_use(database: Database) -> TopicRegistry:
    """The topics of the adopted model, or else of the last one used, without loading it. Empty in a new archive."""
    fingerprint = adopted(database) or (last_labeller(database) or ("",))[0]
    return TopicRegistry(topics_of(database, fingerprint))


def note_descent(database: Database, fingerprint: str, parent: str, scores: Mapping[str, object]) -> None:
    """Say which model this one is an update of, and how it scored. A model keeps its first parent."""
    database.execute(
        "UPDATE models SET parent = ?, scores = ? WHERE fingerprint = ? AND parent IS NULL",
        (parent, to_json(scores).decode(), fingerprint),
    )


def lineage(database: Database, fingerprint: str) -> list[str]:
    """The model, its parent, and so on to the one that retraining began with."""
    parents = mapping(database, "SELECT fingerprint, parent FROM models")
    line = [fingerprint]
    while (parent := parents.get(line[-1])) and parent not in line:
        line.append(parent)
    return line


def kept(database: Database) -> list[Row]:
    """The rows of the models whose files are kept, newest first."""
    rows = database.execute("SELECT fingerprint, added, parent, topics, scores FROM models ORDER BY rowid DESC")
    return [
        {**row, "topics": parse_json(row["topics"]), "scores": parse_json(row["scores"] or "null"), "path": str(path)}
        for row in rows.fetchall()
        if (path := file_of(database, row["fingerprint"])).exists()
    ]
