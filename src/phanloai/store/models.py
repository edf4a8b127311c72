"""The models that an archive knows: which is in use, where each came from, and the folder that keeps them."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from phanloai.store.archive import Database
from phanloai.store.labels import register_model
from phanloai.times import stamp


def file_of(database: Database, fingerprint: str) -> Path:
    """Where a model is kept, if it is: in a folder beside the archive and named after it."""
    (name,) = database.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'").fetchone()
    archive = Path(os.fsdecode(name))
    return archive.with_name(f"{archive.stem}-models") / f"{fingerprint}.model"


def adopted(database: Database) -> str | None:
    """The fingerprint of the model in use. None stands for the bundled one."""
    row = database.execute("SELECT fingerprint FROM models WHERE adopted IS NOT NULL").fetchone()
    return row and row[0]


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


def note_descent(database: Database, fingerprint: str, parent: str, scores: Mapping[str, object]) -> None:
    """Say which model this one is an update of, and how it was judged. A model keeps its first parent."""
    database.execute(
        "UPDATE models SET parent = ?, scores = ? WHERE fingerprint = ? AND parent IS NULL",
        (parent, json.dumps(scores), fingerprint),
    )


def lineage(database: Database, fingerprint: str) -> list[str]:
    """The model, its parent, and so on to the one that retraining began with."""
    parents = dict(map(tuple, database.execute("SELECT fingerprint, parent FROM models")))
    line = [fingerprint]
    while (parent := parents.get(line[-1])) and parent not in line:
        line.append(parent)
    return line


def kept(database: Database) -> list[dict[str, Any]]:
    """The rows of the models whose files are kept, newest first."""
    rows = database.execute("SELECT fingerprint, added, parent, topics, scores FROM models ORDER BY rowid DESC")
    return [
        {**row, "topics": json.loads(row["topics"]), "scores": json.loads(row["scores"] or "null"), "path": str(path)}
        for row in rows.fetchall()
        if (path := file_of(database, row["fingerprint"])).exists()
    ]
